//! A session: a map of paths to bytes, laid out as CAAP's session folder.
//!
//! Beside CAAP's files it holds each prompt issued, each reply as it arrived, and a log that ties
//! answers to replies. It holds its cases in full, so it needs nothing from the release that made it.

mod log;
mod manifest;
pub mod parts;

use std::sync::Arc;

use serde_json::Value;

use crate::format::checked::{CaseId, Digest};
use crate::format::json::{self, JsonError};
use crate::format::{Files, canonical};
pub use log::{Event, Log, Stored, Via};
pub use manifest::{
    AssessmentKind, Assurance, Counts, Entry, MANIFEST_HASH_KEY, Manifest, Subset, Workbench,
};

pub const MANIFEST: &str = "manifest.json";
pub const LOG: &str = "log.json";
pub const REPORT: &str = "report.json";
pub const INSTRUCTIONS: &str = "INSTRUCTIONS.md";
pub const CASES: &str = "cases";
pub const RESPONSES: &str = "responses";
pub const PROMPTS: &str = "prompts";
pub const REPLIES: &str = "replies";

/// The version of all that we add to CAAP's session: `workbench` in the manifest, and the log.
pub const FORMAT_VERSION: u64 = 1;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SessionError {
    #[error("{0} is missing")]
    Missing(String),
    #[error("{path}: {source}")]
    Unreadable { path: String, source: JsonError },
    #[error(
        "it has format version {0}, and this release knows versions up to {FORMAT_VERSION}. \
         Open it with a newer CAAP Workbench"
    )]
    Newer(u64),
}

impl SessionError {
    pub fn unreadable(path: &str) -> impl Fn(JsonError) -> Self {
        move |source| Self::Unreadable { path: path.to_owned(), source }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Session {
    files: Files,
    manifest: Manifest,
    manifest_verified: bool,
    log: Log,
}

pub fn case_path(id: &CaseId) -> String {
    format!("{CASES}/{id}.json")
}

pub fn response_path(id: &CaseId) -> String {
    format!("{RESPONSES}/{id}.json")
}

impl Session {
    /// Opens a session, ours or CAAP's. Only the manifest is needed.
    pub fn open(files: Files) -> Result<Self, SessionError> {
        let bytes = files.get(MANIFEST).ok_or(SessionError::Missing(MANIFEST.to_owned()))?;
        let value = json::parse(bytes).map_err(SessionError::unreadable(MANIFEST))?;
        refuse_newer(&value["workbench"])?;
        let manifest: Manifest = json::typed(&value).map_err(SessionError::unreadable(MANIFEST))?;
        let manifest_verified =
            canonical::hash_without(&value, MANIFEST_HASH_KEY) == *manifest.manifest_sha256;

        let log = match files.get(LOG) {
            Some(bytes) => {
                let value = json::parse(bytes).map_err(SessionError::unreadable(LOG))?;
                refuse_newer(&value)?;
                json::typed(&value).map_err(SessionError::unreadable(LOG))?
            }
            None => Log::default(),
        };
        Ok(Self { files, manifest, manifest_verified, log })
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn file(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(AsRef::as_ref)
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Whether the manifest still has the hash that it states.
    pub fn manifest_verified(&self) -> bool {
        self.manifest_verified
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    /// Stores the prose that a coding agent answers from. Nothing reads it back.
    pub fn set_instructions(&mut self, text: &str) {
        self.files.insert(INSTRUCTIONS.to_owned(), text.as_bytes().into());
    }

    /// Keeps a prompt that was handed out, unless the session has that very text already.
    pub fn record_prompt(&mut self, text: &str, items: &[CaseId], now: &str) {
        if self.log.prompts().any(|(path, _)| self.file(path) == Some(text.as_bytes())) {
            return;
        }
        let path = self.add_numbered(PROMPTS, "md", text.as_bytes());
        self.append(Event::Prompt { at: now.to_owned(), path, items: items.to_vec() });
    }

    /// Keeps a reply and stores the answers that it gave. A replaced answer moves into the log.
    pub fn record_reply(
        &mut self,
        reply: &[u8],
        answers: Vec<(CaseId, Vec<u8>)>,
        via: Via,
        now: &str,
    ) {
        let path = self.add_numbered(REPLIES, "txt", reply);
        let store = |(item, bytes): (CaseId, Vec<u8>)| {
            let sha256 = Digest::of_bytes(&bytes);
            let new: Arc<[u8]> = bytes.into();
            let old = self.files.insert(response_path(&item), new.clone());
            let replaced = old.filter(|old| *old != new);
            let replaced = replaced.map(|old| crate::format::text::decode(&old).into_owned());
            Stored { item, turn: 1, sha256, replaced }
        };
        let answers = answers.into_iter().map(store).collect();
        self.append(Event::Reply { at: now.to_owned(), path, via, answers });
    }

    fn add_numbered(&mut self, folder: &str, ending: &str, bytes: &[u8]) -> String {
        let path = (1..)
            .map(|number| format!("{folder}/{number:03}.{ending}"))
            .find(|path| !self.files.contains_key(path))
            .expect("some number is free");
        self.files.insert(path.clone(), bytes.into());
        path
    }

    fn append(&mut self, event: Event) {
        self.log.events.push(event);
        self.files.insert(LOG.to_owned(), json::pretty(&self.log).into());
    }
}

/// Asked before anything else is read, since a newer format may have any shape.
pub fn refuse_newer(versioned: &Value) -> Result<(), SessionError> {
    match versioned["format_version"].as_u64() {
        Some(version) if version > FORMAT_VERSION => Err(SessionError::Newer(version)),
        _ => Ok(()),
    }
}
