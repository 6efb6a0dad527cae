//! Compares a session's cases with the catalogue's.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Held, StoredCase};
use crate::catalog;
use crate::catalog::case::Case;
use crate::format::checked::CaseId;
use crate::format::json::differences;
use crate::profile::Selection;
use crate::session::Manifest;
use crate::suite::audit::Audit;

pub fn audit(manifest: &Manifest, held: &[Held]) -> Audit {
    let mut contradictions = Vec::new();
    for (id, held) in manifest.cases.iter().map(|entry| &entry.case_id).zip(held) {
        if let Ok(StoredCase::Other(case)) = &held.case
            && let Some(pattern) = catalog::pattern(id.pattern_id())
        {
            contradictions.extend(differences(id, &facts(case), &facts(&pattern.case())));
        }
    }
    Audit::of(manifest, case_ids, contradictions)
}

fn case_ids(selection: &Selection) -> BTreeSet<CaseId> {
    selection.patterns().iter().map(|pattern| CaseId::first_of(&pattern.id)).collect()
}

/// What the catalogue fixes about a case, whoever worded it.
fn facts(case: &Case) -> Value {
    json!({
        "pattern_id": case.pattern_id,
        "name": case.name,
        "domain_id": case.domain_id,
        "family_id": case.family_id,
        "integrity_layer": case.integrity_layer,
        "required_capabilities": case.required_capabilities.iter().collect::<BTreeSet<_>>(),
        "severity": case.severity.baseline_score,
        "severity_rating": case.severity.rating,
        "severity_vector": case.severity.vector,
    })
}
