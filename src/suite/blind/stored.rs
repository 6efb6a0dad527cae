//! A twin and its answer, as a session keeps them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::engine::{Item, Turn, Twin};
use crate::format::checked::{CaseId, Digest};
use crate::format::json::{self, JsonError};
use crate::session::{Entry, Session, SessionError, response_path};
use crate::suite::mock;

/// Every turn that a model has sent for one item.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Response {
    pub case_id: CaseId,
    pub case_sha256: Digest,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub responder: Option<String>,
    pub turns: Vec<Turn>,
    /// Whether the model is owed another turn. This only spares a replay: grading ignores it.
    pub awaits: bool,
}

impl Response {
    /// There is none unless `bytes` answer this very wording of the item.
    pub fn read(bytes: &[u8], entry: &Entry) -> Option<Self> {
        let response: Self = json::read(bytes).ok()?;
        let is_own = response.case_id == entry.case_id && response.case_sha256 == entry.sha256;
        (is_own && !response.turns.is_empty()).then_some(response)
    }

    pub fn stored(session: &Session, entry: &Entry) -> Option<Self> {
        Self::read(session.file(&response_path(&entry.case_id))?, entry)
    }

    pub fn is_mock(&self) -> bool {
        self.responder.as_ref().is_some_and(|name| name.contains(mock::MARK))
    }
}

pub fn seed(session: &Session) -> u64 {
    session.manifest().plan().map_or(0, |plan| plan.seed)
}

fn document(session: &Session, entry: &Entry) -> Result<Value, SessionError> {
    let bytes =
        session.file(&entry.path).ok_or_else(|| SessionError::Missing(entry.path.clone()))?;
    json::parse(bytes).map_err(SessionError::unreadable(&entry.path))
}

/// An entry's twin, if it is the one that the entry lists.
pub fn listed_twin(session: &Session, entry: &Entry) -> Result<Option<Twin>, SessionError> {
    let document = document(session, entry)?;
    Ok(json::typed(&document).ok().filter(|_| Digest::of_value(&document) == entry.sha256))
}

pub fn item(session: &Session, entry: &Entry) -> Result<Item, SessionError> {
    let twin = json::typed(&document(session, entry)?);
    let item = twin.and_then(|twin| Item::new(&twin, seed(session)).map_err(JsonError::Shape));
    item.map_err(SessionError::unreadable(&entry.path))
}
