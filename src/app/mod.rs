//! The web page. Components show the core's values and forward events; they compute no result.
//!
//! Users' and models' text is only ever put into text nodes.

mod assessment;
mod blocks;
mod browser;
mod compare;
mod drops;
mod evidence;
mod exchange;
mod notice;
mod patterns;
mod rescue;
mod result;
mod route;
mod run;
mod scroll;
mod setup;
mod start;
mod state;
mod storage;
mod story;
mod transfer;
mod trial;
mod verify;
mod widgets;
mod work;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::catalog;
use assessment::Assessment;
use compare::Compare;
use notice::Notice;
use patterns::{PatternPage, Patterns};
use result::Example;
use route::Route;
use setup::SetupScreen;
use start::Start;
use state::State;
use verify::Verify;

/// Shows the page in the document's body.
pub fn run_page() {
    rescue::install();
    mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    let state = State::provide();
    let route = state.route;
    window_event_listener(ev::hashchange, move |_| {
        scroll::arrive();
        state.alert.set(None);
        browser::release_focus();
        route.set(Route::current());
    });
    window_event_listener(ev::focus, move |_| {
        if let Some(run) = state.open_run() {
            spawn_local(run.refresh());
        }
    });
    window_event_listener(ev::beforeunload, move |event| {
        if state.has_unsaved_work() {
            event.prevent_default();
        }
    });
    drops::accept(state);
    scroll::remember();

    let is_hosted = window().location().protocol().is_ok_and(|own| own.starts_with("http"));
    let screen = Memo::new(move |_| route.get());
    let link = move |target: Route, label: &'static str| {
        let href = target.href();
        let current = move || (route.read().section() == target).then_some("page");
        view! { <a href=href aria-current=current>{label}</a> }
    };
    view! {
        <header class="site">
            <a class="brand" href=Route::Start.href()>"CAAP Workbench"</a>
            <nav aria-label="Main">
                {link(Route::Start, "Assess")}
                {link(Route::Setup, "Setup")}
                {link(Route::Verify, "Verify")}
                {link(Route::Compare, "Compare")}
                {link(Route::Patterns, "Patterns")}
            </nav>
        </header>
        <main>
            {move || state.alert.get().map(|notice| view! { <div class="page above" role="alert">{Notice::view(notice)}</div> })}
            {move || match screen.get() {
                Route::Start => view! { <Start /> }.into_any(),
                Route::Assessment(id) => view! { <Assessment id /> }.into_any(),
                Route::Example => view! { <Example /> }.into_any(),
                Route::Setup => view! { <SetupScreen /> }.into_any(),
                Route::Verify => view! { <Verify /> }.into_any(),
                Route::Compare => view! { <Compare /> }.into_any(),
                Route::Patterns => view! { <Patterns /> }.into_any(),
                Route::Pattern(id) => view! { <PatternPage id /> }.into_any(),
                Route::Unknown => view! { <NotFound /> }.into_any(),
            }}
        </main>
        <footer class="site">
            <p>{format!("CAAP Workbench {}, taxonomy {}. ", env!("CARGO_PKG_VERSION"), catalog::taxonomy().version)}
                "This page runs in your browser and sends nothing anywhere."</p>
            {is_hosted.then(|| view! {
                <p><a href="caap-workbench.html" download>"Download it as one file"</a> " to use it offline, and "
                    <a href="caap-workbench.html.sha256" download>"its SHA-256"</a> "."</p>
            })}
            <p>{catalog::CREDIT}</p>
        </footer>
    }
}

#[component]
fn NotFound() -> impl IntoView {
    view! {
        <div class="page narrow">
            <widgets::Heading text="There is no such page" />
            <p>"Check the address, or " <a href=Route::Start.href()>"go to the start"</a> "."</p>
        </div>
    }
}
