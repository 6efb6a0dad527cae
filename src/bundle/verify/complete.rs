//! Complete: the bundle's cases are the catalogue's for its profile and scope.
//!
//! A bundle can agree with itself and still have lost its failures or had them softened. Only the
//! catalogue shows that.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Checks, Status};
use crate::catalog;
use crate::catalog::case::Case;
use crate::format::checked::CaseId;
use crate::format::json::differences;
use crate::format::text::{count, excerpt, some_of};
use crate::profile::Selection;
use crate::session::{Manifest, Session};
use crate::suite::self_report::stored_case;

#[derive(Debug, Clone, PartialEq)]
pub enum Completeness {
    Complete,
    /// Cases are absent, and could have been dropped once their results were known.
    Partial(String),
    /// We lack the catalogue to compare with.
    Unknown(String),
    /// Something in the bundle is not so in the catalogue. Nothing waives this.
    Contradicted,
}

impl Completeness {
    pub fn answer(&self) -> Option<bool> {
        match self {
            Self::Complete => Some(true),
            Self::Partial(_) | Self::Contradicted => Some(false),
            Self::Unknown(_) => None,
        }
    }
}

pub fn check(session: &Session, allow_partial: bool, checks: &mut Checks) -> Completeness {
    let manifest = session.manifest();
    let waivable = if allow_partial { Status::Warn } else { Status::Fail };
    let known = &catalog::taxonomy().version;
    if *manifest.taxonomy_version != **known {
        let stated = excerpt(&manifest.taxonomy_version);
        let detail = format!(
            "Its cases are from taxonomy {stated}, and this release can compare only with {known}."
        );
        checks.add("taxonomy_version", waivable, &detail);
        return Completeness::Unknown(detail);
    }

    let (agrees, ()) = checks.section(|checks| {
        checks.expect(
            "catalogue_facts",
            "each case has the catalogue's severity, layer and capabilities",
            contradictions(session),
        );
    });
    let absent = absent_cases(manifest);
    match &absent {
        Some(detail) => checks.add("catalogue_cases", waivable, detail),
        None => checks.add(
            "catalogue_cases",
            Status::Pass,
            "no case of the declared selection is absent",
        ),
    }
    if agrees {
        absent.map_or(Completeness::Complete, Completeness::Partial)
    } else {
        Completeness::Contradicted
    }
}

fn contradictions(session: &Session) -> Vec<String> {
    let manifest = session.manifest();
    let selected = case_ids(&manifest.selection());
    let mut problems = Vec::new();
    for entry in manifest.cases.iter() {
        let id = &entry.case_id;
        match (catalog::pattern(id.pattern_id()), stored_case(session, entry)) {
            (Some(pattern), Ok(case)) => {
                problems.extend(differences(id, &facts(&case), &facts(&pattern.case())))
            }
            (Some(_), Err(error)) => problems.push(error.to_string()),
            (None, _) => {}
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
        "severity": {
            "baseline_score": case.severity.baseline_score,
            "rating": case.severity.rating,
            "vector": case.severity.vector,
        },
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
