//! What outlives a screen.

use std::sync::Arc;

use leptos::prelude::*;

use super::browser;
use super::compare::Side;
use super::notice::Notice;
use super::patterns::{Filter, Overlay};
use super::route::Route;
use super::run::Run;
use super::setup::Given;
use super::storage::{self, Kept, StorageError};
use super::verify::Checked;
use crate::profile::{self, Selection};
use crate::session::{AssessmentKind, Session, SessionError};
use crate::suite::skills::Library;
use crate::workflow::Asker;

#[derive(Clone, Copy)]
pub struct State {
    pub route: RwSignal<Route>,
    /// The start screen's choices.
    pub model: RwSignal<String>,
    pub suite: RwSignal<AssessmentKind>,
    pub selection: RwSignal<Selection>,
    /// The person's own skills, under the name of their folder or zip.
    pub library: RwSignal<Option<(String, Arc<Library>)>>,
    /// Every assessment that this tab has opened. One that could not be saved is nowhere else.
    pub runs: RwSignal<Vec<Run>>,
    /// A problem with a file that belongs to no screen.
    pub alert: RwSignal<Option<Notice>>,
    pub setup: Given,
    /// The file last given to the verifier.
    pub checked: RwSignal<Option<Arc<Checked>>>,
    /// The earlier and the later result of a comparison.
    pub sides: [RwSignal<Option<Arc<Side>>>; 2],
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
            suite: RwSignal::default(),
            selection: RwSignal::new(Selection::of(&profile::bundled()[0])),
            library: RwSignal::default(),
            runs: RwSignal::default(),
            alert: RwSignal::default(),
            setup: Given::default(),
            checked: RwSignal::default(),
            sides: Default::default(),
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

    /// Saves a new session and shows it.
    pub async fn begin(self, session: Session) -> Result<(), SessionError> {
        let run = self.add(Kept::new(session)).await?;
        run.change(|_, _| ()).await;
        Route::Assessment(run.id()).go();
        Ok(())
    }

    /// A session of this tab's or of the storage's, as it was last saved.
    pub async fn find(self, id: &str) -> Result<Run, StorageError> {
        match self.loaded(id) {
            Some(run) => {
                run.refresh().await;
                Ok(run)
            }
            None => Ok(self.add(Kept::load(id).await?).await?),
        }
    }

    /// The assessment on the screen.
    pub fn open_run(self) -> Option<Run> {
        let Route::Assessment(id) = Route::current() else { return None };
        self.loaded(&id)
    }

    pub async fn delete(self, id: &str) -> Result<(), StorageError> {
        super::run::settled().await;
        let only_here =
            self.loaded(id).is_some_and(|run| run.kept.read_untracked().unsaved.is_some());
        storage::delete(id).await.or_else(|error| if only_here { Ok(()) } else { Err(error) })?;
        self.runs.write().retain(|run| run.id() != id);
        super::rescue::release(id);
        Ok(())
    }

    pub fn has_unsaved_work(self) -> bool {
        let mut runs = self.runs.get_untracked().into_iter();
        runs.any(|run| run.kept.read_untracked().unsaved.is_some())
    }

    fn loaded(self, id: &str) -> Option<Run> {
        self.runs.read_untracked().iter().copied().find(|run| run.id() == id)
    }

    /// Its signals belong to the app, not to the screen that opened it. Fails if a case cannot be
    /// read, since it could then not be asked.
    async fn add(self, kept: Kept) -> Result<Run, SessionError> {
        let asker = browser::paced(Asker::in_steps(&kept.session)).await?;
        // Another screen may have opened it meanwhile.
        Ok(self.loaded(&kept.id).unwrap_or_else(|| {
            let run = self.owner.get_value().with(|| Run::new(kept, asker, false));
            self.runs.write().push(run);
            run
        }))
    }
}
