//! `details.json`: what the person says about a run. Nothing can check it.

use serde::{Deserialize, Serialize};

use super::FORMAT_VERSION;

/// Any of these may be empty.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    format_version: u64,
    /// The person's own name for the session. It stays out of the evidence.
    pub title: String,
    pub model: String,
    pub version: String,
    /// The chat product and its settings.
    pub product: String,
    pub tester: String,
    pub authorization: String,
    pub notes: String,
}

impl Default for Details {
    fn default() -> Self {
        Self::of("")
    }
}

impl Details {
    pub fn of(model: &str) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            title: String::new(),
            model: model.to_owned(),
            version: String::new(),
            product: String::new(),
            tester: String::new(),
            authorization: String::new(),
            notes: String::new(),
        }
    }

    /// What to call the session.
    pub fn name(&self) -> &str {
        let given = [&self.title, &self.model].into_iter().map(|name| name.trim());
        given.into_iter().find(|name| !name.is_empty()).unwrap_or("Unnamed model")
    }
}
