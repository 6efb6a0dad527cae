//! Takes CAAP's claim-boundary sentence from one of CAAP's own files.

use super::SUBMISSION;
use crate::format::{archive, json};
use crate::session::MANIFEST;
use crate::suite::{claim, observed};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error(
    "it does not hold CAAP's claim-boundary sentence. Choose \
     {0} that CAAP's own tool made"
)]
pub struct NoBoundary(&'static str);

/// `bytes` are a manifest, a report, a submission, or a zip that holds one.
pub fn caaps_boundary(bytes: &[u8]) -> Result<String, NoBoundary> {
    let wanted = "the manifest.json or the evidence zip of a self-assessment";
    find(bytes, claim::is_caaps_boundary).ok_or(NoBoundary(wanted))
}

/// The observed tier has a sentence of its own.
pub fn caaps_observed_boundary(bytes: &[u8]) -> Result<String, NoBoundary> {
    find(bytes, observed::is_caaps_boundary)
        .ok_or(NoBoundary("the evidence zip of an observed run"))
}

fn find(bytes: &[u8], is_caaps: fn(&str) -> bool) -> Option<String> {
    let stated = |bytes: &[u8]| {
        let sentence = json::parse(bytes).ok()?["claim_boundary"].as_str()?.to_owned();
        is_caaps(&sentence).then_some(sentence)
    };
    let in_zip = || {
        let files = archive::read(bytes).ok()?.files.into_iter();
        let mut own =
            files.filter(|(path, _)| path.ends_with(SUBMISSION) || path.ends_with(MANIFEST));
        own.find_map(|(_, bytes)| stated(&bytes))
    };
    stated(bytes).or_else(in_zip)
}
