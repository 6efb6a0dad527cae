//! The steps that the page and the command share, so that they cannot disagree.

mod ask;
#[cfg(feature = "cli")]
pub mod drive;
mod import;
mod open;
pub mod samples;
#[cfg(test)]
mod tests;

use crate::format::text::count;
use crate::profile::Selection;
use crate::report::Review;
use crate::session::{AssessmentKind, Entry, Session, SessionError, Undone, Via};
use crate::steps::{Steps, step};
use crate::suite::mock::MockMode;
use crate::suite::start::StartError;
use crate::suite::{blind, self_report, skills};
pub use ask::{Asker, needs};
pub use import::{Imported, Reply, import, take};
pub use open::{NoResult, open_result};
pub use samples::example;

/// Starts a session on the bundled cases or skills. A self-report does not use the seed.
pub async fn start(
    kind: AssessmentKind,
    selection: &Selection,
    seed: u64,
    now: &str,
) -> Result<Session, StartError> {
    match kind {
        AssessmentKind::SelfReport => self_report::start(selection, None, now).await,
        AssessmentKind::Blind => blind::start(selection, seed, now).await,
        AssessmentKind::Skills => {
            Ok(skills::start(&skills::Library::bundled(), selection.quick, seed, now).await)
        }
    }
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

/// Scores the unanswered items of a skills benchmark as 0, so that it has a final score.
pub fn accept_zeros(session: &mut Session, now: &str) {
    let ids =
        session.manifest().cases.iter().filter(|own| !skills::Response::is_complete(session, own));
    session.forfeit(ids.map(|own| own.case_id.clone()).collect(), now);
}

/// Grades the session as it stands. Unanswered cases are inconclusive.
pub fn finish(session: &Session, now: &str) -> Result<Review, SessionError> {
    finish_in_steps(session, now).run()
}

pub async fn finish_in_steps(session: &Session, now: &str) -> Result<Review, SessionError> {
    let manifest = session.manifest();
    Ok(match manifest.assessment_kind {
        AssessmentKind::SelfReport => {
            let graded = self_report::examine(session, now).await?;
            step().await;
            let audit = self_report::audit(manifest, &graded.held);
            Review::of_self_report(session, graded, &audit)
        }
        AssessmentKind::Blind => {
            let graded = blind::examine(session, now).await?;
            step().await;
            let audit = blind::audit(manifest, &graded.pairs);
            step().await;
            Review::of_blind(session, graded, &audit)
        }
        AssessmentKind::Skills => {
            Review::of_skills(session, skills::examine(session, now)?, &skills::audit(session))
        }
    })
}

/// The session's evidence zip, graded now.
pub fn evidence(session: &Session, now: &str) -> Result<Vec<u8>, SessionError> {
    crate::bundle::write(session, &finish(session, now)?.document, now)
}

/// Answers every case with mock answers, by way of a reply like any other.
pub fn mock_respond(
    session: &mut Session,
    label: &str,
    mode_of: impl Fn(&Entry) -> MockMode,
    now: &str,
) -> Imported {
    let bytes = match session.manifest().assessment_kind {
        AssessmentKind::SelfReport => self_report::mock_reply(session.manifest(), label, mode_of),
        AssessmentKind::Blind => blind::mock_reply(session, label, mode_of),
        AssessmentKind::Skills => skills::mock_reply(session, label, mode_of),
    };
    import(session, Reply { bytes: &bytes, via: Via::Mock, responder: None }, now)
}
