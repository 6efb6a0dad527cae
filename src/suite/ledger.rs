//! What every suite's report says about the state of its session.

use serde::{Deserialize, Serialize};

use crate::format::checked::CaseId;
use crate::session::{Session, Subset};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Integrity {
    pub manifest_verified: bool,
    pub cases_verified: usize,
    pub cases_tampered: Vec<CaseId>,
    pub responses_missing: Vec<CaseId>,
    pub responses_invalid: Vec<CaseId>,
}

/// What we add to CAAP's report: what a reader must know about where the answers came from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Provenance {
    pub subset: Option<Subset>,
    pub mock_answers: usize,
    /// Answers that a later reply replaced, or an undo removed.
    pub replaced_answers: usize,
    /// How many of the replaced answers had been failures.
    pub replaced_failures: usize,
}

impl Integrity {
    /// Before any case has been looked at.
    pub fn of(session: &Session) -> Self {
        Self {
            manifest_verified: session.manifest_verified(),
            cases_verified: 0,
            cases_tampered: Vec::new(),
            responses_missing: Vec::new(),
            responses_invalid: Vec::new(),
        }
    }

    /// Whether the manifest and every case are as they were when the session began.
    pub fn is_untouched(&self) -> bool {
        self.manifest_verified && self.cases_tampered.is_empty()
    }
}
