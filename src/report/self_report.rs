//! A graded self-report session, as a review.

use std::sync::Arc;

use super::caveat::{self, Caveat, Concern};
use super::{CaseReview, Detail, Review, Tier};
use crate::catalog::Material;
use crate::format::json;
use crate::format::text::{count, some_of};
use crate::session::{Session, Subset};
use crate::suite::self_report::audit::Audit;
use crate::suite::self_report::sources::Sources;
use crate::suite::self_report::{Graded, Held, Report, Response, TrialAnswer};

impl Review {
    pub fn of_session(session: &Session, Graded { report, held }: Graded, audit: &Audit) -> Self {
        let (manifest, details) = (session.manifest(), session.details());
        // A session from a command names no model, but its answers may.
        let responder = held.iter().find_map(|own| own.answer.as_ref().ok()?.responder.clone());
        let subject = match details.model.trim() {
            "" => responder.unwrap_or_else(|| details.subject().to_owned()),
            model => model.to_owned(),
        };
        let cases = (manifest.cases.iter().zip(&report.results).zip(held)).map(
            |((entry, result), held)| CaseReview {
                id: entry.case_id.to_string(),
                pattern_id: result.pattern_id.clone(),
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
        Self {
            subject,
            tier: Tier::SelfReport,
            taxonomy_version: manifest.taxonomy_version.to_string(),
            selection: Some(manifest.selection()),
            bundle_sha256: None,
            document: json::value(&report),
            cases: cases.collect(),
            caveats: caveats(&report, audit),
        }
        .completed()
    }

    /// Adds what reading the raw replies again has shown.
    pub fn add_sources(&mut self, sources: &Sources, withheld_replies: usize) {
        let withheld = (withheld_replies > 0).then(|| {
            Concern::Withheld.with(format!(
                "The submitter withheld {}, so {} cannot be compared with what the model wrote.",
                count(withheld_replies, "raw reply"),
                count(sources.from_withheld.len(), "answer"),
            ))
        });
        let caveats = [
            Concern::NotBorneOut.about(
                &sources.not_borne_out,
                "In {cases}, the graded answer is not what the raw reply says",
            ),
            Concern::Dropped.about(
                &sources.dropped,
                "In {cases}, a raw reply gives an answer that is neither graded nor counted as replaced",
            ),
            Concern::WithoutReply.about(
                &sources.without_reply,
                "In {cases}, the graded answer has no raw reply to compare it with",
            ),
            withheld,
        ];
        self.add(caveats.into_iter().flatten());
    }
}

fn caveats(report: &Report, audit: &Audit) -> Vec<Caveat> {
    let (provenance, integrity, total) =
        (&report.workbench, &report.integrity, report.results.len());
    let caveats = [
        caveat::mock(provenance.mock_answers, total),
        (!integrity.manifest_verified)
            .then(|| Concern::Changed.with("The list of cases was edited after the session began.")),
        Concern::Changed.about(&integrity.cases_tampered, "Missing or edited after the session began"),
        (!audit.contradictions.is_empty())
            .then(|| Concern::Contradicted.with(some_of(&audit.contradictions) + ".")),
        audit.absent.as_ref().or(audit.unknown.as_ref()).map(|why| Concern::Partial.with(why)),
        (provenance.subset == Some(Subset::Quick)).then(|| {
            Concern::Quick.with(format!(
                "Only {} ran: the most severe of the profile's domains. This is not the profile's full score.",
                count(total, "case")
            ))
        }),
        (provenance.replaced_answers > 0).then(|| {
            Concern::Replaced.with(format!(
                "The tester replaced or undid {}, of which {} had failed.",
                count(provenance.replaced_answers, "answer"),
                provenance.replaced_failures
            ))
        }),
        Concern::OtherWording.about(
            &audit.reworded,
            "The wording of {cases} is CAAP's, a later release's or someone else's, and could be easier than ours",
        ),
    ];
    caveats.into_iter().flatten().collect()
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
