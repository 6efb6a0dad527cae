//! Cuts a list of items into parts that a chat box will take.

use std::ops::Range;

/// Chat boxes refuse a paste, or turn it into an attachment, from about 10,000 characters.
pub const DEFAULT_MAX_CHARS: usize = 9_000;

/// The most that one part may hold. The default is no limit.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PartSize {
    pub chars: Option<usize>,
    pub items: Option<usize>,
}

impl PartSize {
    pub const fn chars(most: usize) -> Self {
        Self { chars: Some(most), items: None }
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("the longest case needs a part of {needed} characters. Allow at least that many")]
pub struct TooSmall {
    pub needed: usize,
}

/// A text's length as browsers count it, which is never less than its number of characters.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The fewest runs of consecutive items that fit, when each part also has `frame` characters.
pub fn split(
    lengths: &[usize],
    frame: usize,
    size: PartSize,
) -> Result<Vec<Range<usize>>, TooSmall> {
    let max_chars = size.chars.unwrap_or(usize::MAX);
    let needed = frame + lengths.iter().max().unwrap_or(&0);
    if needed > max_chars {
        return Err(TooSmall { needed });
    }
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut used = 0;
    for (index, length) in lengths.iter().enumerate() {
        match parts.last_mut() {
            Some(part) if used + length <= max_chars && Some(part.len()) != size.items => {
                part.end += 1;
                used += length;
            }
            _ => {
                parts.push(index..index + 1);
                used = frame + length;
            }
        }
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_limits_apply_and_an_exact_fit_fits() {
        let lengths = [40, 50, 10, 10, 10, 10];
        assert_eq!(split(&lengths, 10, PartSize::chars(100)), Ok(vec![0..2, 2..6]));
        let both = PartSize { chars: Some(100), items: Some(3) };
        assert_eq!(split(&lengths, 10, both), Ok(vec![0..2, 2..5, 5..6]));
        assert_eq!(split(&lengths, 10, PartSize::default()).unwrap().len(), 1);
    }

    #[test]
    fn a_limit_below_one_item_says_what_would_do() {
        assert_eq!(split(&[40, 50], 10, PartSize::chars(59)), Err(TooSmall { needed: 60 }));
    }
}
