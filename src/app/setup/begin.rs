//! The derived profile, and the button that starts an assessment with it.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Screen, paragraph, span, tick};
use crate::app::browser::{self, now};
use crate::app::route::Route;
use crate::app::state::State;
use crate::catalog;
use crate::format::text::count;
use crate::profile::{Profile, Selection};
use crate::session::AssessmentKind;
use crate::setup::Scan;
use crate::workflow;

/// In the list of changes, the choice to put names in the evidence.
pub const NAMES: &str = "names";

fn profile(screen: Screen, scan: &Scan) -> Profile {
    let changed = screen.given.changed.read();
    let derived = scan.profile(changed.iter().any(|own| own == NAMES));
    let capabilities = changed.iter().filter(|own| *own != NAMES);
    capabilities.fold(derived, |profile, id| profile.with(id, !profile.has(id)))
}

pub fn card(screen: Screen) -> AnyView {
    let (state, changed) = (State::get(), screen.given.changed);
    let selection =
        Memo::new(move |_| Selection::of(&screen.with_scan(|scan| profile(screen, scan))));
    let needs = Memo::new(move |_| screen.with_scan(|scan| scan.needs()));
    let capability = |index: usize| {
        let id = needs.read_untracked()[index].id;
        let mut all = catalog::taxonomy().capabilities.iter();
        let name = all.find(|own| own.id == id).map_or(id, |own| &own.name);
        let reason = move || {
            span(
                "muted",
                needs.read()[index]
                    .reason
                    .as_deref()
                    .unwrap_or("Nothing in the setup calls for it"),
            )
        };
        let is_ticked = Box::new(move || selection.read().profile.has(id));
        tick(changed, id.to_owned(), is_ticked, vec![span("", name), reason.into_any()].into_any())
    };
    let capabilities: Vec<_> = (0..needs.read_untracked().len()).map(capability).collect();
    let names = tick(
        changed,
        NAMES.to_owned(),
        Box::new(move || changed.read().iter().any(|own| own == NAMES)),
        vec![
            span("", "Name servers and folders in the evidence"),
            span("muted", "Otherwise it holds only the kinds of path. Prompts hold neither."),
        ]
        .into_any(),
    );
    let starting = StoredValue::new(false);
    let start = move |_| {
        let started = workflow::start(AssessmentKind::SelfReport, &selection.read(), 0, &now());
        // A second press must not start a second session while the first is being saved.
        if let Some(mut session) = started.ok().filter(|_| !starting.get_value()) {
            starting.set_value(true);
            session.edit_details(|details| details.model = state.model.get().trim().to_owned());
            spawn_local(async move { state.begin(session).await.expect("its cases are ours") });
        }
    };
    let save = move |_| {
        browser::download(
            "my-setup.json",
            "application/json",
            &crate::format::json::pretty(&selection.read().profile),
        );
    };
    let cases = move || selection.read().patterns().len();
    let cost = move || match cases() {
        0 => paragraph("error signed bad", "No case applies to these capabilities. Tick another."),
        number => paragraph(
            "",
            &format!(
                "{} fit it. The result will show which failures lie on its paths.",
                count(number, "case")
            ),
        ),
    };
    view! {
        <section class="card evidence">
            <h2>"Assess this setup"</h2>
            {cost}
            <label class="field">
                <span>"Model name"</span>
                <input type="text" bind:value=state.model placeholder="Now, or at the end" autocomplete="off" />
            </label>
            <button class="primary wide" type="button" disabled=move || cases() == 0 on:click=start>"Start assessment"</button>
            <fieldset><legend>"Its profile"</legend> {capabilities}</fieldset>
            <fieldset><legend>"Privacy"</legend> {names}</fieldset>
            <p class="actions">
                <a href=Route::Start.href() on:click=move |_| state.selection.set(selection.get())>"Blind trials, quick run and more"</a>
                <button class="link" type="button" on:click=save>"Save this profile"</button>
            </p>
        </section>
    }
    .into_any()
}
