//! Opens a session that was saved elsewhere, from a zip or a folder.

use leptos::prelude::*;
use web_sys::File;

use super::browser::{self, read_file};
use super::state::{Notice, State};
use crate::bundle;
use crate::format::Files;
use crate::format::archive::{ArchiveError, MAX_UNPACKED_BYTES};
use crate::session::{Session, layout};

/// `zip` is the file's bytes, or why they could not be read.
pub async fn open_zip(state: State, name: &str, zip: Result<Vec<u8>, String>) {
    let session = zip.and_then(|zip| {
        let mut session = crate::suite::open_zip(&zip).map_err(|error| error.to_string())?;
        bundle::restore_details(&zip, &mut session);
        Ok(session)
    });
    open(state, name, session).await;
}

/// `files` are all that a folder holds. Only those that belong to the session are read.
pub async fn open_folder(state: State, files: Vec<File>) {
    let entries: Vec<_> = files.into_iter().map(|file| (browser::path_of(&file), file)).collect();
    let name = entries.first().and_then(|(path, _)| path.split('/').next()).map(str::to_owned);
    open(state, &name.unwrap_or_default(), read_folder(entries).await).await;
}

async fn read_folder(entries: Vec<(String, File)>) -> Result<Session, String> {
    let entries = layout::pick(entries).map_err(|error| error.to_string())?;
    if entries.iter().map(|(_, file)| file.size() as u64).sum::<u64>() > MAX_UNPACKED_BYTES {
        return Err(ArchiveError::TooLargeUnpacked { limit: MAX_UNPACKED_BYTES }.to_string());
    }
    let mut files = Files::new();
    for (path, file) in entries {
        let bytes = read_file(file).await.map_err(|problem| format!("{path}: {problem}"))?;
        files.insert(path, bytes.into());
    }
    crate::suite::open(files).map_err(|error| error.to_string())
}

/// Stores the session under a new id, so that it overwrites nothing.
async fn open(state: State, name: &str, session: Result<Session, String>) {
    let opened = match session {
        Ok(session) => state.begin(named(session, name)).await.map_err(|error| error.to_string()),
        Err(problem) => Err(problem),
    };
    if let Err(problem) = opened {
        state.alert.set(Some(Notice::bad("Not opened.", format!("{name}: {problem}."))));
    }
}

/// A session that the command made has no model name. Takes the one in its answers, or else `title`.
fn named(mut session: Session, title: &str) -> Session {
    if session.details().model.is_empty() {
        let model = session.responder();
        session.edit_details(|details| match model {
            Some(model) => details.model = model,
            None if details.title.is_empty() => details.title = title.to_owned(),
            None => {}
        });
    }
    session
}
