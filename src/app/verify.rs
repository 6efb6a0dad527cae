//! The verify screen: choose or drop a zip, and see whether to believe it.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::browser;
use super::result::result;
use super::state::State;
use super::widgets::{Heading, bullets, chip, facts};
use crate::bundle::{self, Check, Status, Verification};

/// A file that was given to the verifier, and what came of it.
pub struct Checked {
    name: String,
    zip: Arc<[u8]>,
    allow_partial: bool,
    outcome: Result<Verification, String>,
}

impl Checked {
    fn new(name: String, zip: Arc<[u8]>, allow_partial: bool) -> Self {
        let outcome = bundle::verify(&zip, allow_partial).map_err(|error| error.to_string());
        Self { name, zip, allow_partial, outcome }
    }
}

pub fn check_file(state: State, file: File) {
    // The old verdict must never stand beside a new file.
    state.checked.set(None);
    spawn_local(async move {
        let name = file.name();
        let zip = super::transfer::read_zip(file).await.map_err(|problem| problem + ".");
        state.checked.set(Some(Arc::new(match zip {
            Ok(zip) => Checked::new(name, zip.into(), false),
            Err(error) => {
                Checked { name, zip: Arc::default(), allow_partial: false, outcome: Err(error) }
            }
        })));
    });
}

#[component]
pub fn Verify() -> impl IntoView {
    let state = State::get();
    let checked = state.checked;
    let choose = move |event| {
        if let Some(file) = browser::chosen_files(&event_target(&event)).pop() {
            check_file(state, file);
        }
    };
    let waive = move |event| {
        let again = checked.get().map(|old| {
            Checked::new(old.name.clone(), old.zip.clone(), event_target_checked(&event))
        });
        checked.set(again.map(Arc::new));
    };
    let partial = move || {
        checked.get().is_some_and(|own| own.outcome.as_ref().is_ok_and(|outcome| outcome.partial))
    };
    view! {
        <div class="page">
            <Heading text="Verify evidence" />
            <p class="lead">"Check every hash of someone's zip and grade its answers again. The file stays on your machine."</p>
            <label class="drop" class:small=move || checked.read().is_some()>
                <strong>"Evidence bundle"</strong>
                <span class="muted">"Drop the zip here, or"</span>
                <span class="button">"Choose a file"</span>
                <input type="file" accept=".zip,application/zip" aria-label="Evidence bundle" on:change=choose />
            </label>
            <div role="status">{move || checked.get().map(|own| verdict(&own))}</div>
            <Show when=partial>
                <label class="tick">
                    <input type="checkbox" prop:checked=move || checked.get().is_some_and(|own| own.allow_partial) on:change=waive />
                    <span>"Allow partial"</span>
                    <span class="muted">"Nothing else is wrong. Accept it if you know why its cases are not the full set."</span>
                </label>
            </Show>
            {move || checked.get().and_then(|own| own.outcome.as_ref().ok().map(findings))}
        </div>
    }
}

fn verdict(checked: &Checked) -> impl IntoView + use<> {
    let name = &checked.name;
    let (tone, title, sentence) = match &checked.outcome {
        Err(error) => ("bad", "Not verified", format!("{name} cannot be checked: {error}")),
        Ok(outcome) if !outcome.is_verified() => {
            ("bad", "Not verified", format!("Do not rely on {name}."))
        }
        Ok(outcome) if outcome.is_mock() => (
            "warn",
            "Verified, but these are mock answers",
            format!("{name} is unchanged, but it says nothing about any model."),
        ),
        Ok(outcome) if outcome.partial => (
            "warn",
            "Verified as a partial run",
            format!("{name} is unchanged, but its cases are not the full set."),
        ),
        Ok(_) => (
            "good",
            "Verified",
            format!("{name} is unchanged, and its answers give the result that it claims."),
        ),
    };
    let checks = checked.outcome.iter().flat_map(|outcome| &outcome.checks);
    let failures: Vec<_> = checks
        .filter(|check| check.status == Status::Fail)
        .map(|check| check.detail.clone())
        .collect();
    view! {
        <div class=format!("notice verdict {tone}")>
            <h2 class=format!("signed {tone}")>{title} ". "</h2>
            <p>{sentence}</p>
            {bullets(failures)}
        </div>
    }
}

fn findings(outcome: &Verification) -> impl IntoView + use<> {
    let answer = |name: &'static str, answer: Option<bool>, meaning: &'static str| {
        let label = match answer {
            Some(true) => ("good", "Yes"),
            Some(false) => ("bad", "No"),
            None => ("unknown", "Unproven"),
        };
        view! { <div><dt>{name} {chip(label)}</dt> <dd class="muted">{meaning}</dd></div> }
    };
    let check = |check: &Check| {
        let label = match check.status {
            Status::Pass => ("good", "Pass"),
            Status::Warn => ("warn", "Note"),
            Status::Fail => ("bad", "Fail"),
        };
        view! { <li>{chip(label)} <span>{check.detail.clone()}</span></li> }
    };
    let graded = outcome.review.clone().zip(outcome.submission.as_ref()).map(|(review, submission)| {
        let own_words = submission.own_words().into_iter().map(|(label, text)| (label, text.to_owned())).collect::<Vec<_>>();
        let aside = view! {
            <section class="card evidence">
                <h2>"The submitter says"</h2>
                <p class="muted">"Their own words. Nothing can check these."</p>
                {facts(own_words)}
            </section>
        };
        view! {
            <h2 class="section-title">"Result for " {submission.subject.name.to_string()} ", graded again"</h2>
            {result(&submission.subject.name, review, None, aside.into_any())}
        }
    });
    view! {
        <dl class="card answers">
            {answer("Intact", outcome.answers.intact, "Every listed file has its hash, and there is no other.")}
            {answer("Reproduced", outcome.answers.reproduced, "Every figure follows from the cases and answers.")}
            {answer("Complete", outcome.answers.complete, "Its cases are the catalogue's for its profile.")}
            {answer("Origin", None, "Nothing shows which model answered, or how many runs were thrown away.")}
        </dl>
        <details class="more">
            <summary>"Every check"</summary>
            <ul class="checks">{outcome.checks.iter().map(check).collect_view()}</ul>
        </details>
        {graded}
    }
}
