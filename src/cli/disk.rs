//! Reads files within a size limit, and writes them atomically.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::Trouble;
use crate::format::{MAX_FILE_BYTES, MEGABYTE};

/// Reads no more than one byte past `limit`, so that the core can refuse what is too large.
pub fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, Trouble> {
    let read = |file: File| {
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
        file.take(limit + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    File::open(path).and_then(read).map_err(unreadable(path))
}

pub fn read(path: &Path) -> Result<Vec<u8>, Trouble> {
    read_within(path, MAX_FILE_BYTES)
}

pub fn read_within(path: &Path, limit: u64) -> Result<Vec<u8>, Trouble> {
    let bytes = read_up_to(path, limit)?;
    if bytes.len() as u64 > limit {
        return Err(Trouble::at(path)(format!("it is over the limit of {} MB", limit / MEGABYTE)));
    }
    Ok(bytes)
}

/// What a folder holds, in order of name, without hidden files.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>, Trouble> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(unreadable(folder))? {
        let entry = entry.map_err(unreadable(folder))?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            paths.push(entry.path());
        }
    }
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(paths)
}

/// Every file under `folder` that has one of these endings.
pub fn files_under(folder: &Path, endings: &[&str]) -> Result<Vec<PathBuf>, Trouble> {
    if folder.is_file() {
        return Err(Trouble::at(folder)("it is a file. Give the folder that holds it."));
    }
    let mut files = Vec::new();
    for path in list(folder)? {
        let ending = path.extension().unwrap_or_default();
        if path.is_dir() && !path.is_symlink() {
            files.extend(files_under(&path, endings)?);
        } else if endings.iter().any(|wanted| ending.eq_ignore_ascii_case(wanted)) {
            files.push(path);
        }
    }
    Ok(files)
}

pub fn unreadable(path: &Path) -> impl Fn(io::Error) -> Trouble {
    move |error| Trouble::at(path)(format!("it cannot be read: {error}. Check the path."))
}

/// Writes beside the file and renames, so that an interrupted write leaves the old contents.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Trouble> {
    replace(path, bytes)
        .map_err(|error| Trouble::at(path)(format!("it cannot be written: {error}")))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming would put a plain file in the place of a link, a pipe or a device like /dev/stdout.
    if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    let folder = made_parent(path)?;
    // A temporary file is private by default, so this one is created with the usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// The folder that `path` is in, made if need be.
pub fn made_parent(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    Ok(folder)
}
