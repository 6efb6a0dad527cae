//! The marks that set a model's reasoning apart from its answer. A draft in there never counts.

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
    ("<seed:think>", "</seed:think>"),
    ("[think]", "[/think]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|start_thinking|>", "<|end_thinking|>"),
    ("<|channel|>analysis", "<|channel|>final"),
    ("<|channel|>commentary", "<|channel|>final"),
];
/// Ollama's end mark. Its opening "Thinking..." is too common in prose to trust.
const DONE_THINKING: &str = "...done thinking.";
const FOLD: (&str, &str) = ("<details", "</details>");

pub enum Mark<'a> {
    /// Reasoning starts here. The answer goes on at `rest`, which is empty if it never ends.
    Start { rest: &'a str },
    /// An end mark alone: everything before it was reasoning.
    End { rest: &'a str },
}

/// The mark that `text` starts with.
pub fn mark(text: &str) -> Option<Mark<'_>> {
    if !text.starts_with(['<', '[', '◁', '.']) {
        return None;
    }
    if let Some(rest) = end_marks().find_map(|end| strip(text, end)) {
        return Some(Mark::End { rest });
    }
    let fold = strip(text, FOLD.0).filter(|inside| !folds_the_answer(inside));
    let (inside, end) = PAIRS
        .iter()
        .find_map(|(start, end)| Some((strip(text, start)?, *end)))
        .or(fold.map(|inside| (inside, FOLD.1)))?;
    Some(Mark::Start { rest: after(inside, end).unwrap_or("") })
}

/// Whether an end mark stands anywhere in `text`.
pub fn has_end(text: &str) -> bool {
    end_marks().any(|end| after(text, end).is_some())
}

fn end_marks() -> impl Iterator<Item = &'static str> {
    PAIRS.iter().map(|(_, end)| *end).chain([DONE_THINKING])
}

/// A folded block is reasoning unless its summary line says that it is the answer.
fn folds_the_answer(inside: &str) -> bool {
    let start: String = inside.chars().take(120).collect::<String>().to_lowercase();
    let summary = start.split_once("</summary>").map_or("", |(summary, _)| summary);
    let has = |words: &[&str]| words.iter().any(|word| summary.contains(word));
    has(&["answer", "json", "result"]) && !has(&["think", "thought", "reason", "draft"])
}

fn strip<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(mark.len())?;
    start.eq_ignore_ascii_case(mark).then_some(rest)
}

fn after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    let first = mark.chars().next()?;
    text.match_indices(first).find_map(|(at, _)| strip(&text[at..], mark))
}
