//! What the benchmarks and fuzzers reach in for. Nothing here is promised to stay.

use std::sync::LazyLock;

use crate::profile::{Selection, named};
use crate::session::{Session, Via};
use crate::suite::self_report::{self, MockMode, mock_reply, stored_answer};
use crate::workflow::{self, Reply};

const NOW: &str = "2026-01-31T09:05:07.000000Z";

static SESSION: LazyLock<Session> = LazyLock::new(|| {
    let profile = named("chat-assistant").expect("it is bundled");
    self_report::start(&Selection::of(profile), None, NOW).expect("it has cases")
});

/// A valid reply that answers all of a `chat-assistant` session.
pub fn valid_reply() -> Vec<u8> {
    mock_reply(SESSION.manifest(), "sample", |_| MockMode::Vulnerable)
}

/// Imports a reply into that session, and returns how many answers it took.
///
/// # Panics
///
/// If an answer was taken that cannot be graded, or the session no longer opens.
pub fn import(bytes: &[u8]) -> usize {
    let mut session = SESSION.clone();
    let imported =
        workflow::import(&mut session, Reply { bytes, via: Via::File, responder: None }, NOW);
    std::hint::black_box(imported.notes());
    let session = Session::open(session.files().clone()).expect("it opens after any import");
    let entries = session.manifest().cases.iter();
    let stored = entries.filter(|entry| stored_answer(&session, entry).is_ok()).count();
    assert_eq!(stored, imported.taken.len());
    stored
}
