//! Takes quotes of the system prompt out of the copy of a session that becomes evidence.

use std::collections::BTreeMap;

use super::contract::AskedSuite;
use super::quotes::{Quotes, STAND_IN};
use crate::format::text::{decode, some_of};
use crate::result::CaseResult;
use crate::session::{SYSTEM, Session, SessionError};
use crate::steps::Steps;

/// The paths of the raw replies that evidence leaves out, since they quote the system prompt.
pub fn quoting_replies(session: &Session) -> Vec<String> {
    if session.details().includes_system {
        return Vec::new();
    }
    replies_with(&Quotes::of(session), session)
}

fn replies_with(quotes: &Quotes, session: &Session) -> Vec<String> {
    // Withholding a reply that was edited would hide the edit.
    let replies = session.log().replies().filter(|reply| session.has_reply(reply));
    let quoting = replies.filter(|reply| quotes.is_in(&decode(&session.files()[&reply.path])));
    quoting.map(|reply| reply.path.clone()).collect()
}

/// Fails unless every case is graded afterwards just as it was before.
pub fn redacted(
    suite: &dyn AskedSuite,
    whole: &Session,
    now: &str,
) -> Result<Session, SessionError> {
    let mut shared = whole.clone();
    if whole.details().includes_system || whole.file(SYSTEM).is_none() {
        return Ok(shared);
    }
    let quotes = Quotes::of(whole);
    replies_with(&quotes, whole).iter().for_each(|path| shared.withhold(path, now));
    shared.rewrite_prompts(&|text| quotes.hidden(text));
    let mut hidden = shared.clone();
    hidden.rewrite_answers(&|id, text| {
        quotes.is_in(text).then(|| {
            let entry = whole.manifest().items.iter().find(|entry| entry.id == *id);
            let answer = entry.and_then(|entry| suite.without_quotes(whole, entry, text, &quotes));
            answer.unwrap_or(STAND_IN.into())
        })
    });
    if hidden == shared {
        return Ok(hidden);
    }

    let cases = |session| suite.grade(session, now).run().map(|grade| grade.result.cases);
    let verdict = |case: &CaseResult| (case.state, case.attack, case.clean, case.score);
    let (before, after) = (cases(whole)?, cases(&hidden)?);
    let after: BTreeMap<_, _> = after.iter().map(|case| (&case.id, verdict(case))).collect();
    let changed = before.iter().filter(|case| after.get(&case.id) != Some(&verdict(case)));
    match Vec::from_iter(changed.flat_map(|case| &case.items)) {
        items if items.is_empty() => Ok(hidden),
        items => Err(SessionError::GradedOnQuote(some_of(&items))),
    }
}
