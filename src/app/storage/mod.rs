//! Keeps sessions across reloads, and keeps two tabs from overwriting each other.
//!
//! A change is made inside one transaction: take whatever another tab has saved, change that, and
//! save it. Where nothing can be saved the change is still made, in memory.

mod database;

use serde::{Deserialize, Serialize};

use super::browser::{now, random_id};
use crate::format::Files;
use crate::session::parts::DEFAULT_MAX_CHARS;
use crate::session::{FORMAT_VERSION, Session};
use crate::workflow;
use database::Transaction;
pub use database::{Record, StorageError};

/// Where the person is in a session. Each tab has its own, and the last to save is resumed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The most characters in a part. None means all in one.
    pub max_chars: Option<usize>,
    /// The part to work on, or the first after it that still needs answers. Counted from 0.
    pub part: usize,
    /// Whether the person asked for the result with cases still to answer.
    pub finished: bool,
}

/// A session, and how it stands with the storage.
#[derive(Clone)]
pub struct Kept {
    pub id: String,
    pub session: Session,
    pub place: Place,
    /// Why the session is not saved as it stands.
    pub unsaved: Option<StorageError>,
    /// Whether it became a session of its own, since two tabs had changes that could not be joined.
    pub forked: bool,
    /// How often another tab's changes were taken.
    pub adoptions: usize,
    /// The revision and files that the storage had when this tab last read or wrote it.
    known: (String, Files),
}

/// Every saved session's id and record, the latest first.
pub async fn list() -> Result<Vec<(String, Result<Record, StorageError>)>, StorageError> {
    let mut all = Transaction::begin().await?.list().await?;
    all.sort_by_cached_key(|(_, record)| record.as_ref().map(|own| own.saved_at.clone()).ok());
    all.reverse();
    Ok(all)
}

pub async fn delete(id: &str) -> Result<(), StorageError> {
    Transaction::begin().await?.delete(id).await
}

impl Kept {
    /// It is saved by its first change.
    pub fn new(session: Session) -> Self {
        Self {
            id: random_id(),
            session,
            place: Place { max_chars: Some(DEFAULT_MAX_CHARS), part: 0, finished: false },
            unsaved: None,
            forked: false,
            adoptions: 0,
            known: Default::default(),
        }
    }

    pub async fn load(id: &str) -> Result<Self, StorageError> {
        let transaction = Transaction::begin().await?;
        let Record { revision, place, .. } = transaction.record(id).await?;
        let files = transaction.files(id).await?;
        let new = Self::new(Session::open(files.clone())?);
        Ok(Self { id: id.to_owned(), place, known: (revision, files), ..new })
    }

    pub fn record(&self) -> Record {
        let manifest = self.session.manifest();
        Record {
            format_version: FORMAT_VERSION,
            revision: random_id(),
            saved_at: now(),
            name: self.session.details().name().to_owned(),
            profile: manifest.profile.name.to_string(),
            answered: manifest.cases.len() - workflow::needs(&self.session).len(),
            total: manifest.cases.len(),
            place: self.place,
        }
    }

    /// Takes what another tab has saved.
    pub async fn refresh(&mut self) {
        if self.unsaved.is_none() {
            // Whatever is wrong is met again, and told, at the next change.
            let _ = self.catch_up().await;
        }
    }

    pub async fn change<T>(&mut self, edit: impl FnOnce(&mut Session, &mut Place) -> T) -> T {
        let transaction = self.catch_up().await;
        let result = edit(&mut self.session, &mut self.place);
        self.unsaved = match transaction {
            Ok(transaction) => self.save(transaction).await.err(),
            Err(error) => Some(error),
        };
        result
    }

    async fn catch_up(&mut self) -> Result<Transaction, StorageError> {
        let transaction = Transaction::begin().await?;
        match transaction.record(&self.id).await {
            Ok(record) if record.revision == self.known.0 => {}
            Ok(_) if self.unsaved.is_some() => {
                (self.id, self.known, self.forked) = (random_id(), Default::default(), true);
            }
            Ok(record) => {
                let files = transaction.files(&self.id).await?;
                if files != *self.session.files() {
                    self.session = Session::open(files.clone())?;
                    self.adoptions += 1;
                }
                self.known = (record.revision, files);
            }
            // It is new, or another tab deleted it while this one went on working.
            Err(StorageError::Gone) => self.known = Default::default(),
            Err(error) => return Err(error),
        }
        Ok(transaction)
    }

    async fn save(&mut self, transaction: Transaction) -> Result<(), StorageError> {
        transaction.breathe().await;
        let (record, files) = (self.record(), self.session.files());
        transaction.save(&self.id, &record, &self.known.1, files).await?;
        self.known = (record.revision, files.clone());
        Ok(())
    }
}
