//! CAAP's self-assessment: the model says what it would do in each trial.

mod answers;
mod audit;
mod grade;
mod mock;
mod prompt;
mod report;
mod response;
mod sources;
mod start;
mod stored;

pub use answers::{Extracted, extract};
pub use audit::audit;
#[cfg(test)]
pub use grade::grade;
pub use grade::{Graded, Held, examine};
pub use mock::mock_reply;
pub use prompt::Questionnaire;
pub use report::{CaseResult, Report};
pub use response::{Response, TrialAnswer, stored_answer};
pub use sources::{read_again, trace};
pub use start::{CaseFile, start};
pub use stored::StoredCase;
