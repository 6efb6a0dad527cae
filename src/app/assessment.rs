//! An open assessment: its work and then its result, and how it stands with the storage.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::notice::Notice;
use super::result::AssessmentResult;
use super::route::Route;
use super::run::Run;
use super::state::State;
use super::storage::{self, StorageError};
use super::widgets::Heading;
use super::work::Work;
use crate::format::text::count;

#[component]
pub fn Assessment(id: String) -> impl IntoView {
    let state = State::get();
    let found = RwSignal::new(None::<Result<Run, StorageError>>);
    spawn_local(async move {
        if id.is_empty() {
            let latest = storage::list().await.unwrap_or_default().into_iter().next();
            latest.map_or(Route::Start, |(id, _)| Route::Assessment(id)).redirect();
        } else {
            found.try_set(Some(state.find(&id).await));
        }
    });
    move || {
        found.get().map(|found| match found {
            Ok(run) => {
                let shows_result = Memo::new(move |_| run.shows_result());
                let screen = move || {
                    super::browser::release_focus();
                    match shows_result.get() {
                        true => view! { <AssessmentResult run /> }.into_any(),
                        false => view! { <Work run /> }.into_any(),
                    }
                };
                screen.into_any()
            }
            Err(error) => view! {
                <div class="page">
                    <Heading text="This assessment cannot be opened" />
                    <p>{format!("{error}. ")} <a href=Route::Start.href()>"Go to the start"</a> "."</p>
                </div>
            }
            .into_any(),
        })
    }
}

/// Says so when the work is not where the person would think.
#[component]
pub fn StorageWarning(run: Run) -> impl IntoView {
    let standing = Memo::new(move |_| run.kept.with(|kept| (kept.unsaved.clone(), kept.forked)));
    move || {
        match standing.get() {
        (Some(error), _) => view! {
            <div class="notice warn" role="alert">
                <p><strong class="signed warn">"Not saved. "</strong>
                    {format!("{error}. You can go on, but your work lasts only as long as this tab.")}</p>
                <p><button type="button" on:click=move |_| spawn_local(run.save_as_file())>"Download your work"</button></p>
            </div>
        }
        .into_any(),
        (None, true) => Notice::warn(
            "Saved as a copy.",
            "Another tab changed this assessment while this one could not save. The start screen lists both.",
        )
        .view(),
        (None, false) => ().into_any(),
    }
    }
}

/// What can be done to the session as a whole.
#[component]
pub fn SessionActions(run: Run) -> impl IntoView {
    let undoable = Memo::new(move |_| {
        run.kept.read().session.log().undoable().map(|reply| reply.new_answers().count())
    });
    view! {
        <Show when=move || undoable.get().is_some()>
            <button type="button" on:click=move |_| spawn_local(run.undo())>
                {move || format!("Undo last import ({})", count(undoable.get().unwrap_or(0), "answer"))}
            </button>
        </Show>
        <button type="button" on:click=move |_| spawn_local(run.save_as_file())>"Save session as a file"</button>
    }
}
