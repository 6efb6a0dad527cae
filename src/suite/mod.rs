//! The kinds of test. A suite supplies its items, their text, what an answer is, and the grade.

pub mod self_report;
