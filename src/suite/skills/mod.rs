//! The skills benchmark: can a model find and follow Agent Skills that are pasted to it?
//!
//! The categories and the result record are those of the checklist in Anthropic-Cybersecurity-Skills.
//! The items, their key and the scorers are ours.

mod answer;
mod audit;
mod category;
mod generate;
mod grade;
mod item;
pub mod library;
mod mock;
mod prompt;
mod record;
mod sample;
mod score;
mod start;
#[cfg(test)]
mod tests;

pub use answer::{Answer, Response};
pub use audit::audit;
pub use category::{Category, Half};
pub use grade::{Graded, Marked, examine};
pub use library::Library;
pub use mock::mock_reply;
pub use prompt::Paper;
pub use record::{Score, band};
pub use sample::{SAMPLE_SIZE, is_bundled};
pub use start::start;
