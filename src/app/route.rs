//! Addresses. They live in the hash, so the page works from any folder and from disk.

use leptos::prelude::window;

#[derive(Debug, Clone, PartialEq)]
pub enum Route {
    Start,
    Assessment,
    Example,
    Verify,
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
            _ => Self::Unknown,
        }
    }

    pub fn href(&self) -> String {
        let path = match self {
            Self::Start | Self::Unknown => "",
            Self::Assessment => "assessment",
            Self::Example => "example",
            Self::Verify => "verify",
        };
        format!("#/{path}")
    }

    /// The entry of the main menu that this route belongs under.
    pub fn section(&self) -> Self {
        match self {
            Self::Assessment | Self::Example => Self::Start,
            other => other.clone(),
        }
    }

    pub fn go(&self) {
        // Setting a hash fails only in a sandboxed frame, where links do not work either.
        let _ = window().location().set_hash(&self.href());
    }
}
