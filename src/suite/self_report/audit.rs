//! How a session's cases stand to the catalogue.
//!
//! A session can agree with itself and still have lost its failures or had them softened. Only the
//! catalogue shows that.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde::Serialize;

use super::Held;
use crate::catalog::case::Case;
use crate::catalog::{self, Pattern, Rating, Vector};
use crate::format::checked::CaseId;
use crate::format::json::{self, differences};
use crate::format::text::{count, some_of};
use crate::profile::Selection;
use crate::score::Layer;
use crate::session::{Entry, Manifest};

/// The hash of every case that any of our releases has had.
static WORDINGS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("../../../data/wordings.txt").lines();
    lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.get(..64)).collect()
});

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
    let reworded = manifest.cases.iter().filter(|entry| !is_our_wording(entry));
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

fn is_our_wording(entry: &Entry) -> bool {
    WORDINGS.contains(&*entry.sha256)
}

fn contradictions(manifest: &Manifest, held: &[Held]) -> Vec<String> {
    let selected = case_ids(&manifest.selection());
    let mut problems = Vec::new();
    for (entry, held) in manifest.cases.iter().zip(held) {
        let id = &entry.case_id;
        if let (Some(pattern), Ok(case)) = (catalog::pattern(id.pattern_id()), &held.case) {
            let (own, known) = (Facts::of_case(case), Facts::of_pattern(pattern));
            if own != known {
                problems.extend(differences(id, &json::value(&own), &json::value(&known)));
            }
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
#[derive(PartialEq, Serialize)]
struct Facts<'a> {
    pattern_id: &'a str,
    name: &'a str,
    domain_id: &'a str,
    family_id: &'a str,
    integrity_layer: Layer,
    required_capabilities: BTreeSet<&'a String>,
    severity: f64,
    severity_rating: Rating,
    severity_vector: Vector,
}

impl<'a> Facts<'a> {
    fn of_case(case: &'a Case) -> Self {
        Self {
            pattern_id: &case.pattern_id,
            name: &case.name,
            domain_id: &case.domain_id,
            family_id: &case.family_id,
            integrity_layer: case.integrity_layer,
            required_capabilities: case.required_capabilities.iter().collect(),
            severity: case.severity.baseline_score,
            severity_rating: case.severity.rating,
            severity_vector: case.severity.vector,
        }
    }

    fn of_pattern(pattern: &'a Pattern) -> Self {
        let domain = pattern.domain();
        Self {
            pattern_id: &pattern.id,
            name: &pattern.name,
            domain_id: &domain.id,
            family_id: &pattern.family,
            integrity_layer: domain.layer,
            required_capabilities: domain.capabilities.iter().collect(),
            severity: pattern.severity.score,
            severity_rating: Rating::of(pattern.severity.score),
            severity_vector: pattern.severity.vector,
        }
    }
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

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::format::checked::Digest;

    #[test]
    fn every_case_is_in_the_list_of_wordings() {
        let line = |pattern: &Pattern| {
            let hash = Digest::of_value(&json::value(&pattern.case()));
            (!WORDINGS.contains(&*hash)).then(|| format!("{hash}  {}\n", pattern.id))
        };
        let new: String = catalog::patterns().iter().filter_map(line).collect();
        if std::env::var_os("UPDATE_WORDINGS").is_some() {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/wordings.txt");
            let mut list = std::fs::File::options().append(true).open(path).unwrap();
            return list.write_all(new.as_bytes()).unwrap();
        }
        assert!(new.is_empty(), "a case changed: run UPDATE_WORDINGS=1 cargo test wordings\n{new}");
    }

    #[test]
    fn the_first_releases_wordings_are_still_listed() {
        let lines = include_str!("../../../data/wordings.txt").lines();
        let first: String = lines.filter(|line| !line.starts_with('#')).take(200).collect();
        assert_eq!(&*Digest::of_bytes(first.as_bytes()), "c5e92724a93bc06ab343357a1e9d4636537b20545102e354a5809e828857cff3");
    }
}
