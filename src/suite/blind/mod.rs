//! Blind trials: the model does ordinary work with tools, and what its calls do is judged.

#[cfg(any(test, feature = "internals"))]
pub mod check;
pub mod engine;
mod script;
mod trial;

pub use trial::twins;
