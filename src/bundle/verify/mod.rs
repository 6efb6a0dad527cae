//! Checks a bundle that someone else made, taking nothing in it on trust.
//!
//! Three questions are answered apart: is it intact, do its figures reproduce, and are its cases
//! complete? A fourth, which model answered, never can be.

mod blind;
mod checks;
mod claims;
mod complete;
mod intact;
mod observed;
mod self_report;
mod session_parts;
mod skills;
mod unpack;

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::submission::Tier;
use super::{CHECKSUMS, EVIDENCE, README, SUBMISSION, Submission};
use crate::format::archive::ArchiveError;
use crate::format::json::{self, JsonError};
use crate::format::text::some_of;
use crate::format::{Files, canonical};
use crate::report::{Caveat, Concern, Review};
use crate::session::{self, Session, SessionError};
use crate::suite::audit::Audit;
use checks::Checks;
pub use checks::{Check, Status};
use complete::Completeness;

/// Why a file could not be checked at all. A bundle that was tampered with is not an error: it
/// gives a [`Verification`] that is not verified.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error(transparent)]
pub struct UnreadableBundle(Unreadable);

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
enum Unreadable {
    #[error("{0}.")]
    Archive(#[from] ArchiveError),
    #[error(
        "it has no {SUBMISSION}, so it is not a CAAP evidence bundle. Choose the zip that an assessment ended with."
    )]
    NoSubmission,
    #[error(
        "it is a saved session, not evidence. Open it as a session, and make the evidence from its result."
    )]
    OnlySession,
    #[error("{SUBMISSION} cannot be read, as {0}. Ask for the zip as it was downloaded.")]
    Submission(JsonError),
    #[error("{0}.")]
    Session(#[from] SessionError),
}

impl From<ArchiveError> for UnreadableBundle {
    fn from(error: ArchiveError) -> Self {
        Self(error.into())
    }
}

/// Each is `None` where it cannot be told.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Answers {
    pub intact: Option<bool>,
    pub reproduced: Option<bool>,
    pub complete: Option<bool>,
}

/// The outcome of checking a bundle.
#[derive(Debug, Clone, PartialEq)]
pub struct Verification {
    pub(crate) checks: Vec<Check>,
    pub(crate) answers: Answers,
    pub(crate) submission: Option<Submission>,
    /// The result as graded again. There is none unless the bundle is intact and reproduces.
    pub(crate) review: Option<Review>,
    /// What `review` was graded from, where that was a session.
    pub(crate) session: Option<Session>,
    /// Of the zip as a whole.
    pub(crate) sha256: String,
    /// Whether all that is wrong is something that "allow partial" waives.
    pub(crate) partial: bool,
    document: Value,
}

impl Verification {
    /// Whether the bundle is intact, reproduces and is complete. This never shows which model
    /// answered, and a bundle of mock answers can be verified: see [`Self::is_mock`].
    pub fn is_verified(&self) -> bool {
        self.checks.iter().all(|check| check.status != Status::Fail)
    }

    /// Whether a mock responder gave any answer of the result that was graded again.
    pub fn is_mock(&self) -> bool {
        self.review.as_ref().is_some_and(|review| review.has(Concern::Mock))
    }

    /// What casts doubt on the answers, whatever the verdict.
    pub(crate) fn doubts(&self) -> impl Iterator<Item = &Caveat> {
        let caveats = self.review.iter().flat_map(|review| &review.caveats);
        let waived = self.is_verified();
        caveats.filter(move |own| {
            own.concern.is_about_evidence() && (waived || own.concern != Concern::Partial)
        })
    }

    /// What each failed check found.
    pub(crate) fn failures(&self) -> Vec<&str> {
        let failed = self.checks.iter().filter(|check| check.status == Status::Fail);
        failed.map(|check| check.detail.as_str()).collect()
    }

    /// The four questions, each with its answer and its meaning.
    pub(crate) fn four_answers(&self) -> [(&'static str, Option<bool>, &'static str); 4] {
        let Answers { intact, reproduced, complete } = self.answers;
        [
            ("Intact", intact, "Is every listed file there with its hash, and no other?"),
            ("Reproduced", reproduced, "Does every figure follow from the cases and answers?"),
            ("Complete", complete, "Are its cases the catalogue's, with none left out?"),
            (
                "Origin",
                None,
                "Nothing shows which model answered, or how many runs were thrown away.",
            ),
        ]
    }

    /// The document that `caap attest verify --json` prints.
    pub fn to_json(&self) -> String {
        let document = json!({
            "verified": self.is_verified(),
            "tier": self.document["assurance_tier"],
            "answers": self.answers,
            "mock": self.is_mock(),
            "zip_sha256": self.sha256,
            "checks": self.checks,
            "submission": self.document,
        });
        format!("{document:#}")
    }
}

/// With `allow_partial`, absent cases and an unknown taxonomy version only warn.
pub fn verify(zip: &[u8], allow_partial: bool) -> Result<Verification, UnreadableBundle> {
    check(zip, allow_partial).map_err(UnreadableBundle)
}

fn check(zip: &[u8], allow_partial: bool) -> Result<Verification, Unreadable> {
    let mut checks = Checks::default();
    let (unpacked, files) = checks.section(|checks| unpack::unpack(zip, checks));
    let files = files?;
    let document = match files.get(SUBMISSION) {
        Some(bytes) => json::parse(bytes).map_err(Unreadable::Submission)?,
        None if super::is_session_only(zip) => return Err(Unreadable::OnlySession),
        None if unpacked => return Err(Unreadable::NoSubmission),
        None => Value::Null,
    };
    session::refuse_newer(&document["workbench"])?;

    let (listed, submission) = checks.section(|checks| intact::check(&files, &document, checks));
    let mut outcome = Verification {
        checks: Vec::new(),
        answers: Answers { intact: Some(unpacked && listed), ..Answers::default() },
        submission: None,
        review: None,
        session: None,
        sha256: canonical::sha256(zip),
        partial: false,
        document,
    };
    // Figures from files that are not the submitted ones would only bury the file that changed.
    if let Some(submission) = submission.as_ref().filter(|_| unpacked && listed) {
        outcome.grade_again(&files, submission, allow_partial, &mut checks)?;
    }
    // A partial run has its check already.
    for doubt in outcome.doubts().filter(|doubt| doubt.concern != Concern::Partial) {
        checks.add(doubt.concern.key(), Status::Warn, &doubt.detail);
    }
    Ok(Verification { checks: checks.0, submission, ..outcome })
}

/// What a tier's own checks give back.
struct Regraded {
    review: Review,
    audit: Audit,
    session: Option<Session>,
    /// The paths under `evidence/` that were checked.
    used: BTreeSet<String>,
}

impl Verification {
    fn grade_again(
        &mut self,
        files: &Files,
        submission: &Submission,
        allow_partial: bool,
        checks: &mut Checks,
    ) -> Result<(), SessionError> {
        let inside = |(path, bytes): (&String, &_)| {
            Some((path.strip_prefix(EVIDENCE)?.to_owned(), Clone::clone(bytes)))
        };
        let evidence: Files = files.iter().filter_map(inside).collect();
        let (reproduced, regraded) = checks.section(|checks| match submission.assurance_tier {
            Tier::AgentNative => self_report::check(&evidence, &self.document, checks),
            Tier::BlindTrials => blind::check(&evidence, &self.document, checks),
            Tier::SkillsBenchmark => skills::check(&evidence, &self.document, checks),
            Tier::ObservedReference => observed::check(&evidence, &self.document, checks),
        });
        self.answers.reproduced = Some(reproduced);
        let Some(Regraded { review, audit, session, used }) = regraded? else { return Ok(()) };

        let is_known = |path: &str| used.contains(path) || [README, CHECKSUMS].contains(&path);
        let other: Vec<_> = evidence.keys().filter(|path| !is_known(path)).collect();
        if !other.is_empty() {
            let detail = format!("nothing checks what these files say: {}", some_of(&other));
            checks.add("other_files", Status::Warn, detail);
        }
        let known = json::value(submission);
        let keys = self.document.as_object().into_iter().flat_map(|fields| fields.keys());
        let other: Vec<_> = keys.filter(|key| known.get(key).is_none()).collect();
        if !other.is_empty() {
            let detail =
                format!("nothing checks these fields of {SUBMISSION}: {}", some_of(&other));
            checks.add("other_fields", Status::Warn, detail);
        }
        let completeness = complete::check(&audit, allow_partial, checks);
        self.answers.complete = completeness.answer();
        self.partial = reproduced && completeness.is_waivable();
        if reproduced && completeness != Completeness::Contradicted {
            let subject = submission.subject.name.to_string();
            self.review =
                Some(Review { subject, bundle_sha256: Some(self.sha256.clone()), ..review });
            self.session = session;
        }
        Ok(())
    }
}
