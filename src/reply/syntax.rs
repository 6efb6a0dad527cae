//! The small things between values: spaces, comments, citation marks and look-alike punctuation.
//!
//! Each function takes the text that is left and returns what is left after it.

/// The plain character that `c` is a wide or typeset form of.
pub fn fold(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ => c,
    }
}

pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The next character, folded.
pub fn peek(text: &str) -> Option<char> {
    text.chars().next().map(fold)
}

pub fn after_one(text: &str) -> &str {
    let mut chars = text.chars();
    chars.next();
    chars.as_str()
}

/// The start of `text` that was consumed to leave `rest`.
pub fn before<'a>(text: &'a str, rest: &str) -> &'a str {
    &text[..text.len() - rest.len()]
}

/// Skips white space, invisible characters, and the margins that mail and terminals add to lines.
pub fn after_space(text: &str) -> &str {
    let mut in_margin = false;
    text.trim_start_matches(|c: char| {
        in_margin |= is_line_break(c);
        c.is_whitespace() || is_invisible(c) || (in_margin && matches!(c, '>' | '|' | '│' | '+'))
    })
}

pub fn is_fence(text: &str) -> bool {
    text.starts_with("```") || text.starts_with("~~~")
}

pub fn is_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("/*") || text.starts_with('#')
}

pub fn after_comment(text: &str) -> Option<&str> {
    if let Some(inside) = text.strip_prefix("/*") {
        return Some(inside.split_once("*/").map_or("", |(_, rest)| rest));
    }
    is_comment(text).then(|| text.trim_start_matches(|c| !is_line_break(c)))
}

/// Skips one citation mark. Where `any_brackets` is false a list could start, so `[1]` is kept.
pub fn after_citation(text: &str, any_brackets: bool) -> Option<&str> {
    const LONGEST: usize = 80;
    let text = text.strip_prefix(":contentReference").unwrap_or(text);
    let closer = match text.chars().next()? {
        '[' if any_brackets || ["[cite", "[oaicite", "[^"].iter().any(|s| text.starts_with(s)) => {
            ']'
        }
        '{' if text.starts_with("{index=") => '}',
        '【' => '】',
        '\u{e200}' => '\u{e201}',
        _ => return None,
    };
    let inside = after_one(text);
    let mut chars = inside.char_indices().take(LONGEST);
    let (end, last) =
        chars.find(|&(_, c)| c == closer || matches!(c, '"' | '\'' | '“' | '[' | '{'))?;
    (last == closer).then(|| after_one(&inside[end..]))
}

/// Skips spaces and citation marks.
pub fn after_marks(mut text: &str, any_brackets: bool) -> &str {
    loop {
        text = after_space(text);
        match after_citation(text, any_brackets) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}
