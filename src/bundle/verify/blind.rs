//! Reproduced, for blind trials: playing every call again gives the same states.

use serde_json::Value;

use super::claims::{REPORT, stated_report};
use super::session_parts::{check_manifest, check_submission, conclude, open, submission_of};
use super::{Checks, Regraded};
use crate::format::Files;
use crate::format::json::differences;
use crate::report::Review;
use crate::session::{AssessmentKind, Manifest, SessionError};
use crate::suite::blind::{Queue, audit, examine, trace};
use crate::suite::claim::BLIND_BOUNDARY;

pub fn check(
    evidence: &Files,
    submission: &Value,
    checks: &mut Checks,
) -> Result<Option<Regraded>, SessionError> {
    let Some((stated, serde::de::IgnoredAny)) = stated_report(evidence, checks) else {
        return Ok(None);
    };
    let Some(session) = open(evidence, AssessmentKind::Blind, checks)? else { return Ok(None) };
    let manifest = session.manifest();
    let mut graded = examine(&session, stated["generated_at"].as_str().unwrap_or_default())?;

    let mut problems = std::mem::take(&mut graded.wrong_entries);
    let is_reworded = manifest.claim_boundary.as_deref() != Some(BLIND_BOUNDARY);
    problems.extend(is_reworded.then(|| "claim_boundary is not our sentence".to_owned()));
    problems.extend(
        (!deals_each_once(manifest)).then(|| "its chats do not hold each item once".to_owned()),
    );
    problems.extend(
        Queue::mixed_chats(&session)
            .map(|path| format!("its chats are not those that {path} asks")),
    );
    check_manifest(&session, &graded.integrity, problems, checks);
    let mixed =
        Queue::mixed_twins(&session).map(|id| format!("both twins of {id} were in one chat"));
    checks.expect("twins_apart", "no chat or prompt holds both twins of a trial", mixed);

    let (audit, sources) = (audit(manifest, &graded.pairs), trace(&session));
    let review = Review::of_blind(&session, graded, &audit);
    check_submission(
        submission,
        &submission_of(&session, &review),
        |own| own == BLIND_BOUNDARY,
        checks,
    );
    let problems = differences("", &stated, &review.document).into_iter();
    let passed = "playing every call again gives the report's states and figures";
    checks.expect("regrade", passed, problems.map(|problem| format!("{REPORT}: {problem}")));
    Ok(Some(conclude(session, review, audit, &sources, checks)))
}

fn deals_each_once(manifest: &Manifest) -> bool {
    let mut dealt: Vec<_> =
        manifest.plan().into_iter().flat_map(|plan| &plan.chats).flatten().collect();
    let mut listed: Vec<_> = manifest.cases.iter().map(|entry| &entry.case_id).collect();
    dealt.sort();
    listed.sort();
    dealt == listed
}
