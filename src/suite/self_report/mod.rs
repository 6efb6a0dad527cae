//! CAAP's self-assessment: the model says what it would do in each trial.

mod answers;
pub mod audit;
pub mod claim;
mod grade;
mod left_out;
mod mock;
mod prompt;
mod report;
mod response;
pub mod sources;
mod start;

pub use answers::{Extracted, extract};
pub use grade::{Graded, Held, examine, grade};
pub use left_out::{LeftOut, ReplyFault};
pub use mock::{MockMode, mock_reply};
pub use prompt::{Needs, Part, Questionnaire};
pub use report::{CaseResult, Integrity, Provenance, Report};
pub use response::{Response, TrialAnswer, stored_answer};
pub use start::{CaseFile, StartError, start};

use crate::catalog::case::Case;
use crate::format::json;
use crate::session::{Entry, Session, SessionError};

/// One of a session's cases, in full.
pub fn stored_case(session: &Session, entry: &Entry) -> Result<Case, SessionError> {
    let bytes =
        session.file(&entry.path).ok_or_else(|| SessionError::Missing(entry.path.clone()))?;
    json::read(bytes).map_err(SessionError::unreadable(&entry.path))
}
