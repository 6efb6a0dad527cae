//! Zips, read in memory and within limits.

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Write};

use zip::read::ZipFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::text::excerpt;
use super::{Files, MAX_FILE_BYTES, MAX_LOG_BYTES, MEGABYTE};

// A bundle of all 200 cases is under 1 MB, in about 450 entries. These hold one of 20,000 items.
pub const MAX_ZIP_BYTES: u64 = 250 * MEGABYTE;
const MAX_ENTRIES: usize = 250_000;
/// What any zip may unpack to, however small it is.
pub const MAX_UNPACKED_BYTES: u64 = 200 * MEGABYTE;
/// How many times its size a larger zip may unpack to. Evidence stays under it, and a bomb does not.
const MAX_GROWTH: u64 = 5;

/// What is wrong with an entry whose name is used twice.
pub const REPEATED: &str = "is in the zip more than once, so readers disagree on its contents";

const DAMAGED: &str = "is damaged: its bytes do not match the zip's own checksum";

/// Why a zip cannot be read at all.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ArchiveError {
    #[error("it is not a zip file, or it was cut short. Ask for the zip as it was downloaded")]
    NotZip,
    #[error("it is over the limit of {} MB", MAX_ZIP_BYTES / MEGABYTE)]
    TooLarge,
    #[error("it unpacks to over the limit of {} MB", limit / MEGABYTE)]
    TooLargeUnpacked { limit: u64 },
    #[error("one of its files is over the limit of {} MB", limit / MEGABYTE)]
    FileTooLarge { limit: u64 },
    #[error(
        "it unpacks to over the limit of {} MB, as a zip bomb does. Its largest entry is {largest}",
        limit / MEGABYTE
    )]
    Bomb { limit: u64, largest: String },
    #[error("it has over the limit of {MAX_ENTRIES} entries")]
    TooManyEntries,
    #[error(
        "it is locked with a password. Unpack it with the password, and zip its files again without one"
    )]
    Encrypted,
}

/// The contents of a zip.
#[derive(Debug, Default)]
pub struct Archive {
    pub files: Files,
    /// Entries that were not read, each with what is wrong with it.
    pub refused: Vec<(String, &'static str)>,
}

/// What a zip of some size may unpack to.
#[derive(Clone, Copy)]
struct Limits {
    total: u64,
    file: u64,
}

impl Limits {
    fn of(zip: &[u8]) -> Self {
        let size = zip.len() as u64;
        Self {
            total: MAX_UNPACKED_BYTES.max(size * MAX_GROWTH),
            file: size.clamp(MAX_FILE_BYTES, MAX_LOG_BYTES),
        }
    }
}

/// Deflates `entries` in the order given. The same entries always give the same bytes.
pub fn write<'a>(entries: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    write_as(entries, CompressionMethod::Deflated)
}

pub fn write_as<'a>(
    entries: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    method: CompressionMethod,
) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(method).unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in entries {
        zip.start_file(path, options).expect("paths are distinct");
        zip.write_all(bytes).expect("writing to memory succeeds");
    }
    zip.finish().expect("writing to memory succeeds").into_inner()
}

/// A zip of `files`, in order of path.
pub fn of(files: &Files) -> Vec<u8> {
    write(files.iter().map(|(path, bytes)| (path.as_str(), &**bytes)))
}

/// Fails if [`read`] would refuse `zip`, which was written from `files`.
pub fn check_written<'a>(
    zip: &[u8],
    files: impl IntoIterator<Item = &'a [u8]>,
) -> Result<(), ArchiveError> {
    let sizes: Vec<_> = files.into_iter().map(|bytes| bytes.len() as u64).collect();
    let limits = Limits::of(zip);
    match () {
        () if sizes.len() > MAX_ENTRIES => Err(ArchiveError::TooManyEntries),
        () if sizes.iter().any(|size| *size > limits.file) => {
            Err(ArchiveError::FileTooLarge { limit: limits.file })
        }
        () if sizes.iter().sum::<u64>() > limits.total => {
            Err(ArchiveError::TooLargeUnpacked { limit: limits.total })
        }
        () => check_size(zip.len() as u64),
    }
}

/// Refuses a zip that is too large, so that a caller can ask before it reads the file.
pub fn check_size(bytes: u64) -> Result<(), ArchiveError> {
    if bytes > MAX_ZIP_BYTES { Err(ArchiveError::TooLarge) } else { Ok(()) }
}

/// The names of a zip's entries. Nothing is unpacked.
pub fn names(bytes: &[u8]) -> Vec<String> {
    let zip = ZipArchive::new(Cursor::new(bytes));
    zip.map(|zip| zip.file_names().map(str::to_owned).collect()).unwrap_or_default()
}

/// Reads every file of a zip. Folder entries are dropped.
pub fn read(bytes: &[u8]) -> Result<Archive, ArchiveError> {
    check_size(bytes.len() as u64)?;
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| ArchiveError::NotZip)?;
    let repeated = repeated_names(bytes, zip.central_directory_start())?;
    if (0..zip.len()).any(|index| zip.by_index_raw(index).is_ok_and(|entry| entry.encrypted())) {
        return Err(ArchiveError::Encrypted);
    }
    let sizes: Vec<_> = (0..zip.len())
        .map(|index| zip.by_index_raw(index).map_or(0, |entry| entry.size()))
        .collect();
    let limits = Limits::of(bytes);
    if sizes.iter().copied().fold(0, u64::saturating_add) > limits.total {
        let largest = (0..zip.len()).max_by_key(|index| sizes[*index]);
        let name = largest.and_then(|index| zip.name_for_index(index)).unwrap_or_default();
        return Err(ArchiveError::Bomb { limit: limits.total, largest: excerpt(name) });
    }

    let mut archive = Archive::default();
    for index in 0..zip.len() {
        let name = zip.name_for_index(index).unwrap_or_default().to_owned();
        match unpack(&mut zip, index, &repeated, limits) {
            Ok(contents) => archive.files.extend(contents.map(|bytes| (name, bytes.into()))),
            Err(fault) => archive.refused.push((name, fault)),
        }
    }
    Ok(archive)
}

/// The contents of an entry, or `None` if it is a folder.
fn unpack(
    zip: &mut ZipArchive<Cursor<&[u8]>>,
    index: usize,
    repeated: &BTreeSet<&[u8]>,
    limits: Limits,
) -> Result<Option<Vec<u8>>, &'static str> {
    let Some(size) =
        checked_size(&zip.by_index_raw(index).map_err(|_| DAMAGED)?, repeated, limits)?
    else {
        return Ok(None);
    };
    // The declared size passed the limits, so the entry may not unpack to more.
    let mut entry = zip.by_index(index).map_err(|_| DAMAGED)?.take(size + 1);
    let mut contents = Vec::with_capacity(size as usize);
    match entry.read_to_end(&mut contents) {
        Ok(length) if length as u64 == size => Ok(Some(contents)),
        _ => Err(DAMAGED),
    }
}

/// The size that an entry declares, if it is safe to unpack, or `None` if it is a folder.
fn checked_size(
    entry: &ZipFile<Cursor<&[u8]>>,
    repeated: &BTreeSet<&[u8]>,
    limits: Limits,
) -> Result<Option<u64>, &'static str> {
    let name = entry.name();
    let escapes = name.starts_with(['/', '\\'])
        || name.contains(':')
        || name.split(['/', '\\']).any(|part| part == "..");
    match entry.size() {
        _ if repeated.contains(entry.name_raw()) => Err(REPEATED),
        _ if escapes => Err("points outside the zip"),
        _ if entry.is_symlink() => Err("is a link, not a file"),
        _ if entry.is_dir() => Ok(None),
        size if size > limits.file && limits.file > MAX_FILE_BYTES => {
            Err("unpacks to more than the whole zip's size, or 80 MB, as a zip bomb does")
        }
        size if size > limits.file => {
            Err("unpacks to over the limit of 20 MB for one file, as a zip bomb does")
        }
        _ if !matches!(
            entry.compression(),
            CompressionMethod::Stored | CompressionMethod::Deflated
        ) =>
        {
            Err("is packed by a method other than deflate")
        }
        // Deflate never doubles a file's size. Without this check, many entries could share one
        // long run of empty blocks, and each would be slow to read.
        size if entry.compressed_size() > 2 * size + 1024 => Err(DAMAGED),
        size => Ok(Some(size)),
    }
}

/// The `zip` crate silently keeps the last entry of a name, so repeats show only in the central
/// directory itself (APPNOTE 4.3.12).
fn repeated_names(bytes: &[u8], directory_start: u64) -> Result<BTreeSet<&[u8]>, ArchiveError> {
    const HEADER: usize = 46;
    let mut rest = bytes.get(directory_start as usize..).unwrap_or_default();
    let (mut seen, mut repeated) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..=MAX_ENTRIES {
        if rest.len() < HEADER || !rest.starts_with(b"PK\x01\x02") {
            return Ok(repeated);
        }
        let length = |at: usize| usize::from(u16::from_le_bytes([rest[at], rest[at + 1]]));
        let name_end = HEADER + length(28);
        let name = rest.get(HEADER..name_end).ok_or(ArchiveError::NotZip)?;
        if !seen.insert(name) {
            repeated.insert(name);
        }
        rest = rest.get(name_end + length(30) + length(32)..).unwrap_or_default();
    }
    Err(ArchiveError::TooManyEntries)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace(bytes: &mut [u8], from: &[u8], to: &[u8]) {
        for at in 0..=bytes.len() - from.len() {
            if bytes[at..].starts_with(from) {
                bytes[at..at + to.len()].copy_from_slice(to);
            }
        }
    }

    fn refused(zip: &[u8]) -> Vec<String> {
        read(zip).unwrap().refused.into_iter().map(|(name, _)| name).collect()
    }

    /// Overwrites the unpacked size that the central directory declares for the first entry.
    fn declare_size(zip: &mut [u8], size: u32) {
        let at = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
    }

    #[test]
    fn a_repeated_name_is_refused() {
        let mut zip = write([("one.txt", &b"1"[..]), ("two.txt", b"2"), ("ok.txt", b"3")]);
        replace(&mut zip, b"two.txt", b"one.txt");
        assert_eq!(refused(&zip), ["one.txt"]);
    }

    #[test]
    fn escaping_paths_are_refused() {
        let names = ["a/../b", "/etc/b", "a\\..\\b", "C:/b"];
        assert_eq!(refused(&write(names.map(|name| (name, &b"x"[..])))), names);
    }

    #[test]
    fn links_and_encrypted_entries_are_refused_with_their_cause() {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.add_symlink("link", "target", SimpleFileOptions::default()).unwrap();
        let zip = zip.finish().unwrap().into_inner();
        assert_eq!(read(&zip).unwrap().refused, [("link".into(), "is a link, not a file")]);

        let mut zip = write([("secret", &b"x"[..])]);
        let at = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        zip[at + 8] |= 1;
        assert_eq!(read(&zip).unwrap_err(), ArchiveError::Encrypted);
    }

    #[test]
    fn an_entry_may_not_unpack_to_more_than_it_declares() {
        let mut zip = write([("zeros", &[0; 100_000][..])]);
        declare_size(&mut zip, 10);
        assert_eq!(refused(&zip), ["zeros"]);
    }

    #[test]
    fn a_changed_byte_is_caught_by_the_checksum() {
        let mut zip = write_as([("note", &b"first"[..])], CompressionMethod::Stored);
        replace(&mut zip, b"first", b"other");
        assert_eq!(read(&zip).unwrap().refused, [("note".into(), DAMAGED)]);
    }

    #[test]
    fn a_large_zip_may_hold_a_large_log() {
        let log = vec![b' '; MAX_FILE_BYTES as usize + 1];
        let large = write_as([("log.json", &log[..])], CompressionMethod::Stored);
        assert_eq!(check_written(&large, [&log[..]]), Ok(()));
        assert_eq!(read(&large).unwrap().files["log.json"].len(), log.len());

        let small = write([("log.json", &log[..])]);
        assert_eq!(
            check_written(&small, [&log[..]]),
            Err(ArchiveError::FileTooLarge { limit: MAX_FILE_BYTES })
        );
        assert_eq!(refused(&small), ["log.json"]);
    }

    #[test]
    fn limits_apply_before_anything_is_unpacked() {
        let mut zip = write([("small", &b"x"[..])]);
        declare_size(&mut zip, 1 << 30);
        assert_eq!(
            read(&zip).unwrap_err(),
            ArchiveError::Bomb { limit: MAX_UNPACKED_BYTES, largest: "small".into() }
        );
        declare_size(&mut zip, MAX_FILE_BYTES as u32 + 1);
        let fault = read(&zip).unwrap().refused[0].1;
        assert!(fault.contains(&format!("limit of {} MB", MAX_FILE_BYTES / MEGABYTE)));

        let names: Vec<_> = (0..=MAX_ENTRIES).map(|n| n.to_string()).collect();
        let mut many = ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            many.add_directory(name, SimpleFileOptions::default()).unwrap();
        }
        let many = many.finish().unwrap().into_inner();
        assert_eq!(read(&many).unwrap_err(), ArchiveError::TooManyEntries);

        let large = vec![0; MAX_ZIP_BYTES as usize + 1];
        assert_eq!(read(&large).unwrap_err(), ArchiveError::TooLarge);
    }
}
