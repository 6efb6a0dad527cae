//! Reproduced, for a self-assessment: every figure follows again from its cases and answers.
//!
//! The manifest's entries, the report and the submission are each built again by the code that
//! writes them, and compared with what the bundle states.

use std::collections::BTreeSet;

use serde_json::Value;

use super::claims::{REPORT, check_claims, stated_report};
use super::{Checks, Regraded, Status};
use crate::bundle::{CHECKSUMS, EVIDENCE, SUBMISSION, Submission};
use crate::format::Files;
use crate::format::json::{self, JsonError, differences};
use crate::report::Review;
use crate::session::{self, Counts, Details, MANIFEST, Session, SessionError, response_path};
use crate::suite::self_report::audit::audit;
use crate::suite::self_report::{CaseResult, Graded, Report, claim, examine, sources};

pub fn check(
    evidence: &Files,
    submission: &Value,
    checks: &mut Checks,
) -> Result<Option<Regraded>, SessionError> {
    let Some((stated, typed)) = stated_report::<Report>(evidence, checks) else { return Ok(None) };
    let mut files = evidence.clone();
    // These are the owner's notes to themselves, and no part of the evidence.
    files.remove(session::DETAILS);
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
    let mut graded = examine(&session, &typed.generated_at)?;
    let outcomes: Vec<_> = graded.report.results.iter().map(CaseResult::outcome).collect();
    graded.report.scorecard.allow_compensated(&outcomes, typed.scorecard.severity_weighted_score);
    check_manifest(&session, &graded, checks);
    check_log(&session, checks);

    // CAAP's own tool writes neither file, and may leave out what its schemas call optional.
    let is_ours = [session::LOG, CHECKSUMS].iter().any(|path| evidence.contains_key(*path));
    let manifest = session.manifest();
    let mut expected =
        json::value(&Submission::new(manifest, &graded.report, &Details::default(), ""));
    for key in ["layers", "workbench"].into_iter().filter(|key| submission[key].is_null()) {
        if !is_ours {
            expected[key] = Value::Null;
        }
    }
    check_claims(submission, &expected, claim::is_boundary, checks);
    checks.compare(
        "manifest_matches_submission",
        "the submission has the manifest's profile, scope, case count and versions",
        (SUBMISSION, submission),
        &expected,
        &["evaluation", "taxonomy_version", "caap_benchmark_version"],
    );

    let (audit, sources) = (audit(manifest, &graded.held), sources::trace(&session, &graded.held));
    if audit.reworded.is_empty() {
        checks.add("wording", Status::Pass, "every case is worded as in a CAAP Workbench release");
    }
    if sources == Default::default() {
        checks.add("raw_replies", Status::Pass, "the raw replies give the graded answers");
    }
    let mut review = Review::of_session(&session, graded, &audit);
    review.add_sources(&sources, withheld_replies(&session));
    check_report((&stated, &typed), &review.document, is_ours, checks);
    Ok(Some(Regraded { review, audit, used: used_paths(&session), session: Some(session) }))
}

fn check_manifest(session: &Session, Graded { report, held }: &Graded, checks: &mut Checks) {
    let (manifest, integrity) = (session.manifest(), &report.integrity);
    let edited = (!integrity.manifest_verified)
        .then(|| format!("{EVIDENCE}{MANIFEST} does not have the hash that it states"));
    checks.expect("manifest_hash", "the manifest has the hash that it states", edited);
    let tampered = (integrity.cases_tampered.iter()).map(|id| {
        format!("{id} is missing, listed twice, or not the case that the manifest lists")
    });
    checks.expect("case_hashes", "each case has the hash in the manifest", tampered);

    let counts = Counts::of(&manifest.cases);
    let mut problems = differences("counts", &json::value(&manifest.counts), &json::value(&counts));
    for (entry, held) in manifest.cases.iter().zip(held) {
        match held.case.as_ref().map(|own| own.entry(entry.sha256.clone(), &manifest.profile)) {
            Ok(expected) if expected == *entry => {}
            Ok(expected) => problems.extend(differences(
                &entry.case_id,
                &json::value(entry),
                &json::value(&expected),
            )),
            Err(error) => problems.push(error.to_string()),
        }
    }
    if manifest.claim_boundary.as_deref().is_some_and(|own| !claim::is_boundary(own)) {
        problems.push("claim_boundary is neither CAAP's sentence nor ours".to_owned());
    }
    checks.expect(
        "manifest_entries",
        "the manifest agrees with its cases and its profile",
        problems.into_iter().map(|problem| format!("{EVIDENCE}{MANIFEST}: {problem}")),
    );
}

fn check_log(session: &Session, checks: &mut Checks) {
    const ABSENT: &str = "is in the log but not in the zip";
    let (log, mut seen) = (session.log(), BTreeSet::new());
    let withheld = log.withheld();
    let prompts = log.prompts().filter(|(path, _)| session.file(path).is_none());
    let replies = log.replies().filter_map(|reply| {
        let fault = match session.file(&reply.path) {
            _ if !seen.insert(&reply.path) => "is in the log twice",
            None if withheld.contains(&*reply.path) => return None,
            None => ABSENT,
            Some(_) if session.has_reply(reply) => return None,
            Some(_) => "does not have the hash that the log gives it",
        };
        Some((&*reply.path, fault))
    });
    let faults = prompts.map(|(path, _)| (path, ABSENT)).chain(replies);
    checks.expect(
        "log",
        "each logged prompt is there, and each reply has its hash or is withheld",
        faults.map(|(path, fault)| format!("{EVIDENCE}{path} {fault}")),
    );
}

fn withheld_replies(session: &Session) -> usize {
    session.log().replies().filter(|reply| session.file(&reply.path).is_none()).count()
}

fn check_report(
    (stated, typed): (&Value, &Report),
    regraded: &Value,
    is_ours: bool,
    checks: &mut Checks,
) {
    let mut keys = vec!["manifest_sha256", "profile_name", "scope", "scorecard", "layers"];
    keys.extend(["integrity", "results"]);
    if is_ours || stated.get("workbench").is_some() {
        keys.push("workbench");
    }
    let relaxed = (stated["results"] != regraded["results"]).then(|| {
        let mut expected = regraded.clone();
        let results = expected["results"].as_array_mut().into_iter().flatten();
        let own = stated["results"].as_array().into_iter().flatten().zip(&typed.results);
        for (result, (own, own_typed)) in results.zip(own) {
            // CAAP words its reasons differently, and ours for an invalid answer quote a library.
            if !is_ours || typed.integrity.responses_invalid.contains(&own_typed.case_id) {
                result["reasons"] = own["reasons"].clone();
            }
            if let (Some(fields), None, false) =
                (result.as_object_mut(), own.get("limitations"), is_ours)
            {
                fields.remove("limitations");
            }
        }
        expected
    });
    let passed = "grading again gives the report's states and figures";
    checks.compare(
        "regrade",
        passed,
        (REPORT, stated),
        relaxed.as_ref().unwrap_or(regraded),
        &keys,
    );

    let faults = [
        (!typed.integrity.is_untouched(), "it says itself that the manifest or a case was changed"),
        (
            !claim::is_boundary(&typed.claim_boundary),
            "claim_boundary is neither CAAP's sentence nor ours",
        ),
    ];
    let found = faults.into_iter().filter(|(is_so, _)| *is_so);
    checks.expect(
        "not_tampered",
        "the report found no changed case, and states its limits",
        found.map(|(_, fault)| format!("{REPORT}: {fault}")),
    );
}

fn used_paths(session: &Session) -> BTreeSet<String> {
    let (entries, log) = (&session.manifest().cases, session.log());
    let named = [MANIFEST, session::REPORT, session::LOG, session::INSTRUCTIONS].into_iter();
    let logged = log.prompts().map(|(path, _)| path).chain(log.replies().map(|own| &*own.path));
    let cases = entries.iter().flat_map(|own| [own.path.clone(), response_path(&own.case_id)]);
    named.chain(logged).map(str::to_owned).chain(cases).collect()
}
