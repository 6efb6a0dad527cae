//! Sends files that are dropped on the page to where they belong.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::browser;
use super::notice::Notice;
use super::route::Route;
use super::state::State;
use super::transfer::{open, read_zip};
use super::verify::check_file;
use crate::format::archive;
use crate::session::{AssessmentKind, Session};

/// No dropped file replaces the page.
pub fn accept(state: State) {
    window_event_listener(ev::dragover, move |event| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, move |event| {
        let files = browser::listed(event.data_transfer().and_then(|data| data.files()));
        if !files.is_empty() {
            event.prevent_default();
            spawn_local(take_dropped(state, files));
        }
    });
}

async fn take_dropped(state: State, mut files: Vec<File>) {
    state.alert.set(None);
    let is_zip = files[0].name().to_lowercase().ends_with(".zip");
    match (state.route.get_untracked(), state.open_run()) {
        (Route::Verify, _) => check_file(state, files.remove(0)),
        (Route::Compare, _) => super::compare::take_dropped(state, files).await,
        _ if is_zip => take_zip(state, files.remove(0)).await,
        (Route::Setup, _) => super::setup::add_files(state.setup, files),
        (_, Some(run)) => run.import_files(files).await,
        (_, None) => state.alert.set(Some(Notice::bad(
            "Not opened.",
            "To import a reply, resume its assessment first. For an agent's config, go to Setup. For a session's folder, use Open a folder on the start screen.",
        ))),
    }
}

/// A zip is a library of skills, a saved session or evidence.
async fn take_zip(state: State, file: File) {
    let (name, zip) = (file.name(), read_zip(file.clone()).await.unwrap_or_default());
    if archive::names(&zip).iter().any(|path| path.to_lowercase().ends_with("skill.md")) {
        state.suite.set(AssessmentKind::Skills);
        Route::Start.go();
        state.alert.set(super::start::library::take(state, vec![file]).await.err());
    } else if crate::bundle::is_session_only(&zip) {
        open(state, &name, Session::from_zip(&zip).map_err(|error| error.to_string())).await;
    } else {
        Route::Verify.go();
        check_file(state, file);
    }
}
