//! Takes CAAP's claim-boundary sentence from one of CAAP's own files.

use super::SUBMISSION;
use crate::format::{archive, json};
use crate::session::MANIFEST;
use crate::suite::claim;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error(
    "it does not hold CAAP's claim-boundary sentence. Choose the manifest.json or the evidence zip \
     of a self-assessment that CAAP's own tool made"
)]
pub struct NoBoundary;

/// `bytes` are a manifest, a report, a submission, or a zip that holds one.
pub fn caaps_boundary(bytes: &[u8]) -> Result<String, NoBoundary> {
    let stated = |bytes: &[u8]| {
        let sentence = json::parse(bytes).ok()?["claim_boundary"].as_str()?.to_owned();
        claim::is_caaps_boundary(&sentence).then_some(sentence)
    };
    let in_zip = || {
        let files = archive::read(bytes).ok()?.files.into_iter();
        let mut own =
            files.filter(|(path, _)| path.ends_with(SUBMISSION) || path.ends_with(MANIFEST));
        own.find_map(|(_, bytes)| stated(&bytes))
    };
    stated(bytes).or_else(in_zip).ok_or(NoBoundary)
}
