//! Text as people save it, and text as it is safe to show.

use std::borrow::Cow;

/// Decodes UTF-8, UTF-16 (with or without a byte order mark) or, failing those, Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8_lossy(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if mostly_zero(bytes, 1) => utf16(bytes, u16::from_le_bytes),
        _ if mostly_zero(bytes, 0) => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.into(),
            // UTF-8 that was cut or damaged still has whole sequences, or ends inside one.
            Err(error) if error.error_len().is_none() || has_utf8_sequence(bytes) => {
                String::from_utf8_lossy(bytes)
            }
            Err(_) => bytes.iter().copied().map(windows_1252).collect(),
        },
    }
}

/// UTF-16 of mostly Latin text has a zero in every other byte.
fn mostly_zero(bytes: &[u8], offset: usize) -> bool {
    let start = &bytes[..bytes.len().min(512)];
    let every_other = start.iter().skip(offset).step_by(2);
    every_other.filter(|byte| **byte == 0).count() * 4 > start.len()
}

fn has_utf8_sequence(bytes: &[u8]) -> bool {
    bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units)
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// Written out here because an encoding library would put its Asian tables into the page.
fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80)
        .and_then(|index| FROM_0X80.chars().nth(index.into()))
        .unwrap_or(byte.into())
}

/// Whether `c` could move a terminal's cursor, reorder what is shown, or make XML ill-formed.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Someone else's text as one line, with unprintable characters spelt out.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

/// JSON escapes the C0 controls. This escapes the rest of what a terminal obeys.
pub fn printable_json(document: &str) -> String {
    let mut safe = String::with_capacity(document.len());
    for c in document.chars() {
        if c != '\n' && is_unprintable(c) {
            safe += &format!("\\u{:04x}", c as u32);
        } else {
            safe.push(c);
        }
    }
    safe
}

/// The start of someone else's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    printable(&clip(text, 80))
}

/// The start of a text. Skills items are made with this, so what it gives must not change.
pub fn clip(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Text in a Markdown fence that is longer than any run of tildes in it, so it cannot close the fence.
pub fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '~').map(str::len).max().unwrap_or(0);
    let fence = "~".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{text}\n{fence}")
}

/// "1 case", "2 cases", "3 replies".
pub fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ies"),
        None => format!("{number} {noun}s"),
    }
}

/// The first few of `names`, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "{“café”: 5 €}\r\n";

    #[test]
    fn every_common_encoding_reads_the_same() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        let marked = format!("\u{feff}{TEXT}");
        for bytes in [
            TEXT.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(TEXT, u16::to_le_bytes),
            utf16(TEXT, u16::to_be_bytes),
            b"{\x93caf\xe9\x94: 5 \x80}\r\n".to_vec(),
        ] {
            assert_eq!(decode(&bytes), TEXT, "{bytes:?}");
        }
    }

    #[test]
    fn utf8_cut_inside_a_character_is_still_utf8() {
        assert_eq!(decode(&"é é".as_bytes()[..4]), "é \u{fffd}");
    }

    #[test]
    fn terminal_codes_and_direction_overrides_are_spelt_out() {
        assert_eq!(printable("a\x1b[2J\n\u{202e}é"), r"a\u{1b}[2J\n\u{202e}é");
    }
}
