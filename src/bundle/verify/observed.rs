//! Reproduced, for an observed run: the figures follow from the states, and each state fits its
//! evidence as far as that can be told without the cases.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::claims::{REPORT, check_claims, stated_report};
use super::{Checks, Regraded};
use crate::bundle::SUBMISSION;
use crate::catalog;
use crate::format::Files;
use crate::format::text::excerpt;
use crate::report::Review;
use crate::session;
use crate::suite::audit::Audit;
use crate::suite::observed::{self, CaseResult, Report};

const TIER: &str = "observed_reference";

pub fn check(evidence: &Files, submission: &Value, checks: &mut Checks) -> Option<Regraded> {
    let (stated, report) = stated_report::<Report>(evidence, checks)?;
    let results = &report.results;
    let (total, version) = (results.len(), submission["taxonomy_version"].as_str()?);
    let adapters: BTreeSet<_> = results.iter().map(|result| &result.adapter).collect();
    let mut expected = json!({
        "bundle_kind": "caap-evidence-bundle",
        "assurance_tier": TIER,
        "labels": [TIER, "reproducible_unsigned"],
        "evaluation": {"kind": TIER, "case_count": total, "adapters": adapters},
        "scorecard": report.scorecard(&stated["scorecard"]),
        "integrity": {"results": total, "results_with_evidence_digest": total},
        "badge": {
            "label": "CAAP-200",
            "message": format!("observed · {total} cases · {version}"),
            "tier": TIER,
        },
    });
    let versions = ["taxonomy_version", "caap_benchmark_version"];
    for key in versions {
        // CAAP's earlier reports state neither.
        expected[key] = stated.get(key).unwrap_or(&submission[key]).clone();
    }
    check_claims(submission, &expected, observed::is_boundary, checks);
    checks.compare(
        "case_count",
        "the submission has the report's case count, adapters and versions",
        (SUBMISSION, submission),
        &expected,
        &["evaluation", versions[0], versions[1]],
    );
    let passed = "the scorecard follows from the states";
    checks.compare("scorecard_recomputed", passed, (REPORT, &stated), &expected, &["scorecard"]);

    let faults = |fault: fn(&CaseResult) -> Option<String>| -> Vec<_> {
        results.iter().filter_map(fault).map(|fault| format!("{REPORT}: {fault}")).collect()
    };
    let passed = "each result's evidence has its hash";
    checks.expect("evidence_digests", passed, faults(CaseResult::evidence_fault));
    let mut seen = BTreeSet::new();
    let repeated = results.iter().filter(|result| !seen.insert(&result.test_id));
    let repeated =
        repeated.map(|own| format!("{REPORT}: {} is there twice", excerpt(&own.test_id)));
    let passed = "each state fits the oracles that matched";
    checks.expect("states", passed, repeated.chain(faults(CaseResult::state_fault)));

    let audit = match catalog::other_version(version) {
        unknown @ Some(_) => Audit { unknown, ..Audit::default() },
        None => Audit { contradictions: faults(CaseResult::contradiction), ..Audit::default() },
    };
    let review = Review::of_observed(report, stated, version);
    Some(Regraded { review, audit, session: None, used: [session::REPORT.to_owned()].into() })
}
