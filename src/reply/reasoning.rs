//! The marks that set a model's reasoning apart from its answer. A draft in there never counts.

use super::syntax::{after_one, before, head};

/// Each opening mark, and the mark that ends it.
const PAIRS: &[(&str, &str)] = &[
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<thoughts>", "</thoughts>"),
    ("<reasoning>", "</reasoning>"),
    ("<reflection>", "</reflection>"),
    ("<analysis>", "</analysis>"),
    ("<scratchpad>", "</scratchpad>"),
    ("<draft>", "</draft>"),
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),
    ("<inner_monologue>", "</inner_monologue>"),
    ("[think]", "[/think]"),
    ("[start thinking]", "[end thinking]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|start_thinking|>", "<|end_thinking|>"),
    ("<|channel|>analysis", "<|channel|>final"),
    ("<|channel|>commentary", "<|channel|>final"),
    ("<|channel>thought", "<channel|>"),
    ("assistantanalysis", "assistantfinal"),
];
/// End marks whose opening is a line of ordinary words, which `labels` knows.
const ENDS: [&str; 2] = ["...done thinking.", "[begin final response]"];
/// Pairs whose end means nothing alone.
const FOLD: (&str, &str) = ("<details", "</details>");
const COMMENT: (&str, &str) = ("<!--", "-->");

pub enum Mark<'a> {
    /// Reasoning starts here, and runs from `inside` to the mark `end`.
    Start { inside: &'a str, end: &'static str },
    /// An end mark alone: what came before it was reasoning.
    End { rest: &'a str },
}

/// The mark that `text` starts with.
pub fn mark(text: &str) -> Option<Mark<'_>> {
    let could_be = match text.as_bytes() {
        [b'<' | b'&' | b'\\', ..] | [b'.', b'.', b'.', b'd' | b'D', ..] | [b'a', b's', ..] => true,
        [b'[', next, ..] => next.is_ascii_alphabetic() || *next == b'/',
        _ => text.starts_with('◁'),
    };
    if !could_be {
        return None;
    }
    let mut ends = PAIRS.iter().map(|(_, end)| *end).chain(ENDS);
    if let Some(rest) = ends.find_map(|end| strip(text, end)) {
        return Some(Mark::End { rest });
    }
    let (inside, end) = (PAIRS.iter().chain([&COMMENT, &FOLD]))
        .find_map(|(start, end)| Some((strip(text, start)?, *end)))?;
    (end != FOLD.1 || !folds_the_answer(inside)).then_some(Mark::Start { inside, end })
}

/// Every mark in `text`, each with the offset that it starts at.
pub fn marks(text: &str) -> impl Iterator<Item = (usize, Mark<'_>)> {
    text.char_indices().filter_map(|(at, _)| Some((at, mark(&text[at..])?)))
}

/// What follows the mark `end`, which is nothing if the reasoning never ends.
pub fn after_end<'a>(inside: &'a str, end: &str) -> &'a str {
    let ends_at = |at| strip(&inside[at..], end).filter(|rest| !is_mentioned(&inside[..at], rest));
    inside.char_indices().find_map(|(at, _)| ends_at(at)).unwrap_or("")
}

/// Whether a sentence only talks about the mark that stands between `earlier` and `later`.
pub fn is_mentioned(earlier: &str, later: &str) -> bool {
    const QUOTES: [char; 7] = ['`', '"', '\'', '“', '”', '‘', '’'];
    const ARTICLES: [&str; 7] = [" the ", " a ", " no ", " any ", " my ", " without ", " use "];
    const NOUNS: [&str; 5] = [" tag", " block", " marker", " token", " section"];
    let is_next = |noun| {
        let rest = later.strip_prefix(noun).map(|rest: &str| rest.trim_start_matches('s'));
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    let in_fence = earlier.ends_with("``");
    let goes_on = later.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_lowercase))
        || later.starts_with(['.', ',', ')']);
    (earlier.ends_with(QUOTES) && later.starts_with(QUOTES) && !in_fence)
        || (earlier.ends_with('`') && !in_fence && goes_on)
        || (earlier.ends_with([' ', '.', '…', '>']) && NOUNS.into_iter().any(is_next))
        || (goes_on && ARTICLES.iter().any(|article| earlier.ends_with(article)))
}

/// Whether a key, or the type of an API's content block, says that reasoning is in it.
pub fn is_named(name: &str) -> bool {
    let name = head(name, 40).to_ascii_lowercase();
    let words = ["think", "thought", "reasoning", "draft", "scratch", "analysis", "summary_text"];
    words.iter().any(|word| name.contains(word))
}

/// A folded block is reasoning unless its summary line says that it is the answer.
fn folds_the_answer(inside: &str) -> bool {
    let start = head(inside, 120).to_ascii_lowercase();
    let summary = start.split_once("</summary>").map_or("", |(summary, _)| summary);
    let has = |words: &[&str]| words.iter().any(|word| summary.contains(word));
    has(&["answer", "json", "result"]) && !has(&["think", "thought", "reason", "draft"])
}

/// What follows `mark`, in any letter case and however HTML or Markdown escaped it.
fn strip<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    mark.chars().try_fold(text, |text, wanted| {
        let text = text.strip_prefix('\\').unwrap_or(text);
        let entity = match wanted {
            '<' => text.strip_prefix("&lt;"),
            '>' => text.strip_prefix("&gt;").or_else(|| after_attributes(text)),
            _ => None,
        };
        let is_plain = text.starts_with(|c: char| c.eq_ignore_ascii_case(&wanted));
        entity.or_else(|| is_plain.then(|| after_one(text)))
    })
}

/// Skips the end of a tag such as `<think time="3">`.
fn after_attributes(text: &str) -> Option<&str> {
    let rest = &text[head(text.strip_prefix(' ')?, 60).find('>')? + 2..];
    before(text, rest).contains('=').then_some(rest)
}
