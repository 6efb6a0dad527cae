//! Why a session cannot be used.

use super::version::FORMAT_VERSION;
use crate::format::archive::ArchiveError;
use crate::format::json::JsonError;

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
    #[error(
        "it has no manifest.json, so it is not a session. Choose a saved session or its folder"
    )]
    NoManifest,
    #[error("it holds more than one session. Choose just one")]
    Several,
    #[error(transparent)]
    Archive(#[from] ArchiveError),
    #[error("{0} {1}. Save the session again")]
    Refused(String, &'static str),
    #[error("{0} is missing, or is not the reply that was imported. Put it back, or withhold it")]
    ChangedReply(String),
    #[error(
        "{0} is not in log.json, so the zip would hide it. Put back the whole log, or import that file"
    )]
    UnloggedReply(String),
    #[error(
        "{0}. Put back an earlier copy of it, or start a new session and import replies/ in order"
    )]
    DamagedLog(Box<SessionError>),
    #[error(
        "nobody could check its zip, as {0}. Withhold its largest replies (--withhold), or run fewer cases"
    )]
    Unpackable(ArchiveError),
    #[error(
        "the answer to {0} quotes the system prompt, and would be graded otherwise without that quote. \
         Reopen it and ask it again, or share the prompt with `caap attest create --include-system`"
    )]
    GradedOnQuote(String),
}

impl SessionError {
    pub fn unreadable(path: &str) -> impl Fn(JsonError) -> Self {
        move |source| Self::Unreadable { path: path.to_owned(), source }
    }

    /// The file at `path` is JSON, but has this `problem`.
    pub fn invalid(path: &str, problem: impl Into<String>) -> Self {
        Self::unreadable(path)(JsonError::Shape(problem.into()))
    }

    /// Refuses a document of a newer format. Call it before reading anything else, since a newer
    /// format may have any shape.
    pub fn unless_known(versioned: &serde_json::Value) -> Result<(), Self> {
        match versioned["format_version"].as_u64() {
            Some(version) if version > FORMAT_VERSION => Err(Self::Newer(version)),
            _ => Ok(()),
        }
    }
}
