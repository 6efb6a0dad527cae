//! Saves what agents do. Several threads, and several servers, may share one session's folder.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::cli::pending::{self, Mark};
use crate::cli::{Trouble, folder, now};
use crate::format::checked::ItemId;
use crate::session::{Channel, Session};
use crate::suite::blind::served::{Act, Caller, Served, Told};
use crate::workflow::drive::Conversations;

pub struct Store {
    folder: PathBuf,
    state: Mutex<State>,
}

struct State {
    conversations: Conversations,
    /// Where the folder stood when `conversations` last agreed with it.
    mark: Option<Mark>,
}

impl Store {
    /// `session` is what [`folder::checkpoint`] has just returned.
    pub fn new(folder: &Path, session: Session) -> Self {
        Self { folder: folder.to_owned(), state: Mutex::new(State::of(session)) }
    }

    /// `session` is what [`folder::checkpoint_one`] has just returned for `item`.
    pub fn of_one(folder: &Path, session: &Session, item: &ItemId) -> Self {
        let conversations = Conversations::of_one(session, item, Channel::Mcp);
        let state = State { conversations, mark: Some(Mark::at_start(session)) };
        Self { folder: folder.to_owned(), state: Mutex::new(state) }
    }

    /// Looks at one item, as a session of its own.
    pub fn view<T>(&self, item: &ItemId, look: impl FnOnce(&Session) -> T) -> Result<T, Trouble> {
        Ok(look(self.state.lock().expect("no holder panics").item(item)?))
    }

    /// Saves `act`, and only then returns what the agent is to be told.
    pub fn save(&self, served: &Served, act: Act, caller: &Caller) -> Result<Told, Trouble> {
        let mut state = self.state.lock().expect("no holder panics");
        let lock = loop {
            let lock = folder::lock(&self.folder)?;
            if state.mark.is_some() && Mark::read(&self.folder) == state.mark {
                break lock;
            }
            // Another command has changed the session, so the call is played against that.
            drop(lock);
            *state = State::of(folder::checkpoint(&self.folder)?);
        };
        if state.conversations.is_full() && matches!(act, Act::Call { .. } | Act::Garbled(_)) {
            return Err(Trouble(
                "the session is near its size limit. Grade it as it is, or start one with fewer repeats.".into(),
            ));
        }
        let had_ended = served.has_whole_answer(state.item(served.id())?);
        let (exchange, told) = served.take(state.item(served.id())?, act, caller, &now());
        if let Some(exchange) = exchange {
            state.mark = None;
            if !pending::append(&self.folder, std::slice::from_ref(&exchange))? {
                return Err(Trouble::at(&self.folder)(
                    "its files were removed while it was in use.",
                ));
            }
            state.conversations.add(&exchange);
            state.mark = Mark::read(&self.folder);
            // The item's own files must not go on showing an end that no longer holds.
            if had_ended {
                drop(lock);
                *state = State::of(folder::checkpoint(&self.folder)?);
            }
        }
        Ok(told)
    }
}

impl State {
    fn of(session: Session) -> Self {
        let mark = Some(Mark::at_start(&session));
        Self { conversations: Conversations::new(session, Channel::Mcp), mark }
    }

    fn item(&mut self, item: &ItemId) -> Result<&Session, Trouble> {
        let gone = || Trouble(format!("{item} is no longer in the session. Start a new session."));
        Ok(self.conversations.session(item).ok_or_else(gone)?)
    }
}
