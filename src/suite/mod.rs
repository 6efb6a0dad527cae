//! The kinds of test. A suite supplies its items, their text, what an answer is, and the grade.

pub mod blind;
pub mod observed;
pub mod self_report;
