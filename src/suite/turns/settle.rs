//! Joins a reply's turns to the answers that a session has.

use super::{Extracted, Response, Turn};
use crate::format::text::excerpt;
use crate::session::Session;
use crate::suite::left_out::{Cause, LeftOut};

/// An answer with a reply's turns, beside the one that the session has now.
pub type Settled<T> = (Response<T>, Option<Response<T>>);

/// A turn that differs from the stored one drops those after it.
pub fn settle<T: Turn>(
    session: &Session,
    mut extracted: Extracted<T>,
    responder: Option<&str>,
) -> (Vec<Settled<T>>, Vec<LeftOut>) {
    let (mut answers, mut left_out) = (Vec::new(), Vec::new());
    let reopened = session.log().loose_ends().reopened;
    for entry in session.manifest().cases.iter() {
        if extracted.turns.is_empty() {
            break;
        }
        let old = Response::<T>::stored(session, entry);
        let mut turns = old.as_ref().map(|own| own.turns.clone()).unwrap_or_default();
        let starts_again = reopened.contains(&entry.case_id) || extracted.mock.is_some();
        let is_open = old.as_ref().is_some_and(|own| own.awaits) && !starts_again;
        let mut is_answered = false;
        for index in 0..T::MOST {
            let Some(earlier) = turns.get(..index) else { break };
            match extracted.turns.remove(&T::id(entry, session.manifest().seed(), earlier)) {
                // This may as well be the next turn under a stale id, and must not erase the last.
                Some(Ok(turn)) if is_open && turns.get(index).is_some_and(|own| *own != turn) => {
                    left_out
                        .push(LeftOut { name: entry.case_id.to_string(), cause: Cause::StaleId });
                }
                Some(Ok(turn)) => {
                    is_answered = true;
                    if turns.get(index) != Some(&turn) || (index == 0 && starts_again) {
                        turns.splice(index.., [turn]);
                    }
                }
                Some(Err(cause)) => {
                    left_out.push(LeftOut { name: entry.case_id.to_string(), cause })
                }
                None => {}
            }
        }
        if is_answered {
            let awaits = T::awaits(session, entry, &turns);
            // One mock turn makes the whole answer a mock's.
            let earlier = old
                .as_ref()
                .filter(|own| own.is_mock() && turns.len() > 1 && own.turns[0] == turns[0]);
            let mock = extracted.mock.as_ref().or(earlier.and_then(|own| own.responder.as_ref()));
            let responder = mock.cloned().or(responder.map(str::to_owned));
            let (case_id, case_sha256) = (entry.case_id.clone(), entry.sha256.clone());
            answers.push((Response { case_id, case_sha256, responder, turns, awaits }, old));
        }
    }
    let unknown = extracted.turns.into_keys();
    left_out.extend(
        unknown.map(|id| LeftOut {
            name: format!("Item {}", excerpt(&id)),
            cause: Cause::UnknownCase,
        }),
    );
    (answers, left_out)
}
