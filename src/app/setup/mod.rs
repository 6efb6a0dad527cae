//! The setup screen: an agent's config in; what it exposes, and the assessment that fits, out.

mod begin;
mod diagram;
mod files;
mod lists;
mod summary;

use std::sync::Arc;

use leptos::prelude::*;

use super::state::State;
use super::widgets::Heading;
use crate::setup::{Scan, Setup, Source};
pub use files::add_files;

/// What the person gave and chose. It is only ever in this tab's memory.
#[derive(Clone, Copy, Default)]
pub struct Given {
    sources: RwSignal<Vec<Source>>,
    /// The servers that are not as their config has them.
    switched: RwSignal<Vec<String>>,
    /// The capabilities that the person ticked or unticked, the latest last.
    chosen: RwSignal<Vec<(&'static str, bool)>>,
    with_names: RwSignal<bool>,
}

#[derive(Clone, Copy)]
struct Screen {
    given: Given,
    setup: Memo<Arc<Setup>>,
}

impl Screen {
    fn with_scan<T>(self, read: impl FnOnce(&Scan) -> T) -> T {
        read(&self.setup.get().scan(&self.given.switched.read()))
    }

    /// A part of the screen that is drawn again when the files or the switches change.
    fn live(self, draw: fn(Self, &Scan) -> AnyView) -> AnyView {
        (move || self.with_scan(|scan| draw(self, scan))).into_any()
    }
}

#[component]
pub fn SetupScreen() -> impl IntoView {
    let given = State::get().setup;
    let setup = Memo::new(move |_| Arc::new(Setup::of(&given.sources.read(), None)));
    let screen = Screen { given, setup };
    let has_files = Memo::new(move |_| given.sources.read().iter().any(|own| own.contents.is_ok()));
    let result = move || match has_files.get() {
        false => files::places(),
        true => view! {
            {screen.live(summary::summary)}
            {diagram::section(screen)}
            <div class="result-columns">
                <div>{screen.live(lists::findings)}</div>
                <aside>{begin::card(screen)}</aside>
                <div>{screen.live(lists::servers)}</div>
            </div>
        }
        .into_any(),
    };
    view! {
        <div class="page setup">
            <Heading text="See what your agent's setup exposes" />
            <p class="lead">"Give it the MCP config, and get the attack paths and the assessment that fits. \
                Nothing is launched or contacted, and secrets are dropped as each file is read."</p>
            {files::inputs(given)}
            {result}
        </div>
    }
}
