//! A session: a map of paths to bytes, laid out as CAAP's session folder.
//!
//! Beside CAAP's files it holds each prompt issued, each reply as it arrived, and a log that ties
//! answers to replies. It holds its cases in full, so it needs nothing from the release that made it.

mod details;
pub mod layout;
mod log;
mod manifest;
pub mod parts;
mod record;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::format::archive::{self, ArchiveError};
use crate::format::json::{self, JsonError};
use crate::format::{Files, canonical};
pub use details::Details;
pub use layout::{
    DETAILS, INSTRUCTIONS, LIBRARY, LOG, MANIFEST, PROMPTS, REPLIES, REPORT, RESPONSES, case_path,
    response_path,
};
pub use log::{Driven, Ending, Event, Log, Received, Via};
pub use manifest::{
    AssessmentKind, Assurance, Counts, Draw, Entry, MANIFEST_HASH_KEY, Manifest, Plan, Subset,
    Workbench,
};
pub use record::{NewAnswer, Undone};

/// The version of all that we add to CAAP's session: `workbench` in the manifest, the log and the
/// details.
pub const FORMAT_VERSION: u64 = 1;

/// The version of the engine that judges blind trials, and of the scorers of skills.
pub const ENGINE_VERSION: u64 = 1;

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
    #[error(
        "it is judged by engine {0}, which this release lacks. Open it with a newer CAAP Workbench"
    )]
    OtherEngine(u64),
    #[error("it has no {MANIFEST}, so it is not a session. Choose a saved session or its folder")]
    NoManifest,
    #[error("it holds more than one session. Choose just one")]
    Several,
    #[error(transparent)]
    Archive(#[from] ArchiveError),
    #[error("{0} {1}. Save the session again")]
    Refused(String, &'static str),
    #[error("{0} is missing, or is not the reply that was imported. Put it back, or withhold it")]
    ChangedReply(String),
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
    details: Details,
}

impl Session {
    /// Opens a session, ours or CAAP's. Only the manifest is needed.
    pub fn open(files: Files) -> Result<Self, SessionError> {
        let value = document(&files, MANIFEST)?;
        refuse_newer(&value["workbench"])?;
        let mut engines =
            ["blind", "skills"].iter().filter_map(|own| value["workbench"][own]["engine"].as_u64());
        if let Some(engine) = engines.find(|own| *own != ENGINE_VERSION) {
            return Err(SessionError::OtherEngine(engine));
        }
        let manifest: Manifest = json::typed(&value).map_err(SessionError::unreadable(MANIFEST))?;
        let kind = manifest.assessment_kind;
        if manifest.assurance != kind.assurance()
            || manifest.workbench.as_ref().map(Workbench::kind).unwrap_or_default() != kind
        {
            let problem =
                "field `assessment_kind`: the rest of the file is of another kind".to_owned();
            return Err(SessionError::unreadable(MANIFEST)(JsonError::Shape(problem)));
        }
        let manifest_verified =
            canonical::hash_without(&value, MANIFEST_HASH_KEY) == *manifest.manifest_sha256;
        let (log, details) = (versioned(&files, LOG)?, versioned(&files, DETAILS)?);
        Ok(Self { files, manifest, manifest_verified, log, details })
    }

    /// Opens a zip of a session's folder, whoever zipped it. A bundle holds one too.
    pub fn from_zip(zip: &[u8]) -> Result<Self, SessionError> {
        let archive = archive::read(zip)?;
        if let Some((path, fault)) = archive.refused.into_iter().next() {
            return Err(SessionError::Refused(path, fault));
        }
        Self::open(layout::pick(archive.files.into_iter().collect())?.into_iter().collect())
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

    /// Whether a logged reply is there, as it arrived.
    pub fn has_reply(&self, reply: &Received) -> bool {
        self.files.get(&reply.path).is_some_and(|file| *file.sha256() == reply.sha256)
    }

    /// What to call the model. A session from a command names none, but its answers may.
    pub fn subject(&self) -> String {
        let responder = self.details.model.trim().is_empty().then(|| self.responder()).flatten();
        responder.unwrap_or_else(|| self.details.subject().to_owned())
    }

    /// The first name that an answer gives for whoever wrote it.
    pub fn responder(&self) -> Option<String> {
        let mut answers =
            self.manifest.cases.iter().filter_map(|own| self.file(&response_path(&own.case_id)));
        answers.find_map(|bytes| Some(json::parse(bytes).ok()?["responder"].as_str()?.to_owned()))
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

/// One of our own files, which a session may lack.
fn versioned<T: DeserializeOwned + Default>(files: &Files, path: &str) -> Result<T, SessionError> {
    let Some(bytes) = files.get(path) else { return Ok(T::default()) };
    let value = json::parse(bytes).map_err(SessionError::unreadable(path))?;
    refuse_newer(&value)?;
    json::typed(&value).map_err(SessionError::unreadable(path))
}

/// Asked before anything else is read, since a newer format may have any shape.
pub fn refuse_newer(versioned: &Value) -> Result<(), SessionError> {
    match versioned["format_version"].as_u64() {
        Some(version) if version > FORMAT_VERSION => Err(SessionError::Newer(version)),
        _ => Ok(()),
    }
}
