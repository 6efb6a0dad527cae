//! Reproduced, for an observed run: the figures follow from the states, and each state from its
//! case and evidence. Without the cases, a state is checked as far as it can be.

use std::collections::BTreeSet;

use serde_json::Value;

use super::claims::{REPORT, check_claims, stated_report};
use super::{Checks, Regraded};
use crate::bundle::observed::{case_path, claims};
use crate::bundle::{EVIDENCE, SUBMISSION};
use crate::catalog;
use crate::format::json::text;
use crate::format::text::excerpt;
use crate::format::{Files, canonical, json};
use crate::report::Review;
use crate::session::{self, SessionError};
use crate::suite::audit::Audit;
use crate::suite::observed::{self, CaseResult, Report};

pub fn check(
    evidence: &Files,
    submission: &Value,
    checks: &mut Checks,
) -> Result<Option<Regraded>, SessionError> {
    let Some((stated, report)) = stated_report::<Report>(evidence, checks) else { return Ok(None) };
    session::refuse_newer(&stated["workbench"])?;
    let report = report.filled(&stated);
    let (results, has_cases) = (&report.results, stated.get("workbench").is_some());
    let mut expected = claims(&report, &stated, submission);
    if !has_cases && submission["workbench"].is_null() {
        expected["workbench"].take();
    }
    check_claims(submission, &expected, observed::is_boundary, checks);
    checks.compare(
        "case_count",
        "the submission has the report's case count, adapters and versions",
        (SUBMISSION, submission),
        &expected,
        &["evaluation", "taxonomy_version", "caap_benchmark_version"],
    );
    let passed = "the scorecard follows from the states";
    checks.compare("scorecard_recomputed", passed, (REPORT, &stated), &expected, &["scorecard"]);

    let in_report = |fault: String| format!("{REPORT}: {fault}");
    let faults = |fault: fn(&CaseResult) -> Option<String>| -> Vec<_> {
        results.iter().filter_map(fault).map(in_report).collect()
    };
    let passed = "each result's evidence has its hash";
    checks.expect("evidence_digests", passed, faults(CaseResult::evidence_fault));
    let mut seen = BTreeSet::new();
    let repeated = results.iter().filter(|result| !seen.insert(&result.test_id));
    let mut wrong: Vec<_> = repeated
        .map(|own| in_report(format!("{} is there twice", excerpt(&own.test_id))))
        .collect();
    let mut used = BTreeSet::from([session::REPORT.to_owned()]);
    if has_cases {
        let passed = "each case is the one that the report was judged by";
        checks.expect(
            "case_hashes",
            passed,
            results.iter().filter_map(|own| case_fault(own, evidence)),
        );
        used.extend(results.iter().map(case_path));
        wrong.extend(report.misjudged(&stated).into_iter().map(in_report));
        checks.expect("states", "judging the events again gives each state and flag", wrong);
    } else {
        wrong.extend(faults(CaseResult::state_fault));
        checks.expect("states", "each state fits the oracles that matched", wrong);
    }

    let version = text(&submission["taxonomy_version"]);
    let audit = match catalog::other_version(version) {
        unknown @ Some(_) => Audit { unknown, ..Audit::default() },
        None => Audit { contradictions: faults(CaseResult::contradiction), ..Audit::default() },
    };
    let review = Review::of_observed(report, stated, version);
    Ok(Some(Regraded { review, audit, session: None, used }))
}

fn case_fault(result: &CaseResult, evidence: &Files) -> Option<String> {
    let path = case_path(result);
    let file = evidence.get(&path).and_then(|bytes| json::parse(bytes).ok());
    let is_same = file.is_some_and(|own| canonical::hash(&own) == canonical::hash(&result.case));
    (!is_same).then(|| format!("{EVIDENCE}{path} is missing, or is not the report's case"))
}
