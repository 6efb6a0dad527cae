//! `log.json`: each prompt issued, and which reply gave which answer.

use serde::{Deserialize, Serialize};

use super::FORMAT_VERSION;
use crate::format::checked::{CaseId, Digest};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Log {
    format_version: u64,
    /// Oldest first. Nothing is ever removed.
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Event {
    Prompt { at: String, path: String, items: Vec<CaseId> },
    Reply { at: String, path: String, via: Via, answers: Vec<Stored> },
}

/// How a reply arrived.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Paste,
    File,
    Mock,
}

/// One answer that a reply gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    pub item: CaseId,
    /// Counted from 1. A self-report has one turn.
    pub turn: u32,
    /// Of the bytes of the response file that was written.
    pub sha256: Digest,
    /// The text of the different response file that this one took the place of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
}

impl Default for Log {
    fn default() -> Self {
        Self { format_version: FORMAT_VERSION, events: Vec::new() }
    }
}

impl Log {
    /// Each prompt's path and the items that it asks about.
    pub fn prompts(&self) -> impl DoubleEndedIterator<Item = (&str, &[CaseId])> {
        self.events.iter().filter_map(|event| match event {
            Event::Prompt { path, items, .. } => Some((path.as_str(), items.as_slice())),
            Event::Reply { .. } => None,
        })
    }

    /// Each reply's path, how it arrived, and the answers that it gave.
    pub fn replies(&self) -> impl Iterator<Item = (&str, Via, &[Stored])> {
        self.events.iter().filter_map(|event| match event {
            Event::Reply { path, via, answers, .. } => {
                Some((path.as_str(), *via, answers.as_slice()))
            }
            Event::Prompt { .. } => None,
        })
    }
}
