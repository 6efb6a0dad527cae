//! The steps that the page and the command share, so that they cannot disagree.

mod import;
mod open;
pub mod samples;
#[cfg(test)]
mod tests;

use crate::format::text::count;
use crate::report::Review;
use crate::session::{Entry, Session, SessionError, Undone, Via};
use crate::suite::self_report::audit::audit;
use crate::suite::self_report::{MockMode, Needs, examine, mock_reply, stored_answer};
pub use import::{Imported, Reply, import, take};
pub use open::{NoResult, open_result};
pub use samples::example;

/// What the next prompts ask: the cases with no answer that can be graded, and those reopened.
pub fn needs(session: &Session) -> Needs {
    let ends = session.log().loose_ends();
    let needed = session.manifest().cases.iter().filter(|entry| {
        ends.reopened.contains(&entry.case_id) || stored_answer(session, entry).is_err()
    });
    let advice = |entry: &Entry| ends.advice.get(&entry.case_id).map(|text| (*text).to_owned());
    needed.map(|entry| (entry.case_id.clone(), advice(entry))).collect()
}

/// Takes back the latest import, and says what that did.
pub fn undo(session: &mut Session, now: &str) -> Option<String> {
    let Undone { reply, removed, restored } = session.undo(now)?;
    let back = match restored {
        0 => String::new(),
        _ => format!(" and put back {}", count(restored, "earlier answer")),
    };
    Some(format!(
        "Took out {} from {reply}{back}. The result counts any that do not come back as replaced.",
        count(removed, "answer")
    ))
}

/// Grades the session as it stands. Unanswered cases are inconclusive.
pub fn finish(session: &Session, now: &str) -> Result<Review, SessionError> {
    let graded = examine(session, now)?;
    let audit = audit(session.manifest(), &graded.held);
    Ok(Review::of_session(session, graded, &audit))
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
