//! What outlives a screen. It is kept in memory, so it lasts as long as the tab.

use std::sync::Arc;

use leptos::prelude::*;

use super::patterns::{Filter, Overlay};
use super::route::Route;
use super::run::Run;
use super::verify::Checked;
use crate::profile::{self, Selection};
use crate::session::Session;

#[derive(Clone, Copy)]
pub struct State {
    pub route: RwSignal<Route>,
    /// The start screen's choices.
    pub model: RwSignal<String>,
    pub selection: RwSignal<Selection>,
    /// Every assessment started in this tab, so that starting another loses none.
    pub runs: RwSignal<Vec<Run>>,
    pub open: RwSignal<Option<Run>>,
    /// The file last given to the verifier.
    pub checked: RwSignal<Option<Arc<Checked>>>,
    pub filter: RwSignal<Filter>,
    /// The result last shown, and whether the matrix is coloured by it.
    pub overlay: RwSignal<Option<Arc<Overlay>>>,
    pub coloured: RwSignal<bool>,
    owner: StoredValue<Owner>,
}

impl State {
    pub fn provide() -> Self {
        let state = Self {
            route: RwSignal::new(Route::current()),
            model: RwSignal::default(),
            selection: RwSignal::new(Selection::of(&profile::bundled()[0])),
            runs: RwSignal::default(),
            open: RwSignal::default(),
            checked: RwSignal::default(),
            filter: RwSignal::default(),
            overlay: RwSignal::default(),
            coloured: RwSignal::new(false),
            owner: StoredValue::new(Owner::current().expect("the app is mounted")),
        };
        provide_context(state);
        state
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Opens a new session. Its signals belong to the app, not to the screen that started it.
    pub fn begin(self, session: Session, model: String) {
        let run = self.owner.get_value().with(|| Run::new(session, model));
        self.runs.write().push(run);
        self.resume(run);
    }

    pub fn resume(self, run: Run) {
        self.open.set(Some(run));
        Route::Assessment.go();
    }

    pub fn has_unsaved_work(self) -> bool {
        self.runs.read_untracked().iter().any(|run| run.unsaved.get_untracked())
    }
}
