//! What the benchmarks and fuzzers reach in for. Nothing here is promised to stay.

use std::sync::LazyLock;

use crate::bundle::{self, forge};
use crate::format::{Files, archive};
use crate::profile::{Selection, named};
use crate::report::export::{Format, render};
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

/// The evidence of a mock run of a bundled profile.
pub fn evidence(profile: &str, quick: bool) -> Vec<u8> {
    let selection = Selection { quick, ..Selection::of(named(profile).expect("it is bundled")) };
    let mut session = self_report::start(&selection, None, NOW).expect("it has cases");
    session.edit_details(|details| details.model = "Sample".to_owned());
    workflow::mock_respond(&mut session, "sample", |_| MockMode::Vulnerable, NOW);
    let report = self_report::grade(&session, NOW).expect("its cases are ours");
    bundle::write(&session, &report, NOW).expect("its files are there")
}

/// Verifies `bytes` as a zip, and then as an edit to a small bundle whose hashes a forger has made
/// right: a byte to choose the file, two for the place, one for how much to cut, then what to put.
///
/// # Panics
///
/// If the edited bundle verifies with another score.
pub fn verify_hostile(bytes: &[u8]) {
    static FILES: LazyLock<Files> = LazyLock::new(|| {
        archive::read(&evidence("chat-assistant", true)).expect("it is ours").files
    });

    let _ = bundle::verify(bytes, true);
    let Some((&[file, high, low, cut], text)) = bytes.split_first_chunk() else { return };
    let mut files = FILES.clone();
    let old = files.values_mut().nth(usize::from(file) % FILES.len()).expect("it is in range");
    let start = usize::from(u16::from_be_bytes([high, low])) % old.len();
    let end = old.len().min(start + usize::from(cut));
    *old = [&old[..start], text, &old[end..]].concat().into();
    forge::reseal(&mut files);

    let verification = bundle::verify(&forge::stored_zip(&files), true);
    if let Some(review) =
        verification.ok().filter(|own| own.is_verified()).and_then(|own| own.review)
    {
        assert_eq!((review.tally().passed, review.tally().failed), (0, 8));
        std::hint::black_box(
            [Format::Html, Format::Markdown, Format::Csv].map(|own| render(&review, own)),
        );
    }
}
