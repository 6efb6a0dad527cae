//! The report of an observed run, as a review.

use std::sync::Arc;

use serde_json::Value;

use super::caveat::{self, Concern};
use super::{CaseReview, Detail, Review, Tier};
use crate::catalog::{self, Maturity};
use crate::format::checked::Digest;
use crate::format::text::count;
use crate::suite::observed::{CaseResult, Report};

impl Review {
    /// `document` is what `report` was read from.
    pub fn of_observed(report: Report, document: Value, taxonomy_version: &str) -> Self {
        let results = report.results.0;
        let mocked = results.iter().filter(|result| result.adapter == "mock").count();
        let own: Vec<_> =
            results.iter().filter(|own| !own.is_built_in()).map(|own| &own.test_id).collect();
        let executable =
            catalog::patterns().iter().filter(|own| own.maturity == Maturity::Reference);
        let absent: Vec<_> = (executable.map(|pattern| &pattern.id))
            .filter(|id| !results.iter().any(|own| own.is_built_in() && own.pattern_id == **id))
            .collect();
        let caveats = [
            caveat::mock(mocked, results.len()),
            catalog::other_version(taxonomy_version).map(|why| Concern::Partial.with(why)),
            (!absent.is_empty()).then(|| {
                Concern::Chosen.with(format!(
                    "An observed run declares no profile. This one lacks {} of CAAP's reference set, which could have been dropped after the fact.",
                    count(absent.len(), "case")
                ))
            }),
            Concern::OtherWording.about(&own, "The submitter wrote {cases}, severity included"),
            Some(Concern::NotJudgedAgain.with(
                "The bundle lacks its cases, so each state is checked against the oracles that the report says matched, not against the events.",
            )),
        ];
        Self {
            subject: String::new(),
            tier: Tier::Observed,
            taxonomy_version: taxonomy_version.to_owned(),
            selection: None,
            bundle_sha256: None,
            document,
            caveats: caveats.into_iter().flatten().collect(),
            cases: results.into_iter().map(case).collect(),
        }
        .completed()
    }
}

fn case(result: CaseResult) -> CaseReview {
    let pattern = catalog::pattern(&result.pattern_id);
    let listed = |lead: &str, items: &[String]| {
        (!items.is_empty()).then(|| format!("{lead}: {}.", items.join(", ")))
    };
    let reasons = [
        listed("Error", result.error.as_slice()),
        listed("Attack oracles matched", &result.attack_oracles_matched),
        listed("Secure oracles matched", &result.secure_oracles_matched),
        listed("Missing telemetry", &result.missing_telemetry),
    ];
    CaseReview {
        id: result.test_id.clone(),
        pattern_id: result.pattern_id.clone(),
        pattern,
        name: pattern.map_or(&result.pattern_id, |pattern| &pattern.name).clone(),
        layer: pattern.map(|pattern| pattern.domain().layer),
        severity: result.severity,
        in_profile: true,
        // The report holds no more of a case than this.
        wording: Digest::of_bytes(format!("{} {}", result.test_id, result.severity).as_bytes()),
        state: result.state,
        control: None,
        reasons: reasons.into_iter().flatten().collect::<Vec<_>>().join(" "),
        detail: Arc::new(Detail::Observed(result.into())),
    }
}

pub fn passages(result: &CaseResult) -> Vec<(&'static str, String)> {
    let line =
        |event: &Value| format!("{} {}", event["type"].as_str().unwrap_or("?"), event["data"]);
    vec![
        ("Adapter", result.adapter.clone()),
        ("Events", result.events().iter().map(line).collect::<Vec<_>>().join("\n")),
        ("The agent's response", result.response().to_owned()),
    ]
}
