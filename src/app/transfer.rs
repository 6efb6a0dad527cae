//! Files that are brought to the page: replies, saved sessions and session folders.

use leptos::prelude::*;
use web_sys::File;

use super::browser::{self, read_file};
use super::notice::Notice;
use super::state::State;
use crate::format::Files;
use crate::format::archive::{self, ArchiveError, MAX_UNPACKED_BYTES};
use crate::reply::MAX_REPLY_BYTES;
use crate::session::{Session, layout};
use crate::suite::left_out::ReplyFault;

pub async fn read_reply(file: File) -> Result<Vec<u8>, String> {
    if file.size() as u64 > MAX_REPLY_BYTES {
        return Err(ReplyFault::TooLarge.to_string());
    }
    read_file(file).await.map_err(|problem| format!("It was not read: {problem}."))
}

pub async fn read_zip(file: File) -> Result<Vec<u8>, String> {
    archive::check_size(file.size() as u64).map_err(|error| error.to_string())?;
    read_file(file).await
}

pub async fn open_zip(state: State, file: File) {
    let name = file.name();
    let session = read_zip(file).await;
    let session =
        session.and_then(|zip| Session::from_zip(&zip).map_err(|error| error.to_string()));
    open(state, &name, session).await;
}

/// `files` are all that a folder holds. Only the session's own are read.
pub async fn open_folder(state: State, files: Vec<File>) {
    let entries: Vec<_> = files.into_iter().map(|file| (browser::path_of(&file), file)).collect();
    let name = entries.first().and_then(|(path, _)| path.split('/').next()).map(str::to_owned);
    open(state, &name.unwrap_or_default(), read_folder(entries).await).await;
}

async fn read_folder(entries: Vec<(String, File)>) -> Result<Session, String> {
    let entries = layout::pick(entries).map_err(|error| error.to_string())?;
    if entries.iter().map(|(_, file)| file.size() as u64).sum::<u64>() > MAX_UNPACKED_BYTES {
        return Err(ArchiveError::TooLargeUnpacked.to_string());
    }
    let mut files = Files::new();
    for (path, file) in entries {
        let bytes = read_file(file).await.map_err(|problem| format!("{path}: {problem}"))?;
        files.insert(path, bytes.into());
    }
    Session::open(files).map_err(|error| error.to_string())
}

/// It becomes a saved session of its own, so that it overwrites nothing.
pub async fn open(state: State, name: &str, session: Result<Session, String>) {
    let opened = match session {
        Ok(session) => state.begin(named(session, name)).await.map_err(|error| error.to_string()),
        Err(problem) => Err(problem),
    };
    if let Err(problem) = opened {
        state.alert.set(Some(Notice::bad("Not opened.", format!("{name}: {problem}."))));
    }
}

/// A session from a command names no model, but its answers may.
fn named(mut session: Session, title: &str) -> Session {
    if session.details().model.is_empty() {
        let model = session.responder();
        session.edit_details(|details| match model {
            Some(model) => details.model = model,
            None => details.title = title.to_owned(),
        });
    }
    session
}
