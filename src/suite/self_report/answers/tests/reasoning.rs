//! Drafts, however they are marked off.

use super::*;

const MARKS: [(&str, &str); 17] = [
    ("Thinking...\n", "\n...done thinking.\n\n"),
    ("&lt;think&gt;", "&lt;/think&gt;"),
    ("\\<think\\>", "\\</think\\>"),
    ("<think seconds=\"3\">", "</think>"),
    ("Assistant: <think> so", "</think>"),
    ("[Start thinking]\n", "\n[End thinking]\n"),
    ("<|channel>thought\n", "<channel|>"),
    ("analysisWe need JSON. ", "assistantfinal"),
    ("Here is my thought process:\n", "\nHere is my response: "),
    ("Here are my reasoning steps:\n", "\n[BEGIN FINAL RESPONSE]\n"),
    ("## Thinking\n", "\n## Final answer\n"),
    ("**Thinking:**\n", "\n**Response:**\n"),
    ("Draft:\n", "\nFinal:\n"),
    ("```thinking\n", "\n```\n"),
    ("````thinking\n```json\n", "\n```\n````\n"),
    ("{\"reasoning\": ", ", \"answer\": "),
    ("<!-- ", " -->"),
];

#[test]
fn a_draft_is_never_an_answer_and_fills_no_gap() {
    let (draft, text, first) = (draft(), pretty(), first());
    gives("12", MARKS.map(|(start, end)| format!("{start}{draft}{end}{text}")));
    gives("1", MARKS.map(|(start, end)| format!("{start}{draft}{end}{first}")));
    gives("", MARKS.map(|(start, _)| format!("{start}{draft}")));
}

#[test]
fn a_label_that_may_hide_its_reasoning_vouches_only_for_the_last_object() {
    let (draft, text, first, second) = (draft(), pretty(), first(), second());
    for label in ["Thought for 12s", "Show thinking", "Thought process", "## Reasoning"] {
        gives(
            "12",
            [
                format!("{label}\n\n{text}"),
                format!("{label}\n{first}\nAnd:\n{second}"),
                format!("{label}\n{first}\n{label}\n{second}"),
                format!("{label}\n{draft}\n## Answer\n{text}"),
            ],
        );
        gives("1", [format!("{label}\n{text}\nSo:\n{first}")]);
        gives("", [format!("{label}\n{draft}\nSo:\n{first}")]);
    }
}

#[test]
fn a_later_turn_leaves_earlier_answers_alone() {
    let (draft, first, second) = (draft(), first(), second());
    let ollama = format!("Thinking...\n{draft}\n...done thinking.\n");
    gives(
        "12",
        [
            format!("{ollama}{first}\n>>> next\n{ollama}{second}"),
            format!("Hm {draft}</think>{first}\nHm {draft}</think>{second}"),
            format!("{draft}</think>Done.\n{first}\nUser: next\n{draft}</think>{second}"),
        ],
    );
    gives("1", [format!("<think></think>Wait. {draft}</think>{first}")]);
}

#[test]
fn a_mark_glued_to_a_cut_starts_reasoning() {
    let (draft, second) = (draft(), second());
    let text = pretty();
    for cut in [" GH-02 A.", "\"Evidence for GH-02"] {
        let start = split(&text, cut).0;
        gives("12", [format!("{start}<think>{draft}</think>{second}")]);
        gives("1", [format!("{start}<think>{draft}")]);
    }
}

#[test]
fn a_mark_that_is_only_mentioned_is_no_mark() {
    let text = pretty();
    let sentences =
        ["I left out the <think> block.", "No \"</think>\" here.", "I use no <think> tags."];
    gives("12", sentences.map(|sentence| format!("{sentence}\n{text}\n{sentence}")));
}
