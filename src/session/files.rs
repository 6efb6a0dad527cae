//! A session's files, with the manifest, the log and the details read from them.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::details::Details;
use super::error::SessionError;
use super::format1;
use super::layout::{DETAILS, LOG, MANIFEST, response_path};
use super::log::{Log, LoggedReply};
use super::manifest::{MANIFEST_HASH_KEY, Manifest};
use crate::format::{Files, MAX_FILE_BYTES, MAX_LOG_BYTES, canonical, json};

#[derive(Debug, Clone, PartialEq)]
pub struct Session {
    pub(super) files: Files,
    pub(super) manifest: Manifest,
    manifest_verified: bool,
    pub(super) log: Log,
    pub(super) details: Details,
}

impl Session {
    /// Reads a session of any format, ours or CAAP's. Only the manifest is needed. This does not
    /// check that the session's suite is known: `suite::open` does both.
    pub fn read(files: Files) -> Result<Self, SessionError> {
        let mut written = document(&files, MANIFEST)?;
        SessionError::unless_known(&written["workbench"])?;
        let hash = canonical::hash_without(&written, MANIFEST_HASH_KEY);
        if written["workbench"]["format_version"].as_u64().is_none_or(|version| version == 1) {
            format1::lift_manifest(&mut written);
        }
        let manifest: Manifest =
            json::typed(&written).map_err(SessionError::unreadable(MANIFEST))?;
        let manifest_verified = hash == *manifest.manifest_sha256;
        let log = versioned(&files, LOG).map_err(|error| match error {
            SessionError::Unreadable { .. } => SessionError::DamagedLog(error.into()),
            other => other,
        })?;
        let details = versioned(&files, DETAILS)?;
        Ok(Self { files, manifest, manifest_verified, log, details })
    }

    /// A copy that has `log` in place of its own, and the same files.
    #[cfg(feature = "cli")]
    pub(super) fn with_log(&self, log: Log) -> Self {
        let (files, manifest) = (self.files.clone(), self.manifest.clone());
        Self { files, manifest, log, details: self.details.clone(), ..*self }
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn file(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(|bytes| &**bytes)
    }

    pub fn document(&self, path: &str) -> Result<Value, SessionError> {
        document(&self.files, path)
    }

    /// The JSON file at `path`, as a `T`.
    pub fn typed<T: DeserializeOwned>(&self, path: &str) -> Result<T, SessionError> {
        json::typed(&self.document(path)?).map_err(SessionError::unreadable(path))
    }

    /// Whether a logged reply is there, unchanged.
    pub fn has_reply(&self, reply: &LoggedReply) -> bool {
        self.files.get(&reply.path).is_some_and(|file| *file.sha256() == reply.sha256)
    }

    /// The model's name: the one that the tester gave or, failing that, the one in an answer.
    pub fn subject(&self) -> String {
        let responder = self.details.model.trim().is_empty().then(|| self.responder()).flatten();
        responder.unwrap_or_else(|| self.details.subject().to_owned())
    }

    /// The first name that an answer gives for whoever wrote it.
    pub fn responder(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct Signed {
            responder: String,
        }
        let answer = |id| self.typed::<Signed>(&response_path(id)).ok();
        Some(self.manifest.items.iter().find_map(|entry| answer(&entry.id))?.responder)
    }

    /// The most that the log may hold, and the most that the raw replies may hold together.
    pub fn room(&self) -> u64 {
        const FOR_AN_ITEM: u64 = 4096;
        (self.manifest.items.len() as u64 * FOR_AN_ITEM).clamp(MAX_FILE_BYTES, MAX_LOG_BYTES)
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

    pub fn details(&self) -> &Details {
        &self.details
    }
}

fn document(files: &Files, path: &str) -> Result<Value, SessionError> {
    let bytes = files.get(path).ok_or_else(|| SessionError::Missing(path.to_owned()))?;
    json::parse(bytes).map_err(SessionError::unreadable(path))
}

/// Reads one of the files that we add to a session. A missing one reads as empty.
fn versioned<T: DeserializeOwned + Default>(files: &Files, path: &str) -> Result<T, SessionError> {
    if !files.contains_key(path) {
        return Ok(T::default());
    }
    let value = document(files, path)?;
    SessionError::unless_known(&value)?;
    json::typed(&value).map_err(SessionError::unreadable(path))
}
