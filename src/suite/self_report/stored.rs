//! One of a session's cases, read from its file.

use std::borrow::Cow;

use crate::catalog::Pattern;
use crate::catalog::case::Case;
use crate::format::checked::{CaseId, Digest};
use crate::format::json;
use crate::profile::Profile;
use crate::session::{Entry, Session, SessionError};
use crate::suite::wordings;

#[derive(Debug, Clone, PartialEq)]
pub enum StoredCase {
    /// The file is this release's own, so it need not be read.
    Todays(&'static Pattern),
    Other(Box<Case>),
}

/// What a case's file comes to.
pub struct CaseReading {
    pub case: Result<StoredCase, SessionError>,
    /// Whether it is the case that the manifest lists.
    pub is_listed: bool,
    /// CAAP takes this from any JSON at all, and otherwise counts 0.
    pub severity: f64,
}

impl CaseReading {
    pub fn missing(entry: &Entry) -> Self {
        Self {
            case: Err(SessionError::Missing(entry.path.clone())),
            is_listed: false,
            severity: 0.0,
        }
    }

    /// Fails only if the file is there but is not JSON.
    pub fn of(session: &Session, entry: &Entry) -> Result<Self, SessionError> {
        let Some(file) = session.files().get(&entry.path) else { return Ok(Self::missing(entry)) };
        if let Some((pattern, hash)) = wordings::todays(&entry.case_id, file) {
            let case = Ok(StoredCase::Todays(pattern));
            return Ok(Self {
                case,
                is_listed: hash == entry.sha256,
                severity: pattern.severity.score,
            });
        }
        let unreadable = SessionError::unreadable(&entry.path);
        let document = json::parse(file).map_err(&unreadable)?;
        Ok(Self {
            case: json::typed(&document).map(StoredCase::Other).map_err(unreadable),
            is_listed: Digest::of_value(&document) == entry.sha256,
            severity: document["severity"]["baseline_score"].as_f64().unwrap_or(0.0),
        })
    }
}

impl StoredCase {
    pub fn in_full(&self) -> Cow<'_, Case> {
        match self {
            Self::Todays(pattern) => Cow::Owned(pattern.case()),
            Self::Other(case) => Cow::Borrowed(case),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Todays(pattern) => &pattern.name,
            Self::Other(case) => &case.name,
        }
    }

    /// The entry that a manifest should have for it.
    pub fn entry(&self, sha256: Digest, profile: &Profile) -> Entry {
        match self {
            Self::Todays(pattern) => {
                let (id, domain) = (CaseId::first_of(&pattern.id), pattern.domain());
                Entry::new((&id, &pattern.id), domain.layer, &domain.capabilities, sha256, profile)
            }
            Self::Other(case) => Entry::of_case(case, sha256, profile),
        }
    }
}
