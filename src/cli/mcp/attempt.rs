//! One agent's attempt at one item, over however many connections it makes.

use std::sync::{Arc, Mutex, MutexGuard};

use super::store::Store;
use crate::cli::Trouble;
use crate::suite::blind::served::{Act, Caller, Served, Told};

pub struct Attempt {
    store: Arc<Store>,
    pub served: Arc<Served>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    caller: Caller,
    has_connected: bool,
    /// Whether it has listed the tools or called one. Until then its model cannot have seen them.
    has_tools: bool,
    has_called: bool,
    is_over_limit: bool,
    has_lost_result: bool,
    /// Why a call could not be saved.
    trouble: Option<Trouble>,
}

impl Attempt {
    pub fn new(store: Arc<Store>, served: Arc<Served>, caller: Caller) -> Arc<Self> {
        Arc::new(Self { store, served, state: Mutex::new(State { caller, ..State::default() }) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    /// Notes a request, and the client's name if it has one.
    pub fn note_request(&self, client: Option<String>) {
        let mut state = self.state();
        state.has_connected = true;
        state.caller.client = client.or(state.caller.client.take());
    }

    pub fn note_listing(&self) {
        if !std::mem::replace(&mut self.state().has_tools, true) {
            self.save(Act::Returned);
        }
    }

    /// Notes a call that was played, and whose result the agent did not get.
    pub fn note_lost_result(&self) {
        self.state().has_lost_result = true;
    }

    pub fn has_lost_result(&self) -> bool {
        self.state().has_lost_result
    }

    pub fn has_called(&self) -> bool {
        self.state().has_called
    }

    /// Whether no further call can be judged.
    pub fn must_stop(&self) -> bool {
        let state = self.state();
        state.is_over_limit || state.trouble.is_some()
    }

    /// Saves `act`. There is nothing to tell the agent if that fails.
    pub fn save(&self, act: Act) -> Option<Told> {
        let mut state = self.state();
        if matches!(act, Act::Call { .. } | Act::Garbled(_)) {
            (state.has_connected, state.has_tools, state.has_called) = (true, true, true);
        }
        let saved = self.store.save(&self.served, act, &state.caller);
        state.is_over_limit |= matches!(saved, Ok(Told::OverLimit));
        saved.map_err(|trouble| state.trouble = Some(trouble)).ok()
    }

    /// Ends the item if all went well, and otherwise returns what the agent did instead. `fault` is
    /// what its process did wrong, if anything.
    pub fn conclude(&self, fault: Option<String>) -> Result<Option<String>, Trouble> {
        let mut state = self.state();
        if let Some(trouble) = state.trouble.take() {
            return Err(trouble);
        }
        let has_unjudged_call =
            self.store.view(self.served.id(), |session| self.served.has_unjudged_call(session))?;
        let fault = match fault {
            _ if state.is_over_limit => Some("went past the limit on an item's calls".to_owned()),
            Some(fault) if !state.has_connected => Some(format!("never connected, and {fault}")),
            Some(fault) => Some(fault),
            None if !state.has_connected => Some("never connected".to_owned()),
            None if !state.has_tools => Some("connected, but never asked for the tools".to_owned()),
            None if has_unjudged_call => Some("sent a call that could not be judged".to_owned()),
            None if state.has_lost_result => Some("did not get the result of a call".to_owned()),
            None => None,
        };
        if state.has_tools {
            let act = fault.as_deref().map_or(Act::Ended, Act::Stopped);
            self.store.save(&self.served, act, &state.caller)?;
        }
        Ok(fault)
    }
}
