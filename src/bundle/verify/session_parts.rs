//! The checks that a bundle of any suite's session goes through.

use std::collections::BTreeSet;

use serde_json::Value;

use super::claims::{REPORT, check_claims};
use super::{Checks, Regraded, Status};
use crate::bundle::{EVIDENCE, SUBMISSION, Submission};
use crate::format::Files;
use crate::format::json::{self, JsonError, differences};
use crate::report::Review;
use crate::session::{
    self, AssessmentKind, Counts, Details, MANIFEST, Manifest, Session, SessionError, response_path,
};
use crate::suite::audit::Audit;
use crate::suite::claim::own_boundary;
use crate::suite::ledger::Integrity;
use crate::suite::sources::Sources;

/// The bundle's session, if it has one of the kind that its submission claims.
pub fn open(
    evidence: &Files,
    kind: AssessmentKind,
    checks: &mut Checks,
) -> Result<Option<Session>, SessionError> {
    let mut files = evidence.clone();
    // These are the owner's notes to themselves, and no part of the evidence.
    files.remove(session::DETAILS);
    let problem = match Session::open(files) {
        Ok(session) if session.manifest().assessment_kind == kind => return Ok(Some(session)),
        Ok(_) => format!("{MANIFEST} is of another tier than {SUBMISSION} claims"),
        Err(
            error @ (SessionError::Newer(_)
            | SessionError::OtherEngine(_)
            | SessionError::Unreadable { source: JsonError::Syntax(_), .. }),
        ) => return Err(error),
        Err(error) => error.to_string(),
    };
    checks.add("manifest_present", Status::Fail, format!("{EVIDENCE}{problem}"));
    Ok(None)
}

/// `problems` are those that the suite found in the manifest.
pub fn check_manifest(
    session: &Session,
    integrity: &Integrity,
    mut problems: Vec<String>,
    checks: &mut Checks,
) {
    let manifest = session.manifest();
    let edited = (!integrity.manifest_verified)
        .then(|| format!("{EVIDENCE}{MANIFEST} does not have the hash that it states"));
    checks.expect("manifest_hash", "the manifest has the hash that it states", edited);
    let tampered = (integrity.cases_tampered.iter()).map(|id| {
        format!("{id} is missing, listed twice, or not the case that the manifest lists")
    });
    checks.expect("case_hashes", "each case has the hash in the manifest", tampered);

    let counts = Counts::of(&manifest.cases, manifest.assessment_kind);
    problems.extend(differences("counts", &json::value(&manifest.counts), &json::value(&counts)));
    checks.expect(
        "manifest_entries",
        "the manifest agrees with its cases and its profile",
        problems.into_iter().map(|problem| format!("{EVIDENCE}{MANIFEST}: {problem}")),
    );
    check_log(session, checks);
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

/// The submission that would be written for this result.
pub fn submission_of(session: &Session, review: &Review) -> Value {
    json::value(&Submission::new(session.manifest(), &review.document, &Details::default(), ""))
}

pub fn check_submission(
    stated: &Value,
    expected: &Value,
    is_boundary: impl Fn(&str) -> bool,
    checks: &mut Checks,
) {
    check_claims(stated, expected, is_boundary, checks);
    checks.compare(
        "manifest_matches_submission",
        "the submission has the manifest's profile, scope, case count and versions",
        (SUBMISSION, stated),
        expected,
        &["evaluation", "taxonomy_version", "caap_benchmark_version"],
    );
}

/// For a suite of our own, whose manifest has just one sentence to state.
pub fn reworded_boundary(manifest: &Manifest) -> Option<String> {
    let is_ours =
        manifest.claim_boundary.as_deref() == Some(own_boundary(manifest.assessment_kind));
    (!is_ours).then(|| "claim_boundary is not our sentence".to_owned())
}

/// For a suite of our own: the submission and every field of the report are as we would write them.
pub fn check_own_result(
    (submission, report): (&Value, &Value),
    session: &Session,
    review: &Review,
    passed: &str,
    checks: &mut Checks,
) {
    let boundary = own_boundary(session.manifest().assessment_kind);
    check_submission(submission, &submission_of(session, review), |own| own == boundary, checks);
    let problems = differences("", report, &review.document).into_iter();
    checks.expect("regrade", passed, problems.map(|problem| format!("{REPORT}: {problem}")));
}

/// Adds what only ever warns.
pub fn conclude(
    session: Session,
    mut review: Review,
    audit: Audit,
    sources: &Sources,
    checks: &mut Checks,
) -> Regraded {
    if audit.reworded.is_empty() {
        checks.add("wording", Status::Pass, "every case is worded as in a CAAP Workbench release");
    }
    if *sources == Sources::default() {
        checks.add("raw_replies", Status::Pass, "the raw replies give the graded answers");
    }
    let withheld = session.log().replies().filter(|reply| session.file(&reply.path).is_none());
    review.add_sources(sources, withheld.count());
    Regraded { review, audit, used: used_paths(&session), session: Some(session) }
}

fn used_paths(session: &Session) -> BTreeSet<String> {
    let (entries, log) = (&session.manifest().cases, session.log());
    let named = [MANIFEST, session::REPORT, session::LOG, session::INSTRUCTIONS].into_iter();
    let named = named.chain(session.manifest().draw().map(|_| session::LIBRARY));
    let logged = log.prompts().map(|(path, _)| path).chain(log.replies().map(|own| &*own.path));
    let cases = entries.iter().flat_map(|own| [own.path.clone(), response_path(&own.case_id)]);
    named.chain(logged).map(str::to_owned).chain(cases).collect()
}
