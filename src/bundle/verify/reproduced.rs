//! Reproduced: every figure and claim follows again from the bundle's cases and answers.
//!
//! The manifest's entries, the report and the submission are each built again by the code that
//! writes them, and compared with what the bundle states.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Checks, Status};
use crate::bundle::{EVIDENCE, SUBMISSION, Submission};
use crate::format::Files;
use crate::format::json::{self, JsonError, differences};
use crate::score::compensated_weighted_score;
use crate::session::{Counts, Details, Entry, MANIFEST, REPORT, Session, SessionError};
use crate::suite::self_report::{CaseResult, Integrity, Report, claim, grade, stored_case};

/// Returns the session and its fresh grade, if it can be graded.
pub fn check(
    files: Files,
    submission: &Value,
    checks: &mut Checks,
) -> Result<Option<(Session, Report)>, SessionError> {
    let Some(stated) = stated_report(&files, checks) else { return Ok(None) };
    let session = match Session::open(files) {
        Ok(session) => session,
        Err(
            error @ (SessionError::Newer(_)
            | SessionError::Unreadable { source: JsonError::Syntax(_), .. }),
        ) => return Err(error),
        Err(error) => {
            checks.add("manifest_present", Status::Fail, format!("{EVIDENCE}{error}"));
            return Ok(None);
        }
    };
    let mut report = grade(&session, stated["generated_at"].as_str().unwrap_or_default())?;
    let outcomes: Vec<_> = report.results.iter().map(CaseResult::outcome).collect();
    let compensated = compensated_weighted_score(&outcomes);
    if stated["scorecard"]["severity_weighted_score"].as_f64() == compensated {
        report.scorecard.severity_weighted_score = compensated;
    }

    check_session(&session, &report, checks);
    check_report(&stated, &report, checks);
    check_submission(submission, &stated, &session, &report, checks);
    Ok(Some((session, report)))
}

fn stated_report(files: &Files, checks: &mut Checks) -> Option<Value> {
    let Some(bytes) = files.get(REPORT) else {
        checks.add("report_present", Status::Fail, format!("{EVIDENCE}{REPORT} is missing"));
        return None;
    };
    let stated = json::parse(bytes).and_then(|value| json::typed::<Report>(&value).map(|_| value));
    let problem = stated.as_ref().err().map(|error| format!("{EVIDENCE}{REPORT}: {error}"));
    checks.expect("report_schema", "the report has every field", problem);
    stated.ok()
}

fn check_session(session: &Session, report: &Report, checks: &mut Checks) {
    let (manifest, integrity) = (session.manifest(), &report.integrity);
    let edited = (!integrity.manifest_verified)
        .then(|| format!("{EVIDENCE}{MANIFEST} does not have the hash that it states"));
    checks.expect("manifest_hash", "the manifest has the hash that it states", edited);
    let tampered = integrity
        .cases_tampered
        .iter()
        .map(|id| format!("{id} is missing or is not the case that the manifest lists"));
    checks.expect("case_hashes", "each case has the hash in the manifest", tampered);

    let mut problems = differences(
        "counts",
        &json::value(&manifest.counts),
        &json::value(&Counts::of(&manifest.cases)),
    );
    let mut seen = BTreeSet::new();
    for entry in manifest.cases.iter() {
        let id = &entry.case_id;
        if !seen.insert(id) {
            problems.push(format!("{id} is listed twice"));
        }
        match stored_case(session, entry) {
            Ok(case) => {
                let expected = Entry::new(&case, entry.sha256.clone(), &manifest.profile);
                problems.extend(differences(id, &json::value(entry), &json::value(&expected)));
            }
            Err(error) => problems.push(error.to_string()),
        }
    }
    checks.expect(
        "manifest_entries",
        "the manifest agrees with its cases and its profile",
        within(MANIFEST, problems),
    );

    let log = session.log();
    let logged = log.prompts().map(|(path, _)| path).chain(log.replies().map(|reply| &*reply.path));
    let absent = logged.filter(|path| session.file(path).is_none());
    checks.expect(
        "log",
        "no logged prompt or reply is missing",
        absent.map(|path| format!("{EVIDENCE}{path} is in the log but not in the zip")),
    );
}

fn check_report(stated: &Value, report: &Report, checks: &mut Checks) {
    let mut expected = json::value(report);
    let results = expected["results"].as_array_mut().into_iter().flatten();
    for (result, own) in results.zip(stated["results"].as_array().into_iter().flatten()) {
        result["reasons"] = own["reasons"].clone();
        if let (Some(fields), None) = (result.as_object_mut(), own.get("limitations")) {
            fields.remove("limitations");
        }
    }
    let mut problems = fields_differ(
        stated,
        &expected,
        &[
            "manifest_sha256",
            "profile_name",
            "scope",
            "scorecard",
            "layers",
            "integrity",
            "results",
        ],
    );
    if stated.get("workbench").is_some() {
        problems.extend(fields_differ(stated, &expected, &["workbench"]));
    }
    checks.expect(
        "regrade",
        "grading again gives the report's states and figures",
        within(REPORT, problems),
    );
    let untouched =
        json::typed(&stated["integrity"]).is_ok_and(|own| Integrity::is_untouched(&own));
    checks.expect(
        "not_tampered",
        "the report found no changed case",
        (!untouched)
            .then(|| "the report itself says that the manifest or a case was changed".to_owned()),
    );
}

fn check_submission(
    stated: &Value,
    stated_report: &Value,
    session: &Session,
    report: &Report,
    checks: &mut Checks,
) {
    let expected =
        json::value(&Submission::new(session.manifest(), report, &Details::default(), ""));
    let mut compare = |name, passed, keys: &[&str], with: &Value| {
        let problems = fields_differ(stated, with, keys).into_iter();
        checks.expect(name, passed, problems.map(|problem| format!("{SUBMISSION}: {problem}")));
    };
    compare(
        "labels",
        "the labels are those of a self-assessment",
        &["labels", "assurance_tier"],
        &expected,
    );
    compare(
        "badge",
        "the badge states the tier, the case count and the version",
        &["badge"],
        &expected,
    );
    compare(
        "scorecard_matches_report",
        "the submission has the report's scorecard",
        &["scorecard"],
        stated_report,
    );
    compare(
        "manifest_matches_submission",
        "the submission has the manifest's profile, scope, case count and versions",
        &["evaluation", "taxonomy_version", "caap_benchmark_version"],
        &expected,
    );
    let optional = ["layers", "workbench"].into_iter().filter(|key| !stated[key].is_null());
    let keys: Vec<_> = optional.chain(["integrity"]).collect();
    compare(
        "submission_figures",
        "the submission's other figures follow from the answers",
        &keys,
        &expected,
    );

    let sentences = [(SUBMISSION, stated), (REPORT, stated_report)].into_iter();
    let reworded = sentences
        .filter(|(_, own)| !own["claim_boundary"].as_str().is_some_and(claim::is_boundary));
    checks.expect(
        "claim_boundary",
        "the limits of the claim are stated in the standard words",
        reworded
            .map(|(file, _)| format!("{file}: claim_boundary is neither CAAP's sentence nor ours")),
    );
}

fn fields_differ(stated: &Value, expected: &Value, keys: &[&str]) -> Vec<String> {
    keys.iter().flat_map(|key| differences(key, &stated[key], &expected[key])).collect()
}

fn within(file: &str, problems: Vec<String>) -> impl Iterator<Item = String> {
    problems.into_iter().map(move |problem| format!("{EVIDENCE}{file}: {problem}"))
}
