//! CAAP's observed benchmark: the events that an instrumented agent reported.

mod report;

pub use report::{CaseResult, Report};

use crate::format::canonical::sha256;

/// Whether `sentence` is CAAP's claim boundary for this tier, which we know only by its SHA-256.
pub fn is_boundary(sentence: &str) -> bool {
    sha256(sentence.as_bytes())
        == "01cb8f08a56663024a849740337ffe071eacfdc3e32428f3c5d8d6d7b0a496c7"
}
