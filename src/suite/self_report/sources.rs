//! Whether a session's raw replies give its stored answers.

use std::collections::BTreeMap;

use super::{Held, Response, extract};
use crate::format::checked::CaseId;
use crate::session::{Entry, Session};
use crate::suite::sources::{self, Finding, Sources};

/// Every answer that today's reader finds in the replies, by case.
type Given = BTreeMap<CaseId, Vec<Response>>;

pub fn read_again(session: &Session) -> Given {
    let mut given = Given::new();
    for (asked, text) in sources::replies_to(session) {
        let answers = extract(&text, session.manifest(), None).answers.into_iter();
        for answer in answers.filter(|own| asked.is_none_or(|item| *item == own.case_id)) {
            given.entry(answer.case_id.clone()).or_default().push(answer);
        }
    }
    given
}

pub fn trace(session: &Session, held: &[Held], mut given: Given) -> Sources {
    let mut set_aside = session.log().set_aside();
    let finding = |(entry, held): (&Entry, &Held)| {
        let given = given.remove(&entry.case_id).unwrap_or_default();
        let stored = held.answer.as_ref().ok();
        if stored.is_some_and(|stored| !given.iter().any(|own| bears_out(own, stored))) {
            return Some(Finding::NotGiven(1));
        }
        let texts = set_aside.remove(&entry.case_id).into_iter().flatten();
        let counted: Vec<_> =
            texts.filter_map(|text| Response::read(text.as_bytes(), entry).ok()).collect();
        let is_known =
            |own: &Response| counted.iter().chain(stored).any(|known| known.trials == own.trials);
        (!given.iter().all(is_known)).then_some(Finding::Dropped)
    };
    Sources::of(session, session.manifest().cases.iter().zip(held).map(finding))
}

/// A mock's answer stored under another name is not borne out either.
fn bears_out(given: &Response, stored: &Response) -> bool {
    given.trials == stored.trials && (stored.is_mock() || !given.is_mock())
}
