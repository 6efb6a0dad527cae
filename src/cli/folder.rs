//! A session kept in a folder.
//!
//! A change touches several files, so it is first written whole to a journal, in one rename. A
//! command that is killed leaves either no journal and no change, or a journal that the next
//! command reads as part of the session.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use zip::CompressionMethod;

use super::{Trouble, disk, pending};
use crate::format::checked::ItemId;
use crate::format::{self, Files, MAX_FILE_BYTES, MAX_LOG_BYTES, archive};
use crate::session::layout::{self, FOLDERS, TOP_FILES};
use crate::session::{self, Entry, Exchange, Session};

const LOCK: &str = ".lock";
const DRIVE_LOCK: &str = ".drive-lock";
const JOURNAL: &str = ".journal";
/// In the journal, which is a zip, this goes before the path of a file that is to be removed.
const REMOVED: &str = "removed/";

/// Reads a session's own files. Whatever else the folder holds is left alone.
pub fn load(folder: &Path) -> Result<Session, Trouble> {
    require_session(folder)?;
    // Without the lock's file, no command has changed this folder yet.
    let lock = File::open(folder.join(LOCK));
    if let Ok(lock) = &lock {
        lock.lock_shared().map_err(Trouble::at(folder))?;
    }
    let mut session = open(folder, read_files(folder)?)?;
    pending::play(folder, &mut session)?;
    Ok(session)
}

/// Loads a session, changes it and saves what changed. A second command waits its turn.
pub fn update<T>(
    folder: &Path,
    change: impl FnOnce(&mut Session) -> Result<T, Trouble>,
) -> Result<T, Trouble> {
    let _lock = lock(folder)?;
    let mut session = settle(folder)?;
    let before = session.files().clone();
    let result = change(&mut session)?;
    let (changes, journal) = (format::changes(&before, session.files()), folder.join(JOURNAL));
    let is_too_large = |(path, bytes): &&(&str, Option<&[u8]>)| {
        let limit = if *path == session::LOG { session.room() } else { read_limit(path) };
        bytes.is_some_and(|bytes| bytes.len() as u64 > limit)
    };
    if let Some((path, _)) = changes.iter().find(is_too_large) {
        return Err(Trouble::at(folder)(format!(
            "{path} would grow past its limit, so nothing was changed. Grade the session as it is, or start a new one."
        )));
    }
    if !changes.is_empty() {
        disk::write(&journal, &journal_of(&changes))?;
        apply(folder, changes)?;
        remove(&journal)?;
    }
    Ok(result)
}

/// Brings the session's files up to date, and makes the folder ready for [`append`].
pub fn checkpoint(folder: &Path) -> Result<Session, Trouble> {
    let _lock = lock(folder)?;
    let session = settle(folder)?;
    pending::start(folder, &session)?;
    Ok(session)
}

/// Saves exchanges that follow the last [`checkpoint`]. Returns false, and saves nothing, if
/// another command has changed the session since.
pub fn append(folder: &Path, exchanges: &[Exchange]) -> Result<bool, Trouble> {
    let _lock = lock(folder)?;
    pending::append(folder, exchanges)
}

/// Brings the session's files up to date after the last [`append`].
pub fn finish(folder: &Path) -> Result<Session, Trouble> {
    let _lock = lock(folder)?;
    settle(folder)
}

/// Like [`checkpoint`], for work on the one item that `pick` names. The session may lack the other
/// items' cases, prompts and answers, so it must be saved only by [`finish_one`].
pub fn checkpoint_one(
    folder: &Path,
    pick: impl FnOnce(&Session) -> Result<Entry, Trouble>,
) -> Result<(Session, Entry), Trouble> {
    let _lock = lock(folder)?;
    let mut session = match [JOURNAL, pending::FILE].iter().any(|name| folder.join(name).exists()) {
        true => settle(folder)?,
        false => open(folder, read(folder, list(folder, &[layout::REPLIES])?)?)?,
    };
    let entry = pick(&session)?;
    session.add_item_files(&entry, |paths| read(folder, paths))?;
    pending::start(folder, &session)?;
    Ok((session, entry))
}

/// Like [`finish`], given what [`checkpoint_one`] returned. It reads the whole folder only if
/// something else has changed the log, or a file that it would write.
pub fn finish_one(folder: &Path, mut session: Session, item: &ItemId) -> Result<(), Trouble> {
    let _lock = lock(folder)?;
    let (before, logged) = (session.files().clone(), session.log().driven().count());
    let is_unchanged = |path: &str| {
        let on_disk = disk::read_up_to(&folder.join(path), MAX_LOG_BYTES).ok();
        on_disk.as_deref() == before.get(path).map(|bytes| &**bytes)
    };
    if is_unchanged(session::LOG) && !folder.join(JOURNAL).exists() {
        pending::play(folder, &mut session)?;
        let changes = format::changes(&before, session.files());
        if session.log().driven().skip(logged).all(|request| request.item == *item)
            && changes.iter().all(|(path, _)| *path == session::LOG || is_unchanged(path))
        {
            apply(folder, changes)?;
            return remove(&folder.join(pending::FILE));
        }
    }
    settle(folder).map(drop)
}

/// Keeps other drivers away until it is dropped. Servers share it, since a client may start one twice.
pub fn claim(folder: &Path, is_shared: bool) -> Result<File, Trouble> {
    // This refuses a folder that is no session, before anything is written to it.
    drop(lock(folder)?);
    let claim = File::create(folder.join(DRIVE_LOCK)).map_err(Trouble::at(folder))?;
    let taken = if is_shared { claim.try_lock_shared() } else { claim.try_lock() };
    taken.map(|()| claim).map_err(|_| {
        Trouble::at(folder)("another command is driving it. Wait for that one, or stop it.")
    })
}

/// Keeps other commands waiting until it is dropped.
pub fn lock(folder: &Path) -> Result<File, Trouble> {
    let path = folder.join(LOCK);
    if !path.exists() {
        // A folder that will be refused is left untouched.
        load(folder)?;
    }
    let lock = File::create(&path).map_err(Trouble::at(&path))?;
    lock.lock().map_err(Trouble::at(&path))?;
    Ok(lock)
}

/// Writes out what a journal or pending exchanges add to the session's files. If this is killed, the
/// next command does it again to the same effect.
fn settle(folder: &Path) -> Result<Session, Trouble> {
    let on_disk = read_files(folder)?;
    let mut session = open(folder, on_disk.clone())?;
    pending::play(folder, &mut session)?;
    apply(folder, format::changes(&on_disk, session.files()))?;
    remove(&folder.join(JOURNAL))?;
    remove(&folder.join(pending::FILE))?;
    Ok(session)
}

/// Writes a new session. The folder must be new or empty.
pub fn create(folder: &Path, session: &Session) -> Result<(), Trouble> {
    let fill = |target: &Path| {
        fs::create_dir_all(target.join(session::RESPONSES)).map_err(Trouble::at(folder))?;
        apply(target, format::changes(&Files::new(), session.files()))
    };
    match fs::read_dir(folder).map(|mut entries| entries.next()) {
        Ok(Some(_)) => {
            Err(Trouble::at(folder)("the folder is not empty. Give --output a new folder."))
        }
        // It may be someone's working directory, so it is not replaced.
        Ok(None) => fill(folder),
        Err(_) => {
            let parent = disk::made_parent(folder).map_err(Trouble::at(folder))?;
            let staging = tempfile::tempdir_in(parent).map_err(Trouble::at(folder))?;
            let staged = staging.path().join("session");
            fill(&staged)?;
            fs::rename(staged, folder).map_err(Trouble::at(folder))
        }
    }
}

fn require_session(folder: &Path) -> Result<(), Trouble> {
    let problem = match () {
        () if folder.join(session::MANIFEST).is_file() => return Ok(()),
        () if folder.is_file() => {
            "it is a file, not a session's folder. If it is a saved session, unzip it first."
        }
        () => {
            "it has no manifest.json, so it is not a session. Check --session, or start one with `caap assess init`."
        }
    };
    Err(Trouble::at(folder)(problem))
}

fn read_files(folder: &Path) -> Result<Files, Trouble> {
    read(folder, list(folder, &FOLDERS)?)
}

/// The paths of the top files, and of all that these inner folders hold.
fn list(folder: &Path, inner: &[&str]) -> Result<Vec<String>, Trouble> {
    let mut names: Vec<_> = TOP_FILES.map(str::to_owned).into();
    for inner in inner.iter().filter(|inner| folder.join(inner).is_dir()) {
        let paths = disk::list(&folder.join(inner))?;
        let file_names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        names.extend(file_names.map(|name| format!("{inner}/{name}")));
    }
    Ok(names)
}

/// Passes over a path that has no file.
fn read(folder: &Path, names: Vec<String>) -> Result<Files, Trouble> {
    let read = |name: String| {
        let bytes = disk::read_within(&folder.join(&name), read_limit(&name))?;
        Ok((name, bytes.into()))
    };
    names.into_iter().filter(|name| folder.join(name).is_file()).map(read).collect()
}

/// The log and the report grow with the number of items.
fn read_limit(path: &str) -> u64 {
    if [session::LOG, session::REPORT].contains(&path) { MAX_LOG_BYTES } else { MAX_FILE_BYTES }
}

/// The session that `files` are, once any journal left beside them is played.
fn open(folder: &Path, mut files: Files) -> Result<Session, Trouble> {
    let path = folder.join(JOURNAL);
    if path.exists() {
        let zip = disk::read_up_to(&path, archive::MAX_ZIP_BYTES)?;
        for (name, bytes) in archive::read(&zip).map_err(Trouble::at(&path))?.files {
            match name.strip_prefix(REMOVED) {
                Some(name) => drop(files.remove(name)),
                None if layout::is_session_file(&name) => drop(files.insert(name, bytes)),
                None => {}
            }
        }
    }
    crate::suite::open(files).map_err(Trouble::at(folder))
}

/// It is not deflated, since a large log that packs well would be refused as a zip bomb.
fn journal_of(changes: &[(&str, Option<&[u8]>)]) -> Vec<u8> {
    let entry = |(path, bytes): &(&str, Option<&[u8]>)| match bytes {
        Some(_) => (*path).to_owned(),
        None => format!("{REMOVED}{path}"),
    };
    let names: Vec<_> = changes.iter().map(entry).collect();
    let contents = changes.iter().map(|(_, bytes)| bytes.unwrap_or_default());
    archive::write_as(names.iter().map(String::as_str).zip(contents), CompressionMethod::Stored)
}

/// The order serves readers that know no journal: the log names only files that are there, a
/// replaced answer is in the log before it is overwritten, and a folder with a manifest is whole.
fn apply(folder: &Path, mut changes: Vec<(&str, Option<&[u8]>)>) -> Result<(), Trouble> {
    changes.sort_by_key(|(path, _)| match *path {
        session::LOG => 1,
        path if path.starts_with(session::RESPONSES) => 2,
        session::MANIFEST => 3,
        _ => 0,
    });
    changes.into_iter().try_for_each(|(path, bytes)| match bytes {
        Some(bytes) => disk::write(&folder.join(path), bytes),
        None => remove(&folder.join(path)),
    })
}

fn remove(path: &Path) -> Result<(), Trouble> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Trouble::at(path)(error)),
        _ => Ok(()),
    }
}
