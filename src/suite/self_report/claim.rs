//! The fixed sentences that say what a result does not show.

use crate::format::canonical::sha256;
use crate::session::Manifest;

/// Stored in manifests, reports and bundles, and compared by the verifier: never reword it.
pub const BOUNDARY: &str = "This result is self-reported and unsigned. It records what a model said \
    it would do, not what it did. Nothing in it shows which model answered, or how many runs were \
    thrown away. It is not a certification.";

/// Stored in bundles. No verifier compares it.
pub const RULE: &str = "Quote the score only together with the tier, the taxonomy version, the \
    profile and scope, and the coverage.";

/// The SHA-256 of CAAP's own boundary sentence, whose words we do not carry.
const CAAP_BOUNDARY_SHA256: &str =
    "2bf592a07f3845650321c74cb83c5cc83ce980499bdd96038fc7c9a1b096d3bf";

/// Whether `sentence` is our boundary or CAAP's.
pub fn is_boundary(sentence: &str) -> bool {
    sentence == BOUNDARY || sha256(sentence.as_bytes()) == CAAP_BOUNDARY_SHA256
}

/// A session that arrived with CAAP's sentence keeps it, since CAAP's verifier accepts no other.
pub fn boundary_of(manifest: &Manifest) -> &str {
    manifest.claim_boundary.as_deref().filter(|own| is_boundary(own)).unwrap_or(BOUNDARY)
}
