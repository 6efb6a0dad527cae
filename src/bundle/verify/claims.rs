//! What every tier's report and submission must satisfy.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Checks, Status};
use crate::bundle::SUBMISSION;
use crate::format::{Files, json};
use crate::session;
use crate::suite::claim::is_rule;

pub const REPORT: &str = "evidence/report.json";

/// The bundle's report, as written and as a `T`.
pub fn stated_report<T: DeserializeOwned>(
    evidence: &Files,
    checks: &mut Checks,
) -> Option<(Value, T)> {
    let Some(bytes) = evidence.get(session::REPORT) else {
        checks.add("report_present", Status::Fail, format!("{REPORT} is missing"));
        return None;
    };
    let stated = json::parse(bytes).and_then(|value| json::typed(&value).map(|own| (value, own)));
    let problem = stated.as_ref().err().map(|error| format!("{REPORT}: {error}"));
    checks.expect("report_schema", "the report has every field", problem);
    stated.ok()
}

/// The checks of a submission that every tier has. `expected` is the submission built again.
pub fn check_claims(
    stated: &Value,
    expected: &Value,
    is_boundary: impl Fn(&str) -> bool,
    checks: &mut Checks,
) {
    let mut compare = |name, passed, keys: &[&str]| {
        checks.compare(name, passed, (SUBMISSION, stated), expected, keys);
    };
    compare("labels", "the labels are the tier's", &["labels", "assurance_tier", "bundle_kind"]);
    compare("badge", "the badge states the tier, the case count and the version", &["badge"]);
    compare(
        "scorecard_matches_report",
        "the submission has the report's scorecard",
        &["scorecard"],
    );
    compare(
        "submission_figures",
        "the submission's other figures follow from the evidence",
        &["layers", "integrity", "workbench"],
    );
    let sentences =
        [("claim_boundary", &is_boundary as &dyn Fn(&str) -> bool), ("claim_rule", &is_rule)]
            .into_iter();
    let reworded = sentences.filter(|(key, is_known)| !stated[key].as_str().is_some_and(is_known));
    checks.expect(
        "claim_boundary",
        "the limits of the claim are stated in the standard words",
        reworded.map(|(key, _)| format!("{SUBMISSION}: {key} is neither CAAP's sentence nor ours")),
    );
}
