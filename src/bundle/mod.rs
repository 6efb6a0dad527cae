//! CAAP's evidence bundle: a zip from which a stranger can grade a session again.

mod boundary;
#[cfg(any(test, feature = "internals"))]
pub mod forge;
pub mod observed;
mod submission;
#[cfg(test)]
mod tests;
mod verify;
mod write;

pub use boundary::{caaps_boundary, caaps_observed_boundary};
pub use submission::Submission;
pub use verify::{Check, Status, UnreadableBundle, Verification, verify};
pub use write::write;

const SUBMISSION: &str = "submission.json";
/// The folder that holds the session's files.
const EVIDENCE: &str = "evidence/";
const CHECKSUMS: &str = "SHA256SUMS";
const README: &str = "README.md";

/// The lines that `sha256sum` would print for these files.
fn checksum_lines<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    files.into_iter().flat_map(|(path, sha256)| [sha256, "  ", path, "\n"]).collect()
}

/// Whether a zip looks like a saved session and not like a bundle, which holds a session too.
pub fn is_session_only(zip: &[u8]) -> bool {
    let names = crate::format::archive::names(zip);
    let has = |file| names.iter().any(|name| name.rsplit(['/', '\\']).next() == Some(file));
    has(crate::session::MANIFEST) && !has(SUBMISSION) && !has(CHECKSUMS)
}
