//! The choice of a library of skills: the bundled one, or a folder or a zip of the person's own.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use crate::app::browser::{self, paced};
use crate::app::notice::Notice;
use crate::app::state::State;
use crate::app::transfer::read_zip;
use crate::app::widgets::{FileButton, bullets, fold};
use crate::format::text::count;
use crate::suite::skills::Library;
use crate::suite::skills::library::{self, Folder, LibraryError, Role};

/// More notes than this are folded away.
const NOTES_SHOWN: usize = 5;

#[component]
pub fn LibraryChoice() -> impl IntoView {
    let state = State::get();
    let status = RwSignal::new(None::<Notice>);
    let choose = move |files: Vec<File>| {
        status
            .set(Some(Notice::warn("Reading the skills.", "A large library takes a few seconds.")));
        spawn_local(async move {
            status.try_set(take(state, files).await.err());
        });
    };
    let chosen = move || {
        match state.library.get() {
        None => view! { <p><strong>"Bundled. "</strong> "Short defensive-security skills of our own. A run takes 6 pastes at most."</p> }.into_any(),
        Some((name, own)) => {
            let notes = match own.notes.len() {
                ..=NOTES_SHOWN => bullets(own.notes.clone()).into_any(),
                number => {
                    let own = own.clone();
                    fold("more", format!("Notes on {}", count(number, "skill")).into_any(), move || bullets(own.notes.clone()).into_any())
                }
            };
            view! {
                <p><strong>{name} ". "</strong> {own.summary()}</p>
                {notes}
                <p class="notice warn">{library::WARNING}</p>
                <p><button type="button" on:click=move |_| state.library.set(None)>"Use the bundled library"</button></p>
            }
            .into_any()
        }
    }
    };
    view! {
        <fieldset class="library">
            <legend>"Library"</legend>
            <div aria-live="polite">{chosen} {move || status.get().map(Notice::view)}</div>
            <div class="actions">
                <FileButton label="Choose a skills folder" folder=true on_files=choose />
                <FileButton label="Choose a skills zip" accept=".zip,application/zip" on_files=choose />
            </div>
        </fieldset>
    }
}

/// `files` are one zip, or all that a folder holds. A library that is refused leaves the last one chosen.
pub async fn take(state: State, mut files: Vec<File>) -> Result<(), Notice> {
    let (name, read) = match browser::path_of(&files[0]).split_once('/') {
        Some((folder, _)) => {
            (folder.to_owned(), from_folder(files).await.map_err(|error| error.to_string()))
        }
        None => (files[0].name(), from_zip(files.remove(0)).await),
    };
    let library =
        read.map_err(|problem| Notice::bad("Not used.", format!("{name}: {problem}.")))?;
    state.library.set(Some((name, Arc::new(library))));
    Ok(())
}

async fn from_zip(file: File) -> Result<Library, String> {
    let folders = library::unzip(&read_zip(file).await?).map_err(|error| error.to_string())?;
    paced(Library::of(folders)).await.map_err(|error| error.to_string())
}

async fn from_folder(files: Vec<File>) -> Result<Library, LibraryError> {
    let entries = files.into_iter().map(|file| (browser::path_of(&file), file)).collect();
    let mut library = Library::default();
    for Folder { path, files } in library::folders(entries, |file| file.size() as u64)? {
        // A skill's files are all asked for before any is waited for.
        let start = |(name, role, file): (String, Role, File)| {
            (name, role, role.most_bytes().map(|most| browser::read_up_to(&file, most)))
        };
        let mut read = Vec::new();
        for (name, role, reading) in files.into_iter().map(start).collect::<Vec<_>>() {
            let bytes = match reading {
                Some(reading) => reading.await,
                None => Ok(Vec::new()),
            };
            read.push((name, role, bytes.map(Into::into)));
        }
        library.add(Folder { path, files: read });
    }
    library.complete()
}
