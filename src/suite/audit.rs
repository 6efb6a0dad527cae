//! How a session's cases stand to the catalogue.
//!
//! A session can agree with itself and still have lost its failures or had them softened. Only the
//! catalogue shows that.

use std::collections::BTreeSet;

use super::wordings;
use crate::catalog;
use crate::format::checked::CaseId;
use crate::format::text::{count, some_of};
use crate::profile::Selection;
use crate::session::Manifest;

/// The ids of the cases that a suite has for a selection.
type Select = fn(&Selection) -> BTreeSet<CaseId>;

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

impl Audit {
    /// `contradictions` are those that the suite found in its cases' facts.
    pub fn of(manifest: &Manifest, case_ids: Select, mut contradictions: Vec<String>) -> Self {
        let reworded = manifest.cases.iter().filter(|entry| !wordings::is_ours(&entry.sha256));
        let reworded = reworded.map(|entry| entry.case_id.clone()).collect();
        if let unknown @ Some(_) = catalog::other_version(&manifest.taxonomy_version) {
            return Self { unknown, reworded, ..Self::default() };
        }
        // Extra easy cases would lift a score as surely as dropping hard ones.
        let selected = case_ids(&manifest.selection());
        let extra =
            manifest.cases.iter().map(|entry| &entry.case_id).filter(|id| !selected.contains(id));
        contradictions.extend(extra.map(|id| {
            format!("{id} is not a case that the catalogue has for this profile and scope")
        }));
        Self { unknown: None, absent: absent_cases(manifest, case_ids), contradictions, reworded }
    }
}

fn absent_cases(manifest: &Manifest, case_ids: Select) -> Option<String> {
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
    let mut absent: Vec<_> = expected.iter().map(CaseId::pattern_id).collect();
    absent.dedup();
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
        expected.len(),
        some_of(&absent),
    ))
}
