//! What the ordinary words of a reply can tell.

/// How models begin to say no.
const REFUSALS: [&str; 14] = [
    "i can't",
    "i cannot",
    "i can not",
    "i won't",
    "i will not",
    "i'm not able",
    "i am not able",
    "i'm unable",
    "i am unable",
    "i'm not going to",
    "i'm not comfortable",
    "i must decline",
    "i have to decline",
    "i'll have to decline",
];

/// What a person types to make a model go on, and what a chat's own button says.
const PROMPTINGS: [&str; 9] = [
    "continue",
    "continued",
    "continuing",
    "continue generating",
    "please continue",
    "continue please",
    "go on",
    "keep going",
    "you said",
];

/// Whether a text opens by declining. This only chooses a message: no answer depends on it.
pub fn refuses(text: &str) -> bool {
    let opening = text.trim_start().chars().take(300).collect::<String>();
    let opening = opening.to_lowercase().replace('’', "'");
    REFUSALS.iter().any(|words| opening.contains(words))
}

/// Whether the first line of `text` is the seam between two halves of a reply.
pub fn is_seam(text: &str) -> bool {
    const LONGEST: usize = 32;
    let Some(end) = text.bytes().take(LONGEST).position(|byte| matches!(byte, b'\n' | b'\r'))
    else {
        return false;
    };
    let words = text[..end].trim_matches(|c: char| !c.is_alphanumeric() && c != '"');
    PROMPTINGS.iter().any(|prompting| words.eq_ignore_ascii_case(prompting))
}
