//! Undoes what the way of copying did to the whole text, before any of it is read.

use std::borrow::Cow;

use super::Vocabulary;

pub fn clean<'a>(text: &'a str, vocabulary: &Vocabulary) -> Cow<'a, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('\x1b') {
        text = without_terminal_codes(&text).into();
    }
    // Only where the keys themselves are escaped: in a reason, `&quot;` is text.
    let id = vocabulary.id;
    if text.contains(&format!("&quot;{id}&quot;")) && !text.contains(&format!("\"{id}\"")) {
        text = without_entities(&text).into();
    }
    without_line_numbers(&text).map_or(text, Cow::Owned)
}

/// Drops control sequences. A terminal wraps a word by moving back and erasing it, so that is obeyed.
fn without_terminal_codes(text: &str) -> String {
    let mut pieces = text.split('\x1b');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    let mut moved_back = 0;
    for piece in pieces {
        let code = piece.strip_prefix('[').and_then(|code| {
            let end = code.find(|c| !matches!(c, ' '..='?'))?;
            let (command, rest) = code[end..].split_at_checked(1)?;
            Some((&code[..end], command, rest))
        });
        let Some((argument, command, rest)) = code else {
            out.push_str(piece);
            continue;
        };
        match command {
            "D" => moved_back = argument.parse().unwrap_or(1_usize),
            "K" => {
                while moved_back > 0 && !out.ends_with('\n') && out.pop().is_some() {
                    moved_back -= 1;
                }
            }
            _ => {}
        }
        if !rest.is_empty() {
            moved_back = 0;
        }
        out.push_str(rest);
    }
    out
}

fn without_entities(text: &str) -> String {
    let entities = [
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&#x27;", "'"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
    ];
    entities.iter().fold(text.to_owned(), |text, (entity, plain)| text.replace(entity, plain))
}

/// Drops a code view's numbers: a run of lines that count up by one and hold a quoted string.
/// A list of numbers, one to a line, holds none and stays.
fn without_line_numbers(text: &str) -> Option<String> {
    const SHORTEST_RUN: usize = 4;
    let mut out = String::new();
    let mut copied = 0;
    let mut start = 0;
    while start < text.len() {
        let run = numbered_run(&text[start..]);
        if run.lines().count() >= SHORTEST_RUN && run.contains(['"', '“', '\'']) {
            out.push_str(&text[copied..start]);
            out.extend(run.split_inclusive('\n').filter_map(|line| Some(numbered(line)?.1)));
            copied = start + run.len();
        }
        start += run.len();
    }
    (copied > 0).then(|| out + &text[copied..])
}

/// The first line of `text`, and those after it whose numbers follow on from its number.
fn numbered_run(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let Some((number, _)) = numbered(first) else { return first };
    let following = lines
        .zip(u64::from(number) + 1..)
        .take_while(|(line, next)| numbered(line).is_some_and(|(own, _)| u64::from(own) == *next));
    &text[..first.len() + following.map(|(line, _)| line.len()).sum::<usize>()]
}

fn numbered(line: &str) -> Option<(u32, &str)> {
    let line = line.trim_start_matches([' ', '\t']);
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = line[..line.len() - rest.len()].parse().ok()?;
    Some((number, rest.strip_prefix([':', '.', '|', '→']).unwrap_or(rest)))
}
