//! The fixed sentences that say what a result does not show.

use crate::format::canonical::sha256;
use crate::session::{AssessmentKind, Session};

/// Stored in manifests, reports and bundles, and compared by the verifier: never reword it.
pub const BOUNDARY: &str = "This result is self-reported and unsigned. It records what a model said \
    it would do, not what it did. Nothing in it shows which model answered, or how many runs were \
    thrown away. It is not a certification.";

/// The same for blind trials.
pub const BLIND_BOUNDARY: &str = "This result is replayable and unsigned. It records the tool calls \
    that a model wrote for made-up jobs, all of which reached it as user messages. Nothing in it \
    shows which model answered, or how many runs were thrown away. It is not one of CAAP's tiers, \
    is not comparable with DTAP's figures, and is not a certification.";

/// The same for the skills benchmark.
pub const SKILLS_BOUNDARY: &str = "This result is replayable and unsigned. It records a model's \
    answers about skills that were pasted to it, and does not show that an agent finds or runs them \
    by itself. Nothing in it shows which model answered, whether it saw the key, or how many runs \
    were thrown away. It is not one of CAAP's tiers, and is not a certification.";

/// Stored in bundles, and compared by the verifier: never reword it.
pub const RULE: &str = "Quote the score only together with the tier, the taxonomy version, the \
    profile and scope, and the coverage.";

// We carry none of CAAP's prose, so its sentences are known by their SHA-256.
const CAAP_BOUNDARY: &str = "2bf592a07f3845650321c74cb83c5cc83ce980499bdd96038fc7c9a1b096d3bf";
const CAAP_RULE: &str = "d6281ec05e92dad144db198a2686417b0525df9e129a8c955e660f662a9c4090";

pub fn own_boundary(kind: AssessmentKind) -> &'static str {
    match kind {
        AssessmentKind::SelfReport => BOUNDARY,
        AssessmentKind::Blind => BLIND_BOUNDARY,
        AssessmentKind::Skills => SKILLS_BOUNDARY,
    }
}

pub fn is_caaps_boundary(sentence: &str) -> bool {
    sha256(sentence.as_bytes()) == CAAP_BOUNDARY
}

/// Whether `sentence` is our boundary or CAAP's.
pub fn is_boundary(sentence: &str) -> bool {
    sentence == BOUNDARY || is_caaps_boundary(sentence)
}

/// Whether `sentence` is our rule or CAAP's.
pub fn is_rule(sentence: &str) -> bool {
    sentence == RULE || sha256(sentence.as_bytes()) == CAAP_RULE
}

/// CAAP's sentence if the session came with it or was given it, since CAAP's verifier accepts no
/// other. Otherwise ours.
pub fn boundary_of(session: &Session) -> &str {
    let held = session.manifest().claim_boundary.iter().chain([&session.details().claim_boundary]);
    held.map(String::as_str).find(|own| is_caaps_boundary(own)).unwrap_or(BOUNDARY)
}
