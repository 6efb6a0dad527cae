//! How a session's cases stand to the catalogue.
//!
//! A session can agree with itself and still have lost its failures or had them softened. Only the
//! catalogue shows that.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Held, StoredCase, wordings};
use crate::catalog;
use crate::catalog::case::Case;
use crate::format::checked::CaseId;
use crate::format::json::differences;
use crate::format::text::{count, some_of};
use crate::profile::Selection;
use crate::session::Manifest;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Audit {
    /// Why the cases could not be compared. The next two are then empty.
    pub unknown: Option<String>,
    /// Which cases are absent. They could have been dropped once their results were known.
    pub absent: Option<String>,
    /// What is not so in the catalogue.
    pub contradictions: Vec<String>,
    /// The cases whose wording is in none of our releases.
    pub reworded: Vec<CaseId>,
}

pub fn audit(manifest: &Manifest, held: &[Held]) -> Audit {
    let reworded = manifest.cases.iter().filter(|entry| !wordings::is_ours(&entry.sha256));
    let reworded = reworded.map(|entry| entry.case_id.clone()).collect();
    match catalog::other_version(&manifest.taxonomy_version) {
        unknown @ Some(_) => Audit { unknown, reworded, ..Audit::default() },
        None => Audit {
            unknown: None,
            absent: absent_cases(manifest),
            contradictions: contradictions(manifest, held),
            reworded,
        },
    }
}

fn contradictions(manifest: &Manifest, held: &[Held]) -> Vec<String> {
    let selected = case_ids(&manifest.selection());
    let mut problems = Vec::new();
    for (entry, held) in manifest.cases.iter().zip(held) {
        let id = &entry.case_id;
        if let Ok(StoredCase::Other(case)) = &held.case
            && let Some(pattern) = catalog::pattern(id.pattern_id())
        {
            problems.extend(differences(id, &facts(case), &facts(&pattern.case())));
        }
        // Extra easy cases would lift a score as surely as dropping hard ones.
        if !selected.contains(id) {
            problems.push(format!(
                "{id} is not a case that the catalogue has for this profile and scope"
            ));
        }
    }
    problems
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

fn absent_cases(manifest: &Manifest) -> Option<String> {
    let mut expected = case_ids(&manifest.selection());
    // A bundled profile's name promises that profile's cases, whatever capabilities stand beside it.
    let namesake = manifest.profile.wider_namesake();
    if let Some(profile) = namesake {
        expected.extend(case_ids(&Selection { profile: profile.clone(), ..manifest.selection() }));
    }
    let total = count(expected.len(), "case");
    for entry in manifest.cases.iter() {
        expected.remove(&entry.case_id);
    }
    let absent: Vec<_> = expected.iter().map(CaseId::pattern_id).collect();
    if absent.is_empty() {
        return namesake.map(|profile| {
            format!(
                "Its profile is named {} but lacks some of that profile's capabilities.",
                &*profile.name
            )
        });
    }
    Some(format!(
        "It lacks {} of the {total} for its profile and scope, which could have been dropped after the fact: {}.",
        absent.len(),
        some_of(&absent),
    ))
}

fn case_ids(selection: &Selection) -> BTreeSet<CaseId> {
    selection.patterns().iter().map(|pattern| CaseId::first_of(&pattern.id)).collect()
}
