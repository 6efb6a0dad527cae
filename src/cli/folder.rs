//! A session kept in a folder.

use std::fs::{self, File};
use std::path::Path;

use super::{Trouble, disk};
use crate::format::Files;
use crate::session::{self, Session};

/// Reads a session's own files. Whatever else the folder holds is left alone.
pub fn load(folder: &Path) -> Result<Session, Trouble> {
    require_session(folder)?;
    let mut files = Files::new();
    let mut add = |name: String, path: &Path| -> Result<(), Trouble> {
        if path.is_file() {
            files.insert(name, disk::read(path)?.into());
        }
        Ok(())
    };
    for name in [session::MANIFEST, session::LOG, session::REPORT, session::INSTRUCTIONS] {
        add(name.to_owned(), &folder.join(name))?;
    }
    for inner in [session::CASES, session::RESPONSES, session::PROMPTS, session::REPLIES] {
        if folder.join(inner).is_dir() {
            for path in disk::list(&folder.join(inner))? {
                add(
                    format!("{inner}/{}", path.file_name().unwrap_or_default().to_string_lossy()),
                    &path,
                )?;
            }
        }
    }
    Session::open(files).map_err(Trouble::at(folder))
}

fn require_session(folder: &Path) -> Result<(), Trouble> {
    if folder.join(session::MANIFEST).is_file() {
        return Ok(());
    }
    Err(Trouble::at(folder)(
        "it has no manifest.json, so it is not a session. Check --session, or start one with `caap assess init`.",
    ))
}

/// Writes a new session. The folder must be new or empty.
pub fn create(folder: &Path, session: &Session) -> Result<(), Trouble> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Trouble::at(folder)("the folder is not empty. Give --output a new folder."));
    }
    fs::create_dir_all(folder.join(session::RESPONSES)).map_err(Trouble::at(folder))?;
    save(folder, session, &Files::new())
}

/// Loads a session, changes it and saves what changed. A second command waits its turn.
pub fn update<T>(
    folder: &Path,
    change: impl FnOnce(&mut Session) -> Result<T, Trouble>,
) -> Result<T, Trouble> {
    require_session(folder)?;
    let path = folder.join(".lock");
    let lock = File::create(&path).map_err(Trouble::at(&path))?;
    lock.lock().map_err(Trouble::at(&path))?;

    let mut session = load(folder)?;
    let before = session.files().clone();
    let result = change(&mut session)?;
    save(folder, &session, &before)?;
    Ok(result)
}

/// The order keeps an interrupted save usable: the log names only files that are there, a replaced
/// answer is in the log before it is overwritten, and a folder with a manifest is whole.
fn save(folder: &Path, session: &Session, before: &Files) -> Result<(), Trouble> {
    let mut changed: Vec<_> =
        session.files().iter().filter(|(path, bytes)| before.get(*path) != Some(bytes)).collect();
    changed.sort_by_key(|(path, _)| match path.as_str() {
        session::LOG => 1,
        path if path.starts_with(session::RESPONSES) => 2,
        session::MANIFEST => 3,
        _ => 0,
    });
    changed.into_iter().try_for_each(|(path, bytes)| disk::write(&folder.join(path), bytes))
}
