//! The result, as shown after an assessment and after verifying a zip.

mod again;
mod background;
mod cases;
mod evidence;
mod opening;
mod rules;
mod scores;
mod setup;
mod share;

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::browser::{now, paced};
use super::state::{Assessment, Notice, Overlay, State};
use super::storage::StoredSession;
use super::widgets::{Heading, Notices, SessionActions, StorageWarning};
use crate::format::text::count;
use crate::result::RunResult;
use crate::session::Session;
use crate::workflow::{self};
use evidence::Evidence;

/// The figures and the cases, with `aside` next to them. The cases of an `assessment` can be answered again.
/// `names` are the model's name and version, if they can still be typed. `session` is what can be run again.
pub fn result_view(
    result: RunResult,
    names: Signal<[String; 2]>,
    assessment: Option<Assessment>,
    session: Option<Session>,
    aside: AnyView,
) -> AnyView {
    let result = Arc::new(result);
    let (leading, others) = result.split_breakdowns();
    let (opening, scores) = (opening::opening(&result), scores::scores(&result, leading));
    let again = session.map(|session| again::again(session, result.cases.len()));
    let findings = cases::groups(&result, true, assessment);
    let paths = setup::paths(&result);
    let rules = result.agent.as_ref().map(|agent| rules::rules(&result, agent, assessment));
    let rest = view! {
        {(!others.is_empty()).then(|| scores::breakdowns(others, result.suite.headline.counted))}
        {background::frameworks(&result)}
        {cases::groups(&result, false, assessment)}
    };
    let latest = Signal::derive(move || match names.get() {
        [model, _] if model.is_empty() => result.clone(),
        names => Arc::new(RunResult::clone(&result).named(names)),
    });
    let overlay = State::get().overlay;
    Effect::new(move || {
        if latest.read().has_patterns() {
            let colours_matrix =
                overlay.read_untracked().as_ref().is_some_and(|old| old.colours_matrix);
            overlay.set(Some(Overlay::of(&latest.read(), colours_matrix)));
        }
    });
    view! {
        {rules}
        <section class="summary" aria-label="Scores">{opening} {scores}</section>
        <div class="result-columns">
            <div>{paths} {findings}</div>
            <aside>{aside} {share::share(latest)} {again} {move || background::origin(&latest.read())}</aside>
            <div>{rest}</div>
        </div>
    }
    .into_any()
}

#[component]
pub fn AssessmentResult(assessment: Assessment) -> impl IntoView {
    let title = Memo::new(move |_| {
        format!("Result for {}", assessment.stored.read().session.details().subject())
    });
    let go_back = move || {
        let needed = assessment.needs.read().len();
        (needed > 0).then(|| view! {
            <button type="button" on:click=move |_| assessment.navigate(|position| position.finished = false)>
                {format!("Answer the other {}", count(needed, assessment.suite().noun))}
            </button>
        })
    };
    let accept_zeros = move || {
        let has_unscored = |session: &Session| {
            assessment.needs.read().keys().any(|id| !session.log().forfeited().contains(id))
        };
        let accept = move |_| {
            spawn_local(assessment.change(|session, _| workflow::accept_zeros(session, &now())))
        };
        (assessment.suite().accepts_zeros && has_unscored(&assessment.stored.read().session)).then(
            || view! { <button type="button" on:click=accept>"Score the unanswered as 0"</button> },
        )
    };
    let names = Memo::new(move |_| {
        assessment.stored.with(|stored| {
            let details = stored.session.details();
            [&details.model, &details.version].map(|name| name.trim().to_owned())
        })
    });
    let result = RwSignal::new(None::<Result<RunResult, Notice>>);
    Effect::new(move || {
        let version = assessment.history.get();
        spawn_local(async move {
            let Some(stored) = assessment.stored.try_get_untracked() else { return };
            let graded = paced(workflow::grade_in_steps(&stored.session, &now())).await;
            // A later change may have been graded first.
            if assessment.history.try_get_untracked() == Some(version) {
                let problem =
                    |error| Notice::bad("Not graded.", format!("In this session, {error}."));
                result.try_set(Some(graded.map_err(problem)));
            }
        });
    });
    let graded = move || {
        let result = match result.get()? {
            Ok(result) => result,
            Err(problem) => return Some(problem.view()),
        };
        let doubts = result
            .caveats
            .iter()
            .filter(|caveat| caveat.concern.is_about_evidence() || caveat.concern.is_tampering());
        let warnings = doubts.map(|caveat| caveat.title().to_owned()).collect();
        let evidence = view! { <Evidence assessment warnings /> }.into_any();
        Some(result_view(
            result,
            names.into(),
            Some(assessment).filter(|assessment| !assessment.is_example),
            Some(assessment.with_session(Session::clone)),
            evidence,
        ))
    };
    view! {
        <div class="page">
            <div class="title-row">
                <Heading text=title described_by="headline" />
                {go_back}
                {accept_zeros}
                {(!assessment.is_example).then(|| view! { <SessionActions assessment /> })}
            </div>
            <StorageWarning assessment />
            <Notices assessment shows_good=false />
            {graded}
        </div>
    }
}

/// A real session, graded by the real grader, whose answers are a mock's.
#[component]
pub fn Example() -> impl IntoView {
    let session = workflow::example(&now());
    let prompts = workflow::prompts(&session).expect("its cases are ours");
    let assessment = Assessment::new(StoredSession::new(session), prompts, true);
    view! { <AssessmentResult assessment /> }
}
