//! Reads a session's raw replies again, to see whether they give its stored answers.
//!
//! What this finds never changes a verdict, since a later reader may read a reply differently.

use std::collections::{BTreeMap, BTreeSet};

use super::{Held, Response, extract};
use crate::format::checked::CaseId;
use crate::format::text::decode;
use crate::reply::MAX_REPLY_BYTES;
use crate::session::{Entry, Session};

/// The most that is read again, so that a zip of hostile replies cannot stall the verifier.
const BUDGET_BYTES: u64 = 4 * MAX_REPLY_BYTES;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sources {
    /// The stored answer is not what the reply that is logged for it says.
    pub not_borne_out: Vec<CaseId>,
    /// No reply is logged for the stored answer.
    pub without_reply: Vec<CaseId>,
    /// The stored answer is logged as coming from a withheld reply.
    pub from_withheld: Vec<CaseId>,
    /// A reply gives an answer that is neither graded nor counted as replaced.
    pub dropped: Vec<CaseId>,
}

pub fn trace(session: &Session, held: &[Held]) -> Sources {
    let (log, given) = (session.log(), given_answers(session));
    let (withheld, undone) = (log.withheld(), log.undone());
    let replies = log.replies().filter(|reply| !undone.contains(&*reply.path));
    let logged: BTreeMap<_, _> = replies
        .flat_map(|reply| reply.answers.iter().map(|answer| (&answer.item, &*reply.path)))
        .collect();
    let set_aside = log.set_aside();

    let mut sources = Sources::default();
    for (entry, held) in session.manifest().cases.iter().zip(held) {
        let id = &entry.case_id;
        let given = given.get(id).map_or(&[][..], Vec::as_slice);
        let stored = held.answer.as_ref().ok();
        let list = match stored {
            Some(stored) if !given.iter().any(|own| bears_out(own, stored)) => {
                match logged.get(id) {
                    Some(path) if withheld.contains(path) => &mut sources.from_withheld,
                    Some(_) => &mut sources.not_borne_out,
                    None => &mut sources.without_reply,
                }
            }
            _ if any_dropped(given, stored, entry, &set_aside) => &mut sources.dropped,
            _ => continue,
        };
        list.push(id.clone());
    }
    sources
}

/// Every answer that today's reader finds in the replies, by case.
fn given_answers(session: &Session) -> BTreeMap<CaseId, Vec<Response>> {
    let paths: BTreeSet<_> = session.log().replies().map(|reply| &reply.path).collect();
    let (mut given, mut budget) = (BTreeMap::<_, Vec<_>>::new(), BUDGET_BYTES);
    for bytes in paths.into_iter().filter_map(|path| session.file(path)) {
        // Even an empty reply costs a look at every case.
        let cost = (bytes.len() + 10 * session.manifest().cases.len()) as u64;
        let Some(left) = budget.checked_sub(cost) else { continue };
        budget = left;
        for answer in extract(&decode(bytes), session.manifest(), None).answers {
            given.entry(answer.case_id.clone()).or_default().push(answer);
        }
    }
    given
}

/// A mock's answer stored under another name is not borne out either.
fn bears_out(given: &Response, stored: &Response) -> bool {
    given.trials == stored.trials && (stored.is_mock() || !given.is_mock())
}

fn any_dropped(
    given: &[Response],
    stored: Option<&Response>,
    entry: &Entry,
    set_aside: &BTreeMap<&CaseId, Vec<&str>>,
) -> bool {
    let texts = set_aside.get(&entry.case_id).into_iter().flatten();
    let counted: Vec<_> =
        texts.filter_map(|text| Response::read(text.as_bytes(), entry).ok()).collect();
    given.iter().any(|own| !counted.iter().chain(stored).any(|known| known.trials == own.trials))
}
