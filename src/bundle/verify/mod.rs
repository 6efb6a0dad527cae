//! Checks a bundle that someone else made, taking nothing in it on trust.
//!
//! Three questions are answered apart: is it intact, do its figures reproduce, and are its cases
//! complete? A fourth, which model answered, never can be.

mod complete;
mod intact;
mod reproduced;
mod unpack;

use serde::Serialize;
use serde_json::{Value, json};

use super::{EVIDENCE, SUBMISSION, Submission};
use crate::format::Files;
use crate::format::archive::ArchiveError;
use crate::format::json::{self, JsonError};
use crate::format::text::some_of;
use crate::report::{Caveat, MOCK, Review};
use crate::session::{self, Session, SessionError};
use crate::suite::self_report::Report;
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
    #[error(
        "it is an observed_reference bundle, and this release checks only self-assessments. Use CAAP's own verifier."
    )]
    Observed,
    #[error("{0}.")]
    Session(#[from] SessionError),
}

impl From<ArchiveError> for UnreadableBundle {
    fn from(error: ArchiveError) -> Self {
        Self(error.into())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Warn,
    Fail,
}

/// One thing that was checked. Where CAAP's verifier has the check, the name is its name.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Check {
    pub name: String,
    pub status: Status,
    pub detail: String,
}

#[derive(Debug, Default)]
struct Checks(Vec<Check>);

impl Checks {
    fn add(&mut self, name: impl Into<String>, status: Status, detail: impl Into<String>) {
        self.0.push(Check { name: name.into(), status, detail: detail.into() });
    }

    /// Passes, saying `passed`, if there are no `problems`.
    fn expect(&mut self, name: &str, passed: &str, problems: impl IntoIterator<Item = String>) {
        let problems: Vec<_> = problems.into_iter().collect();
        if problems.is_empty() {
            self.add(name, Status::Pass, passed);
        } else {
            self.add(name, Status::Fail, some_of(&problems));
        }
    }

    /// Runs `section`, and says whether none of the checks that it added failed.
    fn section<T>(&mut self, section: impl FnOnce(&mut Self) -> T) -> (bool, T) {
        let start = self.0.len();
        let result = section(self);
        (self.0[start..].iter().all(|check| check.status != Status::Fail), result)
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
        self.review.as_ref().is_some_and(|review| review.report.workbench.mock_answers > 0)
    }

    /// The document that `caap attest verify --json` prints.
    pub fn to_json(&self) -> String {
        let document = json!({
            "verified": self.is_verified(),
            "tier": self.document["assurance_tier"],
            "answers": self.answers,
            "mock": self.is_mock(),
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
    if document["assurance_tier"] == "observed_reference"
        && document["evaluation"]["kind"] == "observed_reference"
    {
        return Err(Unreadable::Observed);
    }

    let (listed, submission) = checks.section(|checks| intact::check(&files, &document, checks));
    let intact = unpacked && listed;
    let mut answers = Answers { intact: Some(intact), ..Answers::default() };
    let (mut review, mut partial) = (None, false);
    // Figures from files that are not the submitted ones would only bury the file that changed.
    if intact {
        let (reproduced, graded) =
            checks.section(|checks| reproduced::check(session_files(&files), &document, checks));
        answers.reproduced = Some(reproduced);
        if let Some((session, report)) = graded? {
            let completeness = complete::check(&session, allow_partial, &mut checks);
            answers.complete = completeness.answer();
            partial = reproduced
                && matches!(completeness, Completeness::Partial(_) | Completeness::Unknown(_));
            review = (reproduced && completeness != Completeness::Contradicted)
                .then(|| reviewed(&session, report, completeness));
        }
    }
    if let Some(mock) =
        review.iter().flat_map(|review| &review.caveats).find(|caveat| caveat.title == MOCK)
    {
        checks.add("mock_answers", Status::Warn, &mock.detail);
    }
    Ok(Verification { checks: checks.0, answers, submission, review, partial, document })
}

fn reviewed(session: &Session, report: Report, completeness: Completeness) -> Review {
    let mut review = Review::new(session, report);
    if let Completeness::Partial(detail) | Completeness::Unknown(detail) = completeness {
        review.caveats.push(Caveat { title: "Partial run", detail });
    }
    review
}

fn session_files(files: &Files) -> Files {
    let inside = files
        .iter()
        .filter_map(|(path, bytes)| Some((path.strip_prefix(EVIDENCE)?.to_owned(), bytes.clone())));
    inside.collect()
}
