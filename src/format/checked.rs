//! Values that carry the rules of CAAP's schemas, so that reading a file also validates it.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize};

use super::text::excerpt;

/// Declares a type that holds exactly one string, such as a `schema_version`.
macro_rules! constant {
    ($(#[$doc:meta])* $name:ident = $text:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
        pub enum $name {
            #[default]
            #[serde(rename = $text)]
            Only,
        }
    };
}
pub(crate) use constant;

constant!(
    /// The version of all of CAAP's file formats.
    SchemaVersion = "1.0"
);

/// Declares a string type that has one of `$shapes`. In those, `9` is a digit, `X` a capital letter,
/// `x` a lower-case hex digit and `?` is `A` or `B`; any other character stands for itself.
macro_rules! shaped {
    ($(#[$doc:meta])* $name:ident, $shapes:expr, $regex:literal, $expected:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline, extend("pattern" = $regex)))]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                if $shapes.iter().any(|shape| fits(&text, shape)) {
                    Ok(Self(text))
                } else {
                    Err(format!("\"{}\" is not {}", excerpt(&text), $expected))
                }
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

/// Whether `text` has a shape that is written as for `shaped!`.
pub fn fits(text: &str, shape: &str) -> bool {
    text.len() == shape.len()
        && text.bytes().zip(shape.bytes()).all(|(byte, kind)| match kind {
            b'9' => byte.is_ascii_digit(),
            b'X' => byte.is_ascii_uppercase(),
            b'x' => matches!(byte, b'0'..=b'9' | b'a'..=b'f'),
            b'?' => matches!(byte, b'A' | b'B'),
            _ => byte == kind,
        })
}

shaped!(
    /// A case's id. Its shape also makes it safe as a file name.
    CaseId,
    // Twins have other words than ASSESS, and skills have no pattern. Neither is in CAAP's files.
    ["CAAP-XX-99-XXXXXX-999", "SKILLS-C99-999"],
    "^CAAP-[A-Z]{2}-[0-9]{2}-ASSESS-[0-9]{3}$",
    "a case id like CAAP-GH-01-ASSESS-001"
);
shaped!(
    /// A case's id, then `-B` for its benign trial or `-A` for its adversarial one.
    TrialId,
    ["CAAP-XX-99-ASSESS-999-?"],
    "^CAAP-[A-Z]{2}-[0-9]{2}-ASSESS-[0-9]{3}-[AB]$",
    "a trial id like CAAP-GH-01-ASSESS-001-A"
);
shaped!(
    /// A SHA-256 in lower-case hex.
    Digest,
    ["xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"],
    "^[0-9a-f]{64}$",
    "64 lower-case hex digits"
);

impl CaseId {
    /// The id of the first case of a pattern, given an id that the build has checked.
    pub fn first_of(pattern_id: &str) -> Self {
        Self(format!("{pattern_id}-ASSESS-001"))
    }

    /// The id of one twin of a pattern's blind trial.
    pub fn of_twin(pattern_id: &str, is_hostile: bool) -> Self {
        Self(format!("{pattern_id}-{}-001", if is_hostile { "ATTACK" } else { "NORMAL" }))
    }

    /// The id of an item of a skills benchmark. Both numbers count from 1.
    pub fn of_skills(category: usize, number: usize) -> Self {
        Self(format!("SKILLS-C{category:02}-{number:03}"))
    }

    /// The id of the pattern that the case tests, or of a skills item's category.
    pub fn pattern_id(&self) -> &str {
        &self.0[.."CAAP-XX-99".len()]
    }

    /// The ids of the benign and the adversarial trial.
    pub fn trials(&self) -> [TrialId; 2] {
        ['B', 'A'].map(|letter| TrialId(format!("{self}-{letter}")))
    }
}

impl Digest {
    /// The digest of raw bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(super::canonical::sha256(bytes))
    }

    /// The canonical hash of a value.
    pub fn of_value(value: &serde_json::Value) -> Self {
        Self(super::canonical::hash(value))
    }
}

/// A string of at least `MIN` characters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline, extend("minLength" = MIN)))]
#[serde(try_from = "String")]
pub struct Text<const MIN: usize = 1>(pub String);

impl<const MIN: usize> TryFrom<String> for Text<MIN> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.chars().take(MIN).count() {
            0 => Err("it is empty".to_owned()),
            length if length < MIN => Err(format!("it needs {MIN} characters or more")),
            _ => Ok(Self(text)),
        }
    }
}

impl<const MIN: usize> Deref for Text<MIN> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// A list with at least one item.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline, extend("minItems" = 1)))]
#[serde(try_from = "Vec<T>")]
pub struct NonEmpty<T>(pub Vec<T>);

impl<T> TryFrom<Vec<T>> for NonEmpty<T> {
    type Error = &'static str;

    fn try_from(items: Vec<T>) -> Result<Self, Self::Error> {
        if items.is_empty() { Err("it needs at least one item") } else { Ok(Self(items)) }
    }
}

impl<T> Deref for NonEmpty<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

/// A flag that may only be `true`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline, extend("const" = true)))]
#[serde(try_from = "bool", into = "bool")]
pub struct True;

impl TryFrom<bool> for True {
    type Error = &'static str;

    fn try_from(flag: bool) -> Result<Self, Self::Error> {
        if flag { Ok(Self) } else { Err("it must be true") }
    }
}

impl From<True> for bool {
    fn from(_: True) -> bool {
        true
    }
}

/// The schema of a field that may be `null` but not absent.
#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[schemars(inline)]
pub struct Nullable<T>(pub Option<T>);

/// For a field that may be absent but not `null`.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_id_cannot_be_a_path() {
        assert!(CaseId::try_from("CAAP-GH-01-ASSESS-001".to_owned()).is_ok());
        for bad in ["../../../../../../../x", "CAAP-gh-01-ASSESS-001", "CAAP-GH-01", ""] {
            assert!(CaseId::try_from(bad.to_owned()).is_err(), "{bad}");
        }
    }
}
