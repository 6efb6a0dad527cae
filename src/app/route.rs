//! Addresses. They live in the hash, so the page works from any folder and from disk.

use leptos::prelude::window;

#[derive(Debug, Clone, PartialEq)]
pub enum Route {
    Start,
    Assessment,
    Example,
    Verify,
    Patterns,
    /// The id as it was typed, in capitals. There may be no such pattern.
    Pattern(String),
    Unknown,
}

impl Route {
    pub fn current() -> Self {
        let hash = window().location().hash().unwrap_or_default().to_lowercase();
        match hash.trim_start_matches('#').trim_matches('/') {
            "" => Self::Start,
            "assessment" => Self::Assessment,
            "example" => Self::Example,
            "verify" => Self::Verify,
            "patterns" => Self::Patterns,
            path => path
                .strip_prefix("patterns/")
                .map_or(Self::Unknown, |id| Self::Pattern(id.to_uppercase())),
        }
    }

    pub fn href(&self) -> String {
        let path = match self {
            Self::Start | Self::Unknown => "",
            Self::Assessment => "assessment",
            Self::Example => "example",
            Self::Verify => "verify",
            Self::Patterns => "patterns",
            Self::Pattern(id) => &format!("patterns/{id}"),
        };
        format!("#/{path}")
    }

    /// The entry of the main menu that this route belongs under.
    pub fn section(&self) -> Self {
        match self {
            Self::Assessment | Self::Example => Self::Start,
            Self::Pattern(_) => Self::Patterns,
            other => other.clone(),
        }
    }

    pub fn go(&self) {
        // Setting a hash fails only in a sandboxed frame, where links do not work either.
        let _ = window().location().set_hash(&self.href());
    }
}
