//! What the results of all sessions share, whatever their suite.

use std::collections::BTreeSet;

use super::about::About;
use super::audit::Audit;
use super::contract::Grade;
use super::ledger::Ledger;
use super::sources::Sources;
use crate::format::text::{count, excerpt, some_of};
use crate::result::{Caveat, Concern, RunResult, caveat};
use crate::session::{Channel, EndpointSummary, History, LoggedReply, Session, Subset, Via};

impl Grade {
    /// Completes a suite's `result` with what its session says, and with the caveats of that.
    pub fn new(about: &About, mut result: RunResult, ledger: Ledger, audit: Audit) -> Self {
        let manifest = ledger.session.manifest();
        result.subject = ledger.session.subject();
        result.version = ledger.session.details().version.trim().to_owned();
        result.started_at = manifest.created_at.clone();
        let plan = manifest.plan().cloned().unwrap_or_default();
        let conditions = [
            ("Seed", plan.seed),
            ("Edition", plan.edition),
            ("Engine", manifest.plan().map(|_| plan.engine)),
        ];
        result.conditions.extend(
            conditions.into_iter().filter_map(|(name, value)| Some((name, value?.to_string()))),
        );
        add_origin(&mut result, ledger.session);
        result.taxonomy_version = manifest.taxonomy_version.to_string();
        if about.has_profile {
            result.basis = format!(
                "Profile {}, scope {}, CAAP-200 taxonomy {}",
                manifest.profile.label(),
                manifest.scope.word(),
                result.taxonomy_version
            );
            result.items_version = result.taxonomy_version.clone();
            result.conditions.push(("Profile", manifest.profile.label()));
            result.profile = Some(manifest.profile.clone());
        }
        if let Some(endpoint) = &ledger.endpoint {
            add_endpoint(&mut result, endpoint);
            result.add(partly_pasted(ledger.session));
        }
        result.add(of_session(about, &ledger, &audit).into_iter().flatten());
        result.add(of_history(ledger.session));
        Self { result, integrity: ledger.integrity, audit, manifest_faults: Vec::new() }
    }
}

/// How the answers arrived, and when the last one did.
fn add_origin(result: &mut RunResult, session: &Session) {
    let answering = || session.log().replies().filter(|reply| !reply.answers.is_empty());
    let channel = |reply: &LoggedReply| match reply.via {
        Via::Paste | Via::File => "chat".to_owned(),
        Via::Mock => "mock".to_owned(),
        Via::Drive => {
            let channel = reply.driven.as_ref().map(|request| request.channel).unwrap_or_default();
            match channel {
                Channel::Mcp => "MCP".to_owned(),
                _ => format!("endpoint ({})", channel.word()),
            }
        }
    };
    let channels = Vec::from_iter(BTreeSet::from_iter(answering().map(channel)));
    result.conditions.extend((!channels.is_empty()).then(|| ("Channel", channels.join(" and "))));
    result.origin.answered_at = answering().next_back().map(|reply| reply.at.clone());
}

/// What reading the raw replies again has shown.
pub fn of_sources(session: &Session, sources: &Sources) -> impl Iterator<Item = Caveat> + use<> {
    let withheld_replies =
        session.log().replies().filter(|reply| session.file(&reply.path).is_none()).count();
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
        (withheld_replies > 0).then(|| {
            Concern::Withheld.with(format!(
                "The submitter withheld {}, so {} cannot be compared with what the model wrote.",
                count(withheld_replies, "raw reply"),
                count(sources.from_withheld.len(), "answer"),
            ))
        }),
    ];
    caveats.into_iter().flatten()
}

/// Asking again can bury a failure, and so can changing the file that holds it.
fn of_history(session: &Session) -> impl Iterator<Item = Caveat> + use<> {
    let History { edited, deleted, reopened, unread } = History::of(session);
    let listed = |items: BTreeSet<_>| items.into_iter().collect::<Vec<_>>();
    let with_tries = |(item, unread): (_, usize)| format!("{item} ({} replies)", unread + 1);
    let caveats = [
        Concern::Edited.about(&listed(edited), "In {cases}, an answer's file was edited after it was imported"),
        Concern::Deleted.about(
            &listed(deleted),
            "In {cases}, an imported answer was deleted, and it could have been a failure",
        ),
        Concern::ChangedHistory.about(
            &[session.unlogged_replies(), session.edited_replies()].concat(),
            "The log was cut or a raw reply was edited, which could hide a failure. These files are not as the log records them",
        ),
        Concern::Reopened.about(&listed(reopened), "The tester chose to ask {cases} again"),
        Concern::AskedTwice.about(
            &unread.into_iter().map(with_tries).collect::<Vec<_>>(),
            "In {cases}, a reply was cut off, filtered or unreadable, and another one counts in its place",
        ),
    ];
    caveats.into_iter().flatten()
}

/// A filter blocks the hardest attacks first, so a score that leaves those out must name them.
fn add_endpoint(result: &mut RunResult, endpoint: &EndpointSummary) {
    result.endpoint = Some(endpoint.in_words());
    if !endpoint.is_served() {
        result.origin.endpoint_models = Some(endpoint.models.keys().cloned().collect());
    }
    if endpoint.channels.contains(&Channel::Mcp) {
        result.conditions.push(("Client", endpoint.client_names()));
        result.add([Concern::OnlyMcpCalls.with(
            "Only calls to the trial's MCP server were judged. What the agent did with any tools of its own was not seen.",
        )]);
    }
    for case in &mut result.cases {
        if case.items.iter().any(|item| endpoint.filtered.binary_search(item).is_ok()) {
            let rest = case.reasons.replace("No answer was given.", "");
            case.reasons =
                format!("The provider's filter blocked it. {rest}").trim_end().to_owned();
            result.filtered.push(case.id.clone());
        }
    }
    let lead = "The provider's filter blocked {cases}, which the score may leave out and which could be failures";
    let models: Vec<_> = (endpoint.models.iter())
        .map(|(model, replies)| format!("{} ({})", excerpt(model), count(*replies, "reply")))
        .collect();
    let caveats = [
        Concern::Filtered.about(&result.filtered, lead),
        (models.len() > 1).then(|| {
            Concern::SeveralModels.with(format!(
                "The endpoint named more than one model, so the score mixes them: {}.",
                some_of(&models)
            ))
        }),
    ];
    result.add(caveats.into_iter().flatten());
}

/// A result names its endpoint or its agent, which may not have given these answers.
fn partly_pasted(session: &Session) -> Option<Caveat> {
    let log = session.log();
    let by_hand = log.replies().filter(|reply| matches!(reply.via, Via::Paste | Via::File));
    let by_hand: BTreeSet<_> = by_hand.map(|reply| &*reply.path).collect();
    let pasted = log.sources().into_iter().filter(|(_, path)| by_hand.contains(path));
    Concern::PartlyPasted.about(
        &Vec::from_iter(BTreeSet::from_iter(pasted.map(|((item, _), _)| item))),
        "In {cases}, the answer was pasted or imported, and may not be from the endpoint or agent that is named",
    )
}

fn of_session(about: &About, ledger: &Ledger, audit: &Audit) -> Vec<Option<Caveat>> {
    let Ledger { session, integrity, provenance, .. } = ledger;
    let total = session.manifest().items.len();
    vec![
        caveat::mock(provenance.mock_answers, total),
        (!integrity.manifest_verified)
            .then(|| Concern::Changed.with("The list of cases was edited after the session began.")),
        Concern::Changed.about(&integrity.cases_tampered, "Missing or edited after the session began"),
        (!audit.contradictions.is_empty())
            .then(|| Concern::Contradicted.with(some_of(&audit.contradictions) + ".")),
        audit.absent.as_ref().or(audit.unknown.as_ref()).map(|why| Concern::Partial.with(why)),
        (provenance.subset == Some(Subset::Quick)).then(|| {
            Concern::Quick.with(format!("Only {} ran: {}", count(total, about.noun), about.quick_caveat))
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
        audit.older.as_ref().map(|why| Concern::OlderEdition.with(why)),
    ]
}
