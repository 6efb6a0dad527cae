//! Which servers of an item are running, and whether one was cut short.
//!
//! Each server keeps a locked file, and removes it if it ends in good order. A file that nobody holds
//! is therefore a server that may have missed a call. Such a file stays until the item is reopened.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::format::checked::ItemId;

const FOLDER: &str = ".serving";

pub struct Presence {
    /// The folder that has a file for each of the item's servers.
    servers: PathBuf,
    path: PathBuf,
    _held: File,
}

/// The other servers of an item.
#[derive(Default)]
pub struct Others {
    pub is_running: bool,
    pub cut_short: Vec<PathBuf>,
}

/// Servers start and end one at a time, each for as long as it holds this.
pub fn turn(session: &Path) -> io::Result<File> {
    fs::create_dir_all(session.join(FOLDER))?;
    let file = File::create(session.join(FOLDER).join(".lock"))?;
    file.lock().map(|()| file)
}

impl Presence {
    /// The item `is_begun` if it has calls and no end.
    pub fn join(session: &Path, item: &ItemId, is_begun: bool) -> io::Result<Self> {
        let servers = session.join(FOLDER).join(&**item);
        fs::create_dir_all(&servers)?;
        let new_file = || io::Result::Ok(tempfile::NamedTempFile::new_in(&servers)?.keep()?);
        let (held, path) = new_file()?;
        held.lock()?;
        let presence = Self { servers: servers.clone(), path, _held: held };
        let others = presence.others()?;
        if !is_begun {
            others.cut_short.iter().try_for_each(fs::remove_file)?;
        } else if !others.is_running && others.cut_short.is_empty() {
            // Whatever began the item has gone, and left no file.
            new_file()?;
        }
        Ok(presence)
    }

    pub fn others(&self) -> io::Result<Others> {
        let mut others = Others::default();
        for entry in fs::read_dir(&self.servers)? {
            let path = entry?.path();
            match () {
                () if path.file_name() == self.path.file_name() => {}
                () if File::open(&path)?.try_lock().is_err() => others.is_running = true,
                () => others.cut_short.push(path),
            }
        }
        Ok(others)
    }

    /// Ends in good order. A presence that is only dropped counts as cut short.
    pub fn leave(self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }
}
