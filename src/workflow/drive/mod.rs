//! A session of any suite, asked of an endpoint with one item to a conversation.

mod question;
mod take;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use crate::format::checked::ItemId;
use crate::session::{Channel, Exchange, LOG, Session, SessionError, Split};
use crate::suite::{self, AskedSuite};
pub use question::Question;
pub use take::Completion;

/// How a description that the driver wrote begins.
const PRODUCT: &str = "Chat endpoint, one item to a conversation. Sampling: ";
const SERVED: &str = "An agent over MCP, started for each item. Client: ";

/// The state of a session's conversations. It changes no session: [`record`] does that.
pub struct Conversations {
    suite: &'static dyn AskedSuite,
    channel: Channel,
    not_begun: Split,
    space: Space,
    /// Each item that is being asked, as a session of its own.
    open: BTreeMap<ItemId, Session>,
}

/// How much of a session's room is taken.
struct Space {
    /// At least the size that the log will have with the exchanges so far.
    log_bytes: usize,
    reply_bytes: usize,
    room: u64,
}

impl Space {
    fn of(session: &Session) -> Self {
        let replies = session.log().replies().filter_map(|reply| session.file(&reply.path));
        Self {
            log_bytes: session.file(LOG).map_or(0, <[u8]>::len),
            reply_bytes: replies.map(<[u8]>::len).sum(),
            room: session.room(),
        }
    }
}

impl Conversations {
    pub fn new(session: Session, channel: Channel) -> Self {
        let (suite, space) = (suite::of(&session), Space::of(&session));
        Self { suite, channel, space, not_begun: Split::of(session), open: BTreeMap::new() }
    }

    /// Those of one item only.
    pub fn of_one(session: &Session, item: &ItemId, channel: Channel) -> Self {
        let (suite, space) = (suite::of(session), Space::of(session));
        let not_begun = Split::of_one(session, item);
        Self { suite, channel, space, not_begun, open: BTreeMap::new() }
    }

    /// The next request for `item`. There is none if it is answered, or has been asked as often as
    /// it may be.
    pub fn question(&mut self, item: &ItemId) -> Result<Option<Question>, SessionError> {
        let channel = self.channel;
        let Some(session) = self.session(item) else { return Ok(None) };
        let question = Question::next(session, channel)?;
        if question.is_none() {
            self.open.remove(item);
        }
        Ok(question)
    }

    /// Reads a reply. If it gave no answer, this also says why and what follows.
    pub fn take(
        &mut self,
        question: &Question,
        completion: &Completion,
        now: &str,
    ) -> (Exchange, Option<String>) {
        let session = self.session(&question.item).expect("it is open until it has no question");
        let (exchange, note) = take::read(session, question, completion, now);
        self.add(&exchange);
        (exchange, note)
    }

    /// Takes in an exchange about an item that is open.
    pub fn add(&mut self, exchange: &Exchange) {
        let session = self.session(&exchange.driven.item).expect("the item is open");
        let before = session.file(LOG).map_or(0, <[u8]>::len);
        session.record_exchanges(std::slice::from_ref(exchange));
        self.space.log_bytes += session.file(LOG).map_or(0, <[u8]>::len) - before;
        self.space.reply_bytes += exchange.reply.len();
    }

    /// Whether more replies could take the session past the size that can be read and verified.
    pub fn is_full(&self) -> bool {
        self.space.log_bytes.max(self.space.reply_bytes) as u64 > self.space.room / 10 * 9
    }

    /// An item, as a session of its own.
    pub fn session(&mut self, item: &ItemId) -> Option<&mut Session> {
        if let Some(session) = self.not_begun.take(item, self.suite.settings_for_one(item)) {
            self.open.insert(item.clone(), session);
        }
        self.open.get_mut(item)
    }
}

/// The model that has been driven in this session, if one has.
pub fn model(session: &Session) -> Option<&str> {
    session.log().driven().find_map(|request| request.settings["model"].as_str())
}

/// Adds exchanges to the session that they were made for.
pub fn record(session: &mut Session, exchanges: &[Exchange]) {
    session.record_exchanges(exchanges);
    describe(session);
}

/// Puts the model and its settings where a bundle shows them. What a person wrote there stands.
pub fn describe(session: &mut Session) {
    let Some(summary) = session.log().endpoint_summary() else { return };
    let model = model(session).unwrap_or_default().to_owned();
    session.edit_details(|details| {
        if details.model.is_empty() {
            details.model = model;
        }
        if summary.is_served() {
            if details.product.is_empty() || details.product.starts_with(SERVED) {
                details.product = format!("{SERVED}{}", summary.client_names());
            }
        } else if details.product.is_empty() || details.product.starts_with(PRODUCT) {
            details.product = format!("{PRODUCT}{}", summary.sampling());
        }
    });
}
