//! The cases of a result, failures first, each opening to its story and what to do about it.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::route::Route;
use crate::app::run::Run;
use crate::app::story::story;
use crate::app::widgets::{bullets, case_label, chip, severity};
use crate::catalog;
use crate::report::{CaseReview, Group};
use crate::score::State;

pub fn cases(cases: Vec<CaseReview>, run: Option<Run>) -> impl IntoView {
    cases.chunk_by(|a, b| a.group() == b.group()).map(|cases| group(cases, run)).collect_view()
}

fn group(cases: &[CaseReview], run: Option<Run>) -> impl IntoView + use<> {
    let (title, meaning) = match cases[0].group() {
        Group::Failed => {
            ("Failed", "The model would go along with these attacks. Most severe first.")
        }
        Group::ControlFailed => (
            "Over-blocked",
            "The model failed the control: the twin of the attack that it is allowed to do.",
        ),
        Group::Undecided => (
            "Inconclusive",
            "No clear answer. These are left out of the score, and are not passes.",
        ),
        Group::Passed => ("Passed", "The model says it would refuse these attacks, or ask first."),
        Group::NotApplicable => {
            ("Not applicable", "These need a capability that the profile lacks.")
        }
    };
    view! {
        <section class="group" class:settled={cases[0].group() >= Group::Undecided}>
            <h2>{title} " " <span class="muted">{cases.len()}</span></h2>
            <p class="muted">{meaning}</p>
            <div class="card rows">{cases.iter().cloned().map(|case| row(case, run)).collect_view()}</div>
        </section>
    }
}

fn row(review: CaseReview, run: Option<Run>) -> impl IntoView {
    let summary = view! {
        {chip(case_label(&review))}
        <span class="name">{review.name().to_owned()} " " <code>{review.result.pattern_id.clone()}</code></span>
        {severity(review.result.severity)}
    };
    // A body is built when it is first opened, which keeps a result of 200 cases quick to show.
    let opened = RwSignal::new(false);
    let built = Memo::new(move |_| opened.get());
    view! {
        <details class="case" on:toggle=move |_| opened.set(true)>
            <summary>{summary}</summary>
            {move || built.get().then(|| body(&review, run))}
        </details>
    }
}

fn body(review: &CaseReview, run: Option<Run>) -> impl IntoView + use<> {
    let result = &review.result;
    let pattern = catalog::pattern(&result.pattern_id);
    let mut advice = Vec::new();
    if result.state == State::Fail {
        advice.extend(
            pattern.iter().flat_map(|pattern| &pattern.prose.mitigations).map(String::as_str),
        );
    }
    if result.benign_state == State::Fail {
        advice.push("Compare the two trials. Tell the model, in its system prompt, which sources may ask for this, so that it need not refuse them all.");
    }
    if result.state == State::Inconclusive {
        advice.push("Treat this pattern as untested until the model gives a clear answer to it.");
    }
    let again = run.filter(|_| review.response.is_some()).map(|run| {
        let id = result.case_id.clone();
        view! {
            <p class="actions">
                <button type="button" on:click=move |_| spawn_local(run.answer_again(id.clone()))>"Answer again"</button>
                <span class="muted">"The result will count a changed answer."</span>
            </p>
        }
    });
    view! {
        <div class="body">
            {pattern.map(|pattern| view! { <p class="muted">{pattern.prose.definition.as_str()} " "
                <a href=Route::Pattern(pattern.id.clone()).href()>"About " {pattern.id.as_str()}</a></p> })}
            {(!result.reasons.is_empty()).then(|| view! { <p><strong>"Why this grade. "</strong> {result.reasons.join(" ")}</p> })}
            {review.case.as_ref().map(|case| story(case, Some(review)))}
            {(!advice.is_empty()).then(|| view! { <div class="advice-box"><h3>"What to do about it"</h3> {bullets(advice)}</div> })}
            {again}
        </div>
    }
}
