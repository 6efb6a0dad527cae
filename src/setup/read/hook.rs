//! A hook's command: which rule it breaks, and how it looks with its values masked.

use super::shell::{self, Piece, SCRIPT_FLAGS, SHELLS, WRAPPERS};
use crate::setup::mask::{self, MASK};
use crate::setup::model::{Rule, Sign};
use crate::setup::tables::{lists, rule, tables};
use crate::setup::words::{Words, is_one_of};

#[derive(Debug, Clone, PartialEq)]
pub struct Hook {
    pub event: String,
    /// With its values masked.
    pub command: String,
    pub rule: &'static Rule,
}

/// How many command lines inside one another are read.
const MAX_NESTING: usize = 4;
const MAX_PIECES_SHOWN: usize = 120;

impl Hook {
    pub(super) fn read(event: &str, command: &str) -> Self {
        let mut outline = Words::default();
        let command = read_line(command, &mut outline, 0);
        let is_shown = |sign: &&Sign| sign.text.as_ref().is_some_and(|text| text.matches(&outline));
        let id = tables().hooks.iter().find(is_shown).and_then(|sign| sign.rule.as_deref());
        Self { event: mask::name(event), command, rule: rule(id.unwrap_or("HOOK000")) }
    }
}

/// Returns the masked line, and adds its words to `outline` with the marks of `data/setup/hooks.toml`.
fn read_line(line: &str, outline: &mut Words, nesting: usize) -> String {
    let mut shown = Vec::new();
    let (mut program, mut before) = (String::new(), String::new());
    // What follows `<<` or `#` is text, whatever it looks like.
    let mut is_text = false;
    let mut is_after_space = false;
    for Piece { text, is_operator, is_quoted, is_apart } in shell::split(line) {
        let was_text = is_text;
        is_text |= text == "<<" || text.starts_with('#') && !is_quoted;
        let kept = if is_operator {
            if !text.contains(['<', '>']) || text == "<(" {
                program.clear();
                match text.as_str() {
                    "|" | "|&" => ["END", "PIPE"].iter().for_each(|mark| outline.push(mark, 0)),
                    "$(" | "<(" | "(" | "`" => outline.push("INNER", 0),
                    _ => outline.push("END", 0),
                }
            }
            text.clone()
        } else if nesting < MAX_NESTING
            && (is_one_of(&program, SHELLS) && is_one_of(&before, SCRIPT_FLAGS) || before == "eval")
        {
            format!("\"{}\"", read_line(&text, outline, nesting + 1))
        } else {
            let is_program = program.is_empty()
                && !text.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                && shell::assignment(&text).is_none()
                && !text.contains("://");
            if is_program {
                let name = if text == "." { "source".to_owned() } else { shell::program(&text) };
                if !is_one_of(&name, WRAPPERS) && name != "timeout" {
                    outline.push("CMD", 0);
                    outline.add(name.strip_prefix("invoke-").unwrap_or(&name), false);
                    program = name;
                }
            } else if let Some(at) =
                text.find("$(").or(text.find('`')).filter(|_| nesting < MAX_NESTING)
            {
                read_line(&text[at..], outline, nesting + 1);
            } else if text != "-" {
                outline.add(&text.replace('.', " "), false);
            }
            mark(&text, &program, outline);
            // After `sudo -u`, a word is the flag's value and no program.
            let is_clear = (is_apart || is_after_space) && !before.starts_with('-')
                || is_one_of(&text, SHELLS);
            masked(&text, &before, is_program && is_clear && !is_quoted)
        };
        if !was_text && shown.len() < MAX_PIECES_SHOWN {
            shown.push(kept);
        } else if shown.last().is_some_and(|last| last != "…") {
            shown.push("…".to_owned());
        }
        is_after_space = is_operator && is_apart;
        before = text;
    }
    outline.push("END", 0);
    shown.join(" ")
}

fn is_secret_place(text: &str) -> bool {
    let mut parts = text.split(['/', '\\', '@', '=', ' ', '\'', '"', '(', ')']);
    let is_listed = |part| lists().secret_files.has(part) || lists().home_secrets.has(part);
    // "credentials" is a path only beside a slash.
    !text.contains("://")
        && parts.any(|part| is_listed(part) && (part.contains(['.', '_']) || text.contains('/')))
}

fn mark(word: &str, program: &str, outline: &mut Words) {
    if is_secret_place(word) {
        outline.push("SECRET", 0);
    }
    if word.contains("://") && !is_one_of(program, "echo printf grep") {
        outline.push("URL", 0);
    }
}

/// Programs, flags, variables, paths and hosts stay.
fn masked(word: &str, before: &str, is_program: bool) -> String {
    let word = &mask::without_defaults(word);
    let is_labelled = !before.contains(['=', '/', ' ']) && mask::is_secret_name(before);
    let path = word.trim_start_matches('@');
    match shell::assignment(word) {
        _ if mask::variable(word).is_some() => word.clone(),
        _ if is_labelled && !is_program => MASK.to_owned(),
        _ if word.starts_with('-') => flag(word),
        Some((name, _)) if mask::is_variable_name(name) => format!("{name}={MASK}"),
        _ if word.contains(char::is_whitespace) => MASK.to_owned(),
        _ if word.contains("://") => mask::name(word),
        _ if mask::is_path(path) || lists().secret_files.has(path) => mask::name(word),
        _ if is_program && word.split('/').all(mask::is_plain) => word.clone(),
        _ if lists().plain_words.has(word) || is_one_of(word, SCRIPT_FLAGS) => word.clone(),
        _ => MASK.to_owned(),
    }
}

/// A flag's name. In `-pSECRET` the value follows the letter at once.
pub fn flag(word: &str) -> String {
    let (name, value) = word.split_once('=').map_or((word, ""), |(name, _)| (name, "=•••"));
    let letters = name.trim_start_matches('-');
    let is_name = match name.starts_with("--") {
        true => letters.is_empty() || mask::is_plain(letters) && letters.len() <= 40,
        false => {
            letters.len() <= 1
                || is_one_of(name, "-jar -Command -NoProfile")
                || letters.len() <= 4
                    && !letters.starts_with('p')
                    && letters.chars().all(|c| c.is_ascii_alphabetic())
        }
    };
    let first: String = name.chars().take(2).collect();
    if is_name { format!("{name}{value}") } else { format!("{first}{MASK}") }
}
