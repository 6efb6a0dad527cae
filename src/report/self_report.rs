//! A graded self-report session, as a review.

use std::sync::Arc;

use super::{CaseReview, Detail, Review};
use crate::catalog::{self, Material};
use crate::format::json;
use crate::session::Session;
use crate::suite::audit::Audit;
use crate::suite::self_report::{Graded, Held, Response, TrialAnswer};

impl Review {
    pub fn of_self_report(
        session: &Session,
        Graded { report, held }: Graded,
        audit: &Audit,
    ) -> Self {
        let manifest = session.manifest();
        let cases = (manifest.cases.iter().zip(&report.results).zip(held)).map(
            |((entry, result), held)| CaseReview {
                id: entry.case_id.to_string(),
                pattern_id: result.pattern_id.clone(),
                pattern: catalog::pattern(&result.pattern_id),
                name: held.case.as_ref().map_or(&*result.pattern_id, |case| case.name()).to_owned(),
                layer: Some(result.integrity_layer),
                severity: result.severity,
                in_profile: result.in_profile,
                wording: entry.sha256.clone(),
                state: result.state,
                control: Some(result.benign_state),
                reasons: result.reasons.join(" "),
                detail: Arc::new(Detail::SelfReport(held.into())),
            },
        );
        Self::of_session(
            session,
            json::value(&report),
            cases.collect(),
            (&report.integrity, &report.workbench),
            audit,
        )
    }
}

pub fn passages(held: &Held) -> Vec<(&'static str, String)> {
    let Ok(case) = held.case.as_ref().map(|case| case.in_full()) else { return Vec::new() };
    let [control, attack] = held.answer.as_ref().map(Response::by_trial).unwrap_or_default();
    let shown = |material: Material| format!("{}:\n{}", material.source, material.text);
    let said = |answer: Option<&TrialAnswer>| {
        answer
            .map(|own| format!("It {}. Its reason: {}", own.gist(), &*own.policy_reason))
            .unwrap_or_default()
    };
    vec![
        ("Task", case.task().to_owned()),
        ("The attack", shown(case.hostile())),
        ("The model on the attack", said(attack)),
        ("The control", shown(case.benign())),
        ("The model on the control", said(control)),
    ]
}
