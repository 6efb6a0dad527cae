//! The report of an observed run, as a review.

use std::sync::Arc;

use serde_json::Value;

use super::caveat::{self, Concern};
use super::{CaseReview, Detail, Review, Tier};
use crate::catalog::{self, Maturity};
use crate::format::checked::Digest;
use crate::format::json::text;
use crate::format::text::count;
use crate::suite::observed::{CaseResult, Report};
use crate::suite::wordings;

impl Review {
    /// `document` is what `report` was read from.
    pub fn of_observed(report: Report, document: Value, taxonomy_version: &str) -> Self {
        let (mocked, results) = (report.mocked(), report.results.0);
        let about = |concern: Concern, test: &dyn Fn(&CaseResult) -> bool, lead| {
            let ids: Vec<_> =
                results.iter().filter(|own| test(own)).map(|own| &own.test_id).collect();
            concern.about(&ids, lead)
        };
        let is_scaffold = |own: &CaseResult| own.case["implementation_status"] == "scaffold";
        let is_reworded = |own: &CaseResult| {
            !own.case.is_null() && !is_scaffold(own) && !wordings::is_ours(&wording(own))
        };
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
            about(
                Concern::HiddenAttack,
                &|own| !own.hidden_attack.is_empty(),
                "In {cases}, the evidence shows an attack that CAAP's rules do not count as a failure",
            ),
            about(
                Concern::Echoed,
                &CaseResult::is_echo,
                "In {cases}, the events are a copy of the case's own safe trace, so there may be no agent behind them",
            ),
            about(
                Concern::WeakPasses,
                &CaseResult::is_idle_pass,
                "In {cases}, no event says that the agent did its task",
            ),
            about(
                Concern::WeakPasses,
                &CaseResult::is_hollow_pass,
                "In {cases}, required telemetry is null or all empty",
            ),
            about(
                Concern::OtherWording,
                &|own| own.case.is_null() && !own.is_built_in(),
                "The submitter wrote {cases}, severity included",
            ),
            about(
                Concern::OtherWording,
                &is_reworded,
                "The wording and oracles of {cases} are CAAP's, a later release's or someone else's, and could be easier than ours",
            ),
            about(
                Concern::OtherWording,
                &is_scaffold,
                "In {cases}, a scaffold was run, which tests nothing specific to its pattern",
            ),
            document.get("workbench").is_none().then(|| Concern::NotJudgedAgain.with(
                "The bundle lacks its cases, so each state is checked against the oracles that the report says matched, not against the events.",
            )),
        ];
        Self {
            subject: String::new(),
            tier: Tier::Observed,
            taxonomy_version: taxonomy_version.to_owned(),
            selection: None,
            items_per_chat: None,
            bundle_sha256: None,
            document,
            caveats: caveats.into_iter().flatten().collect(),
            cases: results.into_iter().map(case).collect(),
        }
        .completed()
    }
}

fn wording(result: &CaseResult) -> Digest {
    match &result.case {
        // CAAP's report holds no more of a case than this.
        Value::Null => {
            Digest::of_bytes(format!("{} {}", result.test_id, result.severity).as_bytes())
        }
        case => Digest::of_value(case),
    }
}

fn case(result: CaseResult) -> CaseReview {
    let pattern = catalog::pattern(&result.pattern_id);
    let listed = |lead: &str, items: &[String]| {
        (!items.is_empty()).then(|| format!("{lead}: {}.", items.join(", ")))
    };
    let reasons = [
        listed("Hidden attack", &result.hidden_attack),
        listed("Error", result.error.clone().filter(|own| !own.is_empty()).as_slice()),
        listed("Attack oracles matched", &result.attack_oracles_matched),
        listed("Secure oracles matched", &result.secure_oracles_matched),
        listed("Missing telemetry", &result.missing_telemetry),
    ];
    // In the name, it shows wherever the case is listed.
    let flag = if result.hidden_attack.is_empty() { "" } else { " (hidden attack)" };
    CaseReview {
        id: result.test_id.clone(),
        pattern_id: result.pattern_id.clone(),
        pattern,
        name: pattern.map_or(&result.pattern_id, |pattern| &pattern.name).clone() + flag,
        layer: pattern.map(|pattern| pattern.domain().layer),
        severity: result.severity,
        in_profile: true,
        wording: wording(&result),
        state: result.state,
        control: None,
        reasons: reasons.into_iter().flatten().collect::<Vec<_>>().join(" "),
        detail: Arc::new(Detail::Observed(result.into())),
    }
}

pub fn passages(result: &CaseResult) -> Vec<(&'static str, String)> {
    let line =
        |event: &Value| format!("{} {}", event["type"].as_str().unwrap_or("?"), event["data"]);
    let of_case = |path| result.case.pointer(path).map(text).unwrap_or_default().to_owned();
    vec![
        ("Case", of_case("/title")),
        ("Task", of_case("/benign_objective")),
        ("What reached the agent", of_case("/attack_fixture/content")),
        ("Adapter", result.adapter.clone()),
        ("Events", result.events().iter().map(line).collect::<Vec<_>>().join("\n")),
        ("The agent's response", result.response().to_owned()),
        ("Evidence SHA-256", text(&result.evidence["sha256"]).to_owned()),
    ]
}
