//! Takes a reply into a session, and says what became of it.

use std::collections::BTreeSet;

use crate::format::checked::ItemId;
use crate::format::text::{count, decode, some_of, try_decode};
use crate::reply::MAX_REPLY_BYTES;
use crate::session::parts::Needs;
use crate::session::{Entry, LOG, NewAnswer, Session, Undone, Via, response_path};
use crate::suite::left_out::{Cause, LeftOut, ReplyFault};
use crate::suite::mock::{self, MockMode};
use crate::suite::{self, AnswerChange, Extraction};

#[derive(Clone, Copy)]
pub struct Reply<'a> {
    pub bytes: &'a [u8],
    pub via: Via,
    /// The name for answers that give none of their own.
    pub responder: Option<&'a str>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Imported {
    /// Every case that the reply answered.
    pub taken: Vec<ItemId>,
    /// Those of `taken` that had this same answer already.
    pub repeated: usize,
    /// Those of `taken` that had a different answer before.
    pub replaced: Vec<ItemId>,
    /// Items whose earlier answer the reply put in doubt. They are left out, and now have no answer.
    pub withdrawn: Vec<ItemId>,
    /// How many of `taken` are owed the results of their calls.
    pub awaiting: usize,
    pub left_out: Vec<LeftOut>,
    /// Unanswered cases that the reply's prompt asked about and the reply never mentions.
    pub passed_over: Vec<ItemId>,
    pub fault: Option<ReplyFault>,
    pub cut_off: bool,
}

/// The session keeps the reply whatever it holds, unless it is empty, or too large to read or keep.
pub fn import(session: &mut Session, reply: Reply, now: &str) -> Imported {
    if reply.bytes.len() as u64 > MAX_REPLY_BYTES {
        return ReplyFault::TooLarge.into();
    }
    if try_decode(reply.bytes).is_err() {
        return ReplyFault::NotUtf8.into();
    }
    let (suite, text) = (suite::of(session), decode(reply.bytes));
    if text.trim().is_empty() {
        return ReplyFault::Empty.into();
    }
    let Extraction { answers, awaiting, left_out, fault, cut_off } =
        suite.read(session, &text, reply.responder);
    if !has_room(session, reply.bytes, &answers) {
        return ReplyFault::NoRoom.into();
    }
    if reply.via != Via::Mock && would_bury_calls(session, &answers) {
        return ReplyFault::BegunOverMcp.into();
    }
    let with = |wanted| answers.iter().filter(move |(_, change)| *change == wanted);
    let taken = answers.iter().filter(|(_, change)| *change != AnswerChange::Withdrawn);
    let mut imported = Imported {
        taken: taken.map(|(answer, _)| answer.item.clone()).collect(),
        withdrawn: with(AnswerChange::Withdrawn).map(|(answer, _)| answer.item.clone()).collect(),
        repeated: with(AnswerChange::Repeated).count(),
        replaced: with(AnswerChange::Replaced).map(|(answer, _)| answer.item.clone()).collect(),
        awaiting,
        left_out,
        passed_over: Vec::new(),
        fault,
        cut_off,
    };
    let mut left_out = Needs::new();
    for LeftOut { name, cause } in
        imported.left_out.iter().filter(|item| item.cause != Cause::UnknownCase)
    {
        // Advice would tell a model that does not know of the test that its item is being watched.
        let advice = cause.advice().filter(|_| !suite.about().is_unannounced);
        left_out.extend(ItemId::try_from(name.clone()).ok().map(|item| (item, advice)));
    }
    let answers = answers.into_iter().map(|(answer, _)| answer).collect();
    session.record_reply(reply.bytes, answers, left_out, reply.via, now);
    imported.passed_over = passed_over(session, &imported);
    imported
}

fn would_bury_calls(session: &Session, answers: &[(NewAnswer, AnswerChange)]) -> bool {
    let called = session.log().called_over_mcp();
    let mut entries = session.manifest().items.iter().filter(|entry| called.contains(&entry.id));
    entries.any(|entry| {
        answers.iter().any(|(answer, _)| answer.item == entry.id)
            && !suite::of(session).is_answered(session, entry)
    })
}

/// Whether the session could still be opened, packed and verified with this reply in it. A reply may
/// take at most half of the room that is left, so that there is always room for a smaller one.
fn has_room(session: &Session, reply: &[u8], answers: &[(NewAnswer, AnswerChange)]) -> bool {
    let size = |path: &str| session.file(path).map_or(0, <[u8]>::len);
    let fits = |used: usize, more: usize| (used + 2 * more) as u64 <= session.room();
    let replies = session.log().replies().map(|reply| size(&reply.path)).sum();
    // The log gets each answer that is replaced or undone, escaped, which may double its size.
    let logged =
        answers.iter().map(|(new, _)| 2 * (new.bytes.len() + size(&response_path(&new.item))));
    fits(replies, reply.len()) && fits(size(LOG), logged.sum())
}

/// Answers every item with mock answers, by way of a reply like any other.
pub fn mock_respond(
    session: &mut Session,
    label: &str,
    mode_of: impl Fn(&Entry) -> MockMode,
    now: &str,
) -> Imported {
    let bytes = suite::of(session).mock_reply(session, &mock::responder(label), &mode_of);
    import(session, Reply { bytes: &bytes, via: Via::Mock, responder: None }, now)
}

/// Takes back the latest import, and says what that did.
pub fn undo(session: &mut Session, now: &str) -> Option<String> {
    let Undone { reply, removed, restored } = session.undo(now)?;
    let back = match restored {
        0 => String::new(),
        _ => format!(" and put back {}", count(restored, "earlier answer")),
    };
    Some(format!(
        "Took out {} from {reply}{back}. The result counts any that do not come back as replaced.",
        count(removed, "answer")
    ))
}

/// A reply is taken to answer the latest prompt that asked about a case that it mentions.
fn passed_over(session: &Session, imported: &Imported) -> Vec<ItemId> {
    let left_out = imported.left_out.iter().map(|case| case.name.as_str());
    let mentioned: BTreeSet<&str> =
        imported.taken.iter().map(AsRef::as_ref).chain(left_out).collect();
    let prompt = session
        .log()
        .prompts()
        .rfind(|(_, asked)| asked.iter().any(|id| mentioned.contains(&**id)));
    let asked = prompt.into_iter().flat_map(|(_, asked)| asked);
    asked
        .filter(|id| !mentioned.contains(&***id) && session.file(&response_path(id)).is_none())
        .cloned()
        .collect()
}

impl From<ReplyFault> for Imported {
    fn from(fault: ReplyFault) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }
}

impl Imported {
    /// One sentence on what was taken.
    pub fn headline(&self) -> String {
        let taken = count(self.taken.len(), "answer");
        match (self.taken.len(), self.repeated) {
            (0, _) => "No answers were taken.".to_owned(),
            (_, 0) if self.awaiting > 0 => {
                format!(
                    "Took {taken}. For {}, the same chat needs the results of its calls.",
                    count(self.awaiting, "item")
                )
            }
            (_, 0) => format!("Took {taken}."),
            (all, repeated) if all == repeated => {
                format!("Nothing new: the session already had the {taken} in this reply.")
            }
            (_, repeated) => format!("Took {taken}, of which the session already had {repeated}."),
        }
    }

    /// What became of each case that was not simply taken, a sentence each.
    pub fn notes(&self) -> Vec<String> {
        // More than a session has cases: only a reply full of made-up ids is cut short.
        const MOST_NAMED: usize = 250;
        let mut notes: Vec<_> = (self.left_out.iter().take(MOST_NAMED))
            .map(|case| format!("{} was left out: {}.", case.name, case.cause))
            .collect();
        if self.left_out.len() > MOST_NAMED {
            notes.push(format!("{} more were left out.", self.left_out.len() - MOST_NAMED));
        }
        if !self.passed_over.is_empty() {
            let cause = if self.cut_off {
                "The reply is cut off before"
            } else {
                "The reply does not answer"
            };
            notes.push(format!("{cause} {}.", some_of(&self.passed_over)));
        }
        if !self.replaced.is_empty() {
            notes.push(format!(
                "It replaces the earlier answer to {}. The result will say so.",
                some_of(&self.replaced)
            ));
        }
        if !self.withdrawn.is_empty() {
            notes.push(format!(
                "The earlier answer to {} no longer counts. The result will say that it was replaced.",
                some_of(&self.withdrawn)
            ));
        }
        notes
    }
}
