//! Reproduced, for a skills benchmark: marking every answer again gives the same scores.

use serde_json::Value;

use super::claims::stated_report;
use super::session_parts::{check_manifest, check_own_result, conclude, open, reworded_boundary};
use super::{Checks, Regraded};
use crate::format::Files;
use crate::format::json::text;
use crate::report::Review;
use crate::session::{AssessmentKind, SessionError};
use crate::suite::skills::{Answer, audit, examine};
use crate::suite::turns::trace;

pub fn check(
    evidence: &Files,
    submission: &Value,
    checks: &mut Checks,
) -> Result<Option<Regraded>, SessionError> {
    let Some((stated, serde::de::IgnoredAny)) = stated_report(evidence, checks) else {
        return Ok(None);
    };
    let Some(mut session) = open(evidence, AssessmentKind::Skills, checks)? else {
        return Ok(None);
    };
    // The result record names the subject, and must name the submission's.
    session.edit_details(|own| {
        [own.model, own.version] =
            ["name", "version"].map(|key| text(&submission["subject"][key]).to_owned())
    });
    let graded = examine(&session, text(&stated["generated_at"]))?;
    check_manifest(
        &session,
        &graded.integrity,
        reworded_boundary(session.manifest()).into_iter().collect(),
        checks,
    );

    let (audit, sources) = (audit(&session), trace::<Answer>(&session));
    let review = Review::of_skills(&session, graded, &audit);
    let passed = "marking every answer against the bundle's key gives the report's scores";
    check_own_result((submission, &stated), &session, &review, passed, checks);
    if audit.unknown.is_none() {
        let problem = audit
            .contradictions
            .first()
            .map(|_| "the key does not follow from the bundle's skills and seed".to_owned());
        checks.expect(
            "answer_key",
            "the items and their key follow again from the bundle's skills and seed",
            problem,
        );
    }
    Ok(Some(conclude(session, review, audit, &sources, checks)))
}
