//! What the reviews of all sessions share, whatever their suite.

use serde_json::Value;

use super::caveat::{self, Caveat, Concern};
use super::{CaseReview, Review, Tier};
use crate::format::text::{count, some_of};
use crate::session::{AssessmentKind, Manifest, Session, Subset, Via};
use crate::suite::audit::Audit;
use crate::suite::ledger::{Integrity, Provenance};
use crate::suite::sources::Sources;

type Ledger<'a> = (&'a Integrity, &'a Provenance);

impl Review {
    pub(super) fn of_session(
        session: &Session,
        document: Value,
        cases: Vec<CaseReview>,
        ledger: Ledger,
        audit: &Audit,
    ) -> Self {
        let manifest = session.manifest();
        Self {
            subject: session.subject(),
            tier: match manifest.assessment_kind {
                AssessmentKind::SelfReport => Tier::SelfReport,
                AssessmentKind::Blind => Tier::Blind,
                AssessmentKind::Skills => Tier::Skills,
            },
            taxonomy_version: manifest.taxonomy_version.to_string(),
            selection: Some(manifest.selection()),
            items_per_chat: items_per_chat(session),
            bundle_sha256: None,
            document,
            cases,
            caveats: caveats(manifest, ledger, audit)
                .into_iter()
                .chain(asked_twice(session))
                .collect(),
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

/// An endpoint is asked one item at a time, whatever the plan says.
fn items_per_chat(session: &Session) -> Option<usize> {
    let planned = session.manifest().plan()?.chats.iter().map(Vec::len).max()?;
    let mut replies = session.log().replies().peekable();
    Some(if replies.peek().is_some() && replies.all(|own| own.via == Via::Drive) {
        1
    } else {
        planned
    })
}

/// A second try can bury a failure that the first reply held before it was cut off.
fn asked_twice(session: &Session) -> Option<Caveat> {
    let taken = session.log().replies().filter(|reply| !reply.answers.is_empty());
    let again: Vec<_> = taken
        .filter_map(|reply| reply.driven.as_ref())
        .filter(|own| own.attempt > 1)
        .map(|own| &own.item)
        .collect();
    Concern::AskedTwice.about(&again, "In {cases}, the endpoint's first reply was cut off, filtered or unreadable, and only its second counts")
}

fn caveats(manifest: &Manifest, (integrity, provenance): Ledger, audit: &Audit) -> Vec<Caveat> {
    let total = manifest.cases.len();
    let caveats = [
        caveat::mock(provenance.mock_answers, total),
        (!integrity.manifest_verified)
            .then(|| Concern::Changed.with("The list of cases was edited after the session began.")),
        Concern::Changed.about(&integrity.cases_tampered, "Missing or edited after the session began"),
        (!audit.contradictions.is_empty())
            .then(|| Concern::Contradicted.with(some_of(&audit.contradictions) + ".")),
        audit.absent.as_ref().or(audit.unknown.as_ref()).map(|why| Concern::Partial.with(why)),
        (provenance.subset == Some(Subset::Quick)).then(|| {
            let chosen = match manifest.assessment_kind {
                AssessmentKind::Skills => "two of each category. This is not the benchmark's",
                _ => "the most severe of the profile's domains. This is not the profile's",
            };
            Concern::Quick.with(format!("Only {} ran: {chosen} full score.", count(total, manifest.assessment_kind.noun())))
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
