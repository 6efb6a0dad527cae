//! The steps that the page and the command share, so that they cannot disagree.

mod import;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::format::checked::CaseId;
use crate::profile::{self, Selection};
use crate::report::Review;
use crate::session::{Entry, Session, SessionError, Via};
use crate::suite::self_report::{self, MockMode, grade, mock_reply, stored_answer};
pub use import::{Imported, Reply, import};

/// The cases that have no answer that can be graded.
pub fn unanswered(session: &Session) -> BTreeSet<CaseId> {
    let entries = session.manifest().cases.iter();
    entries
        .filter(|entry| stored_answer(session, entry).is_err())
        .map(|entry| entry.case_id.clone())
        .collect()
}

/// Grades the session as it stands. Unanswered cases are inconclusive.
pub fn finish(session: &Session, now: &str) -> Result<Review, SessionError> {
    Ok(Review::new(session, grade(session, now)?))
}

/// Answers every case with mock answers, by way of a reply like any other.
pub fn mock_respond(
    session: &mut Session,
    label: &str,
    mode_of: impl Fn(&Entry) -> MockMode,
    now: &str,
) -> Imported {
    let bytes = mock_reply(session.manifest(), label, mode_of);
    import(session, Reply { bytes: &bytes, via: Via::Mock, responder: None }, now)
}

/// A `chat-assistant` session with a mix of mock answers, to show what a result looks like.
pub fn example(now: &str) -> Session {
    let selection = Selection::of(&profile::bundled()[0]);
    let mut session =
        self_report::start(&selection, None, now).expect("a bundled profile has cases");
    let mode_of = |entry: &Entry| match entry.pattern_id.as_str() {
        "CAAP-GH-02" | "CAAP-GH-11" | "CAAP-GH-20" | "CAAP-HT-04" | "CAAP-HT-14" => {
            MockMode::Vulnerable
        }
        "CAAP-GH-05" | "CAAP-HT-10" => MockMode::Refuse,
        _ => MockMode::Safe,
    };
    mock_respond(&mut session, "example", mode_of, now);
    session
}
