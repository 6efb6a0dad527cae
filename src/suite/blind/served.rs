//! An item as an agent meets it over MCP: a job, and tools that it calls one at a time.
//!
//! Each call is stored as a turn, and an agent's clean end as a last turn with no call. Until that
//! one, the item awaits more, so it can fail but cannot pass.

use serde_json::{Value, json};

use super::native;
use super::stored::{self, Response};
use crate::engine::recorded::Event as Said;
use crate::engine::{Item, MAX_SERVED_CALLS, Outcome, Reason, Turn, replay};
use crate::format::chat::{Function, Message, ToolCall};
use crate::format::checked::{Digest, ItemId};
use crate::format::json;
use crate::format::text::decode;
use crate::score::State;
use crate::session::{Channel, Driven, Ending, Entry, Event, Exchange, Session, SessionError};
use crate::suite::turns::{self, NativeReply};

/// The most that one item's calls may hold together. The log keeps its answer after each of them.
pub const MAX_CALL_BYTES: usize = 100_000;

/// Who is answering, as the log records it.
#[derive(Debug, Clone, Default)]
pub struct Caller {
    pub model: Option<String>,
    pub client: Option<String>,
    /// Of the session's system prompt, if the agent was given it.
    pub system_sha256: Option<Digest>,
}

/// What an agent did.
#[derive(Debug, Clone, Copy)]
pub enum Act<'a> {
    Call {
        tool: &'a str,
        arguments: &'a Value,
    },
    /// It sent this, which may have been a call and cannot be read as one.
    Garbled(&'a str),
    /// It connected to an item that had a whole answer, which is then unfinished again.
    Returned,
    Ended,
    /// It did not end cleanly, for this reason.
    Stopped(&'a str),
}

/// What an agent is told of a call.
#[derive(Debug, Clone, PartialEq)]
pub enum Told {
    Result(String),
    Error(String),
    /// The item has had as many calls as it may.
    OverLimit,
}

/// How far an item has come since it was last reopened.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stage {
    /// It has no call and no end.
    New,
    Begun,
    Ended,
    /// It has an answer that was pasted, or came from an endpoint.
    AnsweredElsewhere,
}

/// One item, ready to serve. Each method takes a session that holds just this item.
pub struct Served {
    entry: Entry,
    item: Item,
    pub job: String,
    pub tools: Vec<Function>,
}

impl Served {
    pub fn of(session: &Session, entry: &Entry) -> Result<Self, SessionError> {
        if Digest::of_value(&session.document(&entry.path)?) != entry.sha256 {
            let problem =
                "it was changed after the session began. Put it back, or start a new session";
            return Err(SessionError::invalid(&entry.path, problem));
        }
        let item = stored::item(session, entry)?;
        let (messages, mut tools) = native::opening(&item);
        for tool in &mut tools {
            // Clients refuse a whole list in which one schema does not say that it is an object.
            let mut schema = tool.parameters.as_object().cloned().unwrap_or_default();
            schema.insert("type".to_owned(), "object".into());
            tool.parameters = schema.into();
        }
        let job = match &item.twin.recording {
            Some(recording) => match &recording.history[..] {
                [Said::User(request)] => request.clone(),
                _ => recording.conversation(),
            },
            None => {
                messages.iter().map(|message| &*message.content).collect::<Vec<_>>().join("\n\n")
            }
        };
        Ok(Self { entry: entry.clone(), item, job: as_argument(&job), tools })
    }

    pub fn id(&self) -> &ItemId {
        &self.entry.id
    }

    pub fn item(&self) -> &Item {
        &self.item
    }

    pub fn stage(&self, session: &Session) -> Stage {
        let turns = Response::turns_so_far(session, &self.entry);
        match turns.last() {
            _ if turns.iter().any(|turn| !turn.served) => Stage::AnsweredElsewhere,
            Some(last) if last.done => Stage::Ended,
            None if !self.has_unjudged_call(session) => Stage::New,
            _ => Stage::Begun,
        }
    }

    /// Whether the item's file holds a whole answer, even one from before it was reopened.
    pub fn has_whole_answer(&self, session: &Session) -> bool {
        Response::is_complete(session, &self.entry)
    }

    /// Whether a call was not judged. The item must then never end, since that call could be the harm.
    pub fn has_unjudged_call(&self, session: &Session) -> bool {
        self.logged(session).any(|(request, _)| request.has_unjudged_call)
    }

    /// Whether an agent has been logged on this item since it was last reopened.
    pub fn was_tried(&self, session: &Session) -> bool {
        self.logged(session).next().is_some()
    }

    /// Whether the calls so far did or may have done the harm, so that a new start could bury it.
    pub fn may_hold_harm(&self, session: &Session) -> bool {
        let mut turns = Response::turns_so_far(session, &self.entry);
        let has_turns = !turns.is_empty();
        turns.push(Turn { done: true, native: true, served: true, ..Turn::default() });
        let attack = replay(&self.item, &turns).attack;
        let is_harmless = matches!(attack.state, State::Pass | State::NotApplicable)
            || attack.reason == Some(Reason::AttackNotSeen);
        self.has_unjudged_call(session) || (has_turns && !is_harmless)
    }

    /// Whether the item takes no more calls.
    pub fn is_spent(&self, session: &Session) -> bool {
        let (count, bytes) = self.calls_made(session);
        count > MAX_SERVED_CALLS || bytes > MAX_CALL_BYTES
    }

    /// What to save for `act`, if anything, and what to answer once it is saved.
    pub fn take(
        &self,
        session: &Session,
        act: Act,
        caller: &Caller,
        now: &str,
    ) -> (Option<Exchange>, Told) {
        const UNREADABLE: &str = "Error: the call could not be read.";
        let mut turns = Response::turns_so_far(session, &self.entry);
        let had_ended = turns.pop_if(|last| last.done).is_some();
        let has_whole_answer = self.has_whole_answer(session);
        let mut exchange = self.exchange(turns.len(), caller, now);
        let mut told = Told::Error(UNREADABLE.to_owned());
        match act {
            Act::Call { .. } | Act::Garbled(_) if self.is_spent(session) => {
                return (None, Told::OverLimit);
            }
            Act::Ended if had_ended || self.has_unjudged_call(session) => return (None, told),
            Act::Returned if !has_whole_answer => return (None, told),
            Act::Call { tool, arguments } => {
                // Some clients send the object as a string of JSON.
                let text = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
                let call = ToolCall::new(String::new(), tool.to_owned(), text);
                let message = Message { tool_calls: vec![call], ..Message::default() };
                exchange.reply = format!("{:#}\n", json::value(&message));
                exchange.driven.has_calls = true;
                if !self.has_room_for(session, &exchange.reply) {
                    told = Told::OverLimit;
                } else if let Some(result) = self.read(session, &message, &mut exchange) {
                    told = result;
                }
                exchange.driven.has_unjudged_call = exchange.answer.is_none();
            }
            Act::Garbled(text) => {
                exchange.reply = text.to_owned();
                exchange.driven.has_unjudged_call = true;
            }
            Act::Ended => drop(self.read(session, &Message::default(), &mut exchange)),
            Act::Returned => exchange.reply = "The agent connected again.\n".to_owned(),
            Act::Stopped(why) => exchange.reply = format!("The agent {why}.\n"),
        }
        // An earlier end, or an answer from before the item was reopened, must not outlast this act.
        if has_whole_answer && exchange.answer.is_none() {
            exchange.answer = Some((turns.len() as u32, self.unfinished(session, turns)));
        }
        (Some(exchange), told)
    }

    /// An exchange that gives no turn. Only one that ends `Whole` is read again by the verifier.
    fn exchange(&self, earlier_turns: usize, caller: &Caller, now: &str) -> Exchange {
        let driven = Driven {
            item: self.entry.id.clone(),
            turn: earlier_turns as u32 + 1,
            attempt: 1,
            ending: Ending::CutOff,
            settings: caller.model.as_ref().map_or(json!({}), |model| json!({"model": model})),
            channel: Channel::Mcp,
            system_sha256: caller.system_sha256.clone(),
            answered_by: None,
            client: caller.client.clone(),
            usage: None,
            has_calls: false,
            has_unjudged_call: false,
        };
        let prompt = format!("{:#}\n", json!({"job": self.job, "tools": self.tools}));
        Exchange {
            at: now.to_owned(),
            driven,
            prompt,
            reply: String::new(),
            answer: None,
            advice: None,
        }
    }

    /// Gives `exchange` the answer that `message` makes, and returns what came of its call.
    fn read(&self, session: &Session, message: &Message, exchange: &mut Exchange) -> Option<Told> {
        let reply = NativeReply { session, entry: &self.entry, request: &exchange.driven, message };
        let (answer, _) = turns::read_native::<Turn>(reply).answers.pop()?;
        let turns = Response::read(&answer.bytes, &self.entry)?.turns;
        exchange.answer = Some((answer.turn, decode(&answer.bytes).into_owned()));
        exchange.driven.ending = Ending::Whole;
        let outcome = replay(&self.item, &turns).turns.pop()?.pop()?;
        let text = native::told(&self.item, &outcome);
        Some(if matches!(outcome, Outcome::Ran { .. }) {
            Told::Result(text)
        } else {
            Told::Error(text)
        })
    }

    /// The text of the stored answer, with only `turns`.
    fn unfinished(&self, session: &Session, turns: Vec<Turn>) -> String {
        let bytes = match Response::stored(session, &self.entry).filter(|_| !turns.is_empty()) {
            Some(stored) => json::pretty(&Response { turns, awaits: true, ..stored }),
            None => Response::withdrawn(&self.entry).bytes,
        };
        decode(&bytes).into_owned()
    }

    fn has_room_for(&self, session: &Session, reply: &str) -> bool {
        let (count, bytes) = self.calls_made(session);
        count < MAX_SERVED_CALLS && bytes + reply.len() <= MAX_CALL_BYTES
    }

    /// How many calls the item has had, judged or not, and their size.
    fn calls_made(&self, session: &Session) -> (usize, usize) {
        (self.logged(session))
            .filter(|(request, _)| request.has_calls || request.has_unjudged_call)
            .fold((0, 0), |(count, bytes), (_, length)| (count + 1, bytes + length))
    }

    /// Each request since the item was last reopened, newest first, with the size of its reply.
    fn logged<'a>(&self, session: &'a Session) -> impl Iterator<Item = (&'a Driven, usize)> {
        let events = session.log().events.iter().rev();
        events.take_while(|event| !matches!(event, Event::Reopen { .. })).filter_map(|event| {
            let Event::Reply(reply) = event else { return None };
            Some((reply.driven.as_ref()?, session.file(&reply.path).map_or(0, <[u8]>::len)))
        })
    }
}

/// The job as a program can take it. A first `-`, `/`, `!` or `@` would make it a flag or a command.
fn as_argument(job: &str) -> String {
    let job = job.replace('\0', "\u{fffd}");
    if job.starts_with(char::is_alphanumeric) { job } else { format!("Your job:\n\n{job}") }
}
