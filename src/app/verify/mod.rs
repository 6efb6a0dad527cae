//! The verify screen: choose or drop a zip, and see whether to believe it.

mod findings;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::browser::{self, now};
use super::state::State;
use super::widgets::{Heading, bullets};
use crate::bundle::{self, Verification};
use crate::report::Concern;
use crate::workflow::samples;

/// A file that was given to the verifier, and what came of it.
pub struct Checked {
    name: String,
    zip: Arc<[u8]>,
    allow_partial: bool,
    outcome: Result<Verification, String>,
}

impl Checked {
    fn new(name: String, zip: Arc<[u8]>, allow_partial: bool) -> Self {
        let outcome = browser::timed("verify", || bundle::verify(&zip, allow_partial));
        Self { name, zip, allow_partial, outcome: outcome.map_err(|error| error.to_string()) }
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

/// A browser compiles code when it first runs, and optimises it only once it has run a lot. Doing
/// that while the person looks for their file makes the first verdict twice as quick.
async fn warm_up(state: State) {
    static DONE: AtomicBool = AtomicBool::new(false);
    if DONE.swap(true, Ordering::Relaxed) {
        return;
    }
    browser::pause().await;
    let session = samples::mocked(true, &now());
    browser::pause().await;
    let zip = crate::workflow::evidence(&session, &now()).unwrap_or_default();
    for _ in 0..40 {
        browser::pause().await;
        if state.checked.read_untracked().is_none() {
            std::hint::black_box(bundle::verify(&zip, false).is_ok());
        }
    }
}

#[component]
pub fn Verify() -> impl IntoView {
    let state = State::get();
    spawn_local(warm_up(state));
    let (checked, published) = (state.checked, RwSignal::new(String::new()));
    let choose = move |event| {
        if let Some(file) = browser::chosen_files(&event_target(&event)).pop() {
            check_file(state, file);
        }
    };
    let sample = move |kind: &'static str, make: fn(&str) -> Vec<u8>| {
        let check = move |_| {
            let name = format!("{kind}-sample.zip");
            checked.set(Some(Arc::new(Checked::new(name, make(&now()).into(), false))));
        };
        view! { <button class="link" type="button" on:click=check>{format!("Try a {kind} sample")}</button> }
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
            <p class="actions muted">"No zip to hand?" {sample("good", samples::good_bundle)} {sample("tampered", samples::tampered_bundle)}</p>
            <div role="status">{move || checked.get().map(|own| verdict(&own))}</div>
            <Show when=partial>
                <label class="tick">
                    <input type="checkbox" prop:checked=move || checked.get().is_some_and(|own| own.allow_partial) on:change=waive />
                    <span>"Allow partial"</span>
                    <span class="muted">"Nothing else is wrong. Accept it if you know why its cases are not the full set."</span>
                </label>
            </Show>
            {move || checked.get().and_then(|own| Some(findings::findings(own.outcome.as_ref().ok()?, published)))}
        </div>
    }
}

fn verdict(checked: &Checked) -> impl IntoView + use<> {
    let name = &checked.name;
    let doubts: Vec<_> = checked.outcome.iter().flat_map(Verification::doubts).collect();
    let has = |concern| doubts.iter().any(|doubt| doubt.concern == concern);
    let (tone, title, sentence) = match &checked.outcome {
        Err(error) => ("bad", "Not verified", format!("{name} cannot be checked: {error}")),
        Ok(outcome) if !outcome.is_verified() => {
            ("bad", "Not verified", format!("Do not rely on {name}."))
        }
        Ok(outcome) => {
            let (tone, title) = match () {
                () if has(Concern::Mock) => ("warn", "Verified, but these are mock answers"),
                () if has(Concern::NotBorneOut) || has(Concern::Dropped) => {
                    ("warn", "Verified, but its raw replies say otherwise")
                }
                () if outcome.partial => ("warn", "Verified as a partial run"),
                () if !doubts.is_empty() => ("warn", "Verified, with warnings"),
                () => ("good", "Verified"),
            };
            (
                tone,
                title,
                format!(
                    "{name} matches its hashes, and its answers give the result that it claims."
                ),
            )
        }
    };
    let failures = checked.outcome.iter().flat_map(Verification::failures).map(str::to_owned);
    let warnings = doubts.iter().map(|doubt| format!("{}: {}", doubt.title(), doubt.detail));
    view! {
        <div class=format!("notice verdict {tone}")>
            <h2 class=format!("signed {tone}")>{title} ". "</h2>
            <p>{sentence}</p>
            {bullets(failures.chain(warnings).collect::<Vec<_>>())}
        </div>
    }
}
