//! The kinds of test. A suite supplies its items, their text, what an answer is, and the grade.

pub mod observed;
pub mod self_report;
