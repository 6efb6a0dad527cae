//! What every suite's report says about the state of its session.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::format::checked::{CaseId, Digest};
use crate::session::{Entry, Session, Subset, response_path};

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

/// Both, as they are counted while a session is graded.
pub struct Ledger<'a> {
    pub integrity: Integrity,
    pub provenance: Provenance,
    session: &'a Session,
    by_mock: BTreeSet<&'a Digest>,
    seen: BTreeSet<&'a str>,
}

impl<'a> Ledger<'a> {
    /// Before any case has been looked at.
    pub fn of(session: &'a Session) -> Self {
        let integrity = Integrity {
            manifest_verified: session.manifest_verified(),
            cases_verified: 0,
            cases_tampered: Vec::new(),
            responses_missing: Vec::new(),
            responses_invalid: Vec::new(),
        };
        let provenance =
            Provenance { subset: session.manifest().subset(), ..Provenance::default() };
        Self {
            integrity,
            provenance,
            session,
            by_mock: session.log().mock_answers(),
            seen: BTreeSet::new(),
        }
    }

    /// A file counts for one entry, so a manifest cannot have it graded, or parsed, many times.
    pub fn is_first(&mut self, entry: &'a Entry) -> bool {
        self.seen.insert(&entry.case_id) && self.seen.insert(&entry.path)
    }

    pub fn count_case(&mut self, entry: &Entry, is_listed: bool) {
        match is_listed {
            true => self.integrity.cases_verified += 1,
            false => self.integrity.cases_tampered.push(entry.case_id.clone()),
        }
    }

    /// A stored answer is a mock's if it says so, or if the log does.
    pub fn count_answer(&mut self, id: &CaseId, says_mock: bool) {
        let is_logged = || self.by_mock.contains(self.session.files()[&response_path(id)].sha256());
        self.provenance.mock_answers +=
            usize::from(says_mock || (!self.by_mock.is_empty() && is_logged()));
    }
}

impl Integrity {
    /// Whether the manifest and every case are as they were when the session began.
    pub fn is_untouched(&self) -> bool {
        self.manifest_verified && self.cases_tampered.is_empty()
    }
}

/// `report.json` of a suite of our own, with its `figures` under their key.
pub fn own_report(
    session: &Session,
    (key, figures): (&str, Value),
    results: Value,
    (integrity, provenance): (&Integrity, &Provenance),
    now: &str,
) -> Value {
    let manifest = session.manifest();
    json!({
        "schema_version": manifest.schema_version,
        "assessment_kind": manifest.assessment_kind,
        "assurance": manifest.assurance,
        "generated_at": now,
        "manifest_sha256": manifest.manifest_sha256,
        "profile_name": manifest.profile.name,
        "scope": manifest.scope,
        "integrity": integrity,
        key: figures,
        "results": results,
        "claim_boundary": super::claim::own_boundary(manifest.assessment_kind),
        "workbench": provenance,
    })
}
