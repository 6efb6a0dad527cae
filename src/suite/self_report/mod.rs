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
mod stored;
mod wordings;

pub use answers::{Extracted, extract};
pub use grade::{Graded, Held, examine, grade};
pub use left_out::{LeftOut, ReplyFault};
pub use mock::{MockMode, mock_reply};
pub use prompt::{Needs, Part, Questionnaire};
pub use report::{CaseResult, Integrity, Provenance, Report};
pub use response::{Response, TrialAnswer, stored_answer};
pub use start::{CaseFile, StartError, start};
pub use stored::StoredCase;
