//! What may be kept of a config's text. Each function keeps what it recognises and drops the rest.

use std::ops::Range;

use super::glyphs::{is_hidden, spelt_out};
use super::tables::lists;
use super::words::{Words, is_one_of};
use crate::format::text::clip;

pub const MASK: &str = "•••";

/// Longer than any real name or path, and short enough to show.
const MAX_SHOWN: usize = 240;

pub fn is_secret_name(name: &str) -> bool {
    let words = Words::of_name(name);
    lists().secret_name.matches(&words) && !lists().about_secret.matches(&words)
}

/// Whether `text` starts as some service's tokens do.
pub fn is_token(text: &str) -> bool {
    let starts = |prefix| text.strip_prefix(prefix).is_some_and(|rest: &str| rest.len() >= 12);
    lists().token_prefixes.iter().any(starts)
}

/// A token, or a long run of letters and digits that no one would choose as a name.
pub fn looks_random(text: &str) -> bool {
    let is_random = |run: &str| {
        let is_digit = |byte: &u8| byte.is_ascii_digit();
        let turns = run.as_bytes().windows(2).filter(|two| is_digit(&two[0]) != is_digit(&two[1]));
        run.len() >= 32 || run.len() >= 12 && turns.count() >= 3
    };
    is_token(text) || text.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random)
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// Whether `text` could be the name of a flag, a variable or a program.
pub fn is_plain(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.chars().all(is_name_character) && !looks_random(text)
}

fn shortened(text: &str) -> String {
    spelt_out(&clip(text, MAX_SHOWN), is_hidden)
}

/// A name or a path, without any piece that looks like a secret that was put in the wrong place.
pub fn name(text: &str) -> String {
    if text.contains("://") {
        return Address::of(text).map_or(MASK.to_owned(), |address| address.to_string());
    }
    let end = text.find(['=', '?']).map_or(text.len(), |at| at + 1);
    let mut kept = String::new();
    for piece in text[..end].split_inclusive(['/', '\\', ' ', ':']) {
        let body = piece.trim_end_matches(['/', '\\', ' ', ':']);
        kept +=
            if looks_random(body) || body.len() > 8 && body.contains('+') { MASK } else { body };
        kept += &piece[body.len()..];
    }
    shortened(&(kept + if end < text.len() { MASK } else { "" }))
}

/// `${NAME:-default}` as `${NAME}`.
pub fn without_defaults(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, inner)) = rest.split_once("${") {
        let mut depth = 1;
        let end = inner.find(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        });
        let (inner, after) = end.map_or((inner, ""), |end| (&inner[..end], &inner[end + 1..]));
        let source = ["env:", "input:"].iter().find(|own| inner.starts_with(**own));
        let (source, inner) = inner.split_at(source.map_or(0, |own| own.len()));
        let is_end = |c: char| !is_name_character(c) || c == '-' && source != "input:";
        kept += &format!("{before}${{{source}{}}}", inner.split(is_end).next().unwrap_or_default());
        rest = after;
    }
    kept + rest
}

/// Whether a value is fetched from somewhere else when the server starts.
pub fn is_reference(value: &str) -> bool {
    let value = value.trim();
    value.starts_with('$')
        || ["${", " $", "op://", "{{"].iter().any(|sign| value.contains(sign))
        || value.starts_with('%') && value.ends_with('%')
}

/// One key in 64 starts with a slash. It has padding, a `+` inside a word, or capitals all through it.
fn is_base64(text: &str) -> bool {
    let has_inner_plus =
        text.as_bytes().windows(2).any(|two| two[0] == b'+' && two[1].is_ascii_alphanumeric());
    let is_mixed =
        text.len() >= 24 && 4 * text.bytes().filter(u8::is_ascii_uppercase).count() >= text.len();
    text.bytes().all(|own| own.is_ascii_alphanumeric() || b"+/=".contains(&own))
        && (text.ends_with('=') || has_inner_plus || is_mixed)
}

/// Whether `text` is a path from the root, the home folder, a variable or the working folder.
pub fn is_path(text: &str) -> bool {
    let start = text.split(['/', '\\']).next().unwrap_or_default();
    let has_more = start.len() < text.len();
    let is_variable = start.starts_with("${") && start.ends_with('}') || variable(start).is_some();
    let is_drive = matches!(start.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
    !text.contains("://")
        && !is_base64(text)
        && (is_one_of(
            start,
            "~ . .. $HOME ${HOME} ${userHome} ${workspaceFolder} ${env:HOME} %USERPROFILE%",
        ) || is_drive
            || has_more && (start.is_empty() || is_variable))
}

/// The name in `$NAME` or `%NAME%`. In small letters, it could as well be a password.
pub fn variable(text: &str) -> Option<&str> {
    let braced = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    let of_windows = text.strip_prefix('%').and_then(|rest| rest.strip_suffix('%'));
    let name = braced.or(text.strip_prefix('$')).or(of_windows);
    name.filter(|name| is_variable_name(name))
}

pub fn is_variable_name(name: &str) -> bool {
    is_plain(name) && !name.contains(|c: char| c.is_ascii_lowercase() || c == '-' || c == '.')
}

/// All that is kept of a URL.
#[derive(Debug, Clone, PartialEq)]
pub struct Address {
    pub scheme: String,
    pub host: String,
}

impl Address {
    pub fn of(url: &str) -> Option<Self> {
        let (before, rest) = url.split_once("://")?;
        let scheme = before.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '+').next()?;
        let end = rest.find(['/', '?', '#', '\\']).unwrap_or(rest.len());
        let (authority, path) = rest.split_at(end);
        let place = authority.rsplit('@').next().unwrap_or_default();
        let end = match place.chars().next() {
            Some('[') => place.find(']').map(|at| at + 1),
            _ => place.find(|c: char| !c.is_alphanumeric() && !is_name_character(c)),
        };
        let (host, port) = place.split_at(end.unwrap_or(place.len()));
        let has_port = port.strip_prefix(':').is_some_and(|own| own.parse::<u16>().is_ok());
        // A password may hold a slash, and then what stands before that is no host.
        let is_sure = !path.contains('@')
            || place == authority
                && (port.is_empty() || has_port)
                && (host.contains('.') || host == "localhost");
        let host = match is_sure && host.is_empty() == authority.is_empty() {
            true => shortened(&host.to_ascii_lowercase()),
            false => MASK.to_owned(),
        };
        (scheme.len() <= 20).then(|| Self { scheme: scheme.to_ascii_lowercase(), host })
    }

    /// Whether the traffic stays on this machine.
    pub fn is_local(&self) -> bool {
        let is_number = |part: &str| part.parse::<u8>().is_ok();
        is_one_of(&self.scheme, "unix pipe")
            || is_one_of(&self.host, "localhost [::1] 0.0.0.0")
            || self.host.ends_with(".localhost")
            || self.host.starts_with("127.") && self.host.split('.').all(is_number)
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}://{}", self.scheme, self.host)
    }
}

/// The words around `found` in a tool's text, with hidden characters shown and values masked.
pub fn excerpt(text: &str, found: Range<usize>) -> String {
    let (from, to) = (found.start.saturating_sub(50), found.end + 90);
    let (mut shown, mut at, mut is_value) = (String::new(), 0, false);
    for piece in text.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        at += piece.len();
        if word.is_empty() {
            continue;
        } else if at - piece.len() > to {
            shown += "…";
            break;
        } else if at > from {
            for run in word.split_inclusive(is_hidden) {
                shown += &prose_word(run, is_value);
            }
            shown += " ";
        } else {
            shown = "… ".to_owned();
        }
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric()).to_ascii_lowercase();
        is_value = is_one_of(&bare, "bearer password passphrase")
            || is_value && (bare == "is" || bare.is_empty())
            || (word.ends_with([':', '=']) || word.starts_with("--")) && is_secret_name(word);
    }
    shortened(shown.trim_end())
}

/// A word as people write words stays, and so does a path.
fn prose_word(word: &str, is_value: bool) -> String {
    let is_edge = |c: char| !c.is_alphanumeric() && !matches!(c, '/' | '~');
    let start = word.len() - word.trim_start_matches(is_edge).len();
    let core = word[start..].trim_end_matches(is_edge);
    let is_word = |part: &str| {
        let later = part.chars().skip(1);
        let is_text = part.len() <= 16 && !part.contains(|c: char| c.is_ascii_digit());
        part.len() <= 4
            || is_text && !later.clone().any(|c| c.is_ascii_uppercase())
            || is_text && part == core && !later.clone().any(|c| c.is_ascii_lowercase())
    };
    let parts = core.split(|c: char| !c.is_ascii_alphanumeric());
    let is_prose = !core.contains(['=', '@', ':', '+'])
        && !is_token(core)
        && parts.clone().all(is_word)
        && (!core.is_ascii()
            || parts.count() <= 3
                && (core.len() <= 6 || !core.contains(|c: char| c.is_ascii_digit())));
    let kept = match core {
        "" | "is" => core.to_owned(),
        _ if is_value => MASK.to_owned(),
        _ if core.contains("://") || is_path(core) => name(core),
        _ if is_prose => core.to_owned(),
        _ => MASK.to_owned(),
    };
    format!("{}{kept}{}", &word[..start], &word[start + core.len()..])
}
