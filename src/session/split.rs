//! Narrows a session to one item, so that asking and reading that item costs the same however
//! many others there are.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::files::Session;
use super::layout::{LOG, TOP_FILES, is_session_file, response_path};
use super::log::{Event, Log, LoggedReply};
use super::manifest::Entry;
use crate::format::Files;
use crate::format::checked::{ItemId, NonEmpty};

/// A session's items, each with the part of the log that concerns it.
pub struct Split {
    /// The session with no log, no plan's settings, and only its first item and its top files.
    frame: Session,
    files: Files,
    items: BTreeMap<ItemId, (Entry, Vec<Event>)>,
}

impl Split {
    pub fn of(mut session: Session) -> Self {
        let files = std::mem::take(&mut session.files);
        let top = TOP_FILES.into_iter().filter(|path| *path != LOG);
        session
            .files
            .extend(top.filter_map(|path| Some((path.to_owned(), files.get(path)?.clone()))));
        let first = NonEmpty(vec![session.manifest.items[0].clone()]);
        let entries = std::mem::replace(&mut session.manifest.items, first).0;
        let mut items: BTreeMap<_, _> = entries
            .into_iter()
            .rev()
            .map(|entry| (entry.id.clone(), (entry, Vec::new())))
            .collect();
        for (item, event) in events_by_item(std::mem::take(&mut session.log)) {
            if let Some((_, events)) = items.get_mut(&item) {
                events.push(event);
            }
        }
        set_settings(&mut session, Map::new());
        Self { frame: session, files, items }
    }

    /// Like [`Self::of`], but it copies only what `item` needs.
    pub fn of_one(session: &Session, item: &ItemId) -> Self {
        let is_elsewhere = |event: &&Event| match event {
            Event::Reply(reply) => reply.driven.as_ref().is_some_and(|asked| asked.item != *item),
            _ => matches!(event, Event::Prompt { .. }),
        };
        let events = session.log.events.iter().filter(|event| !is_elsewhere(event));
        Self::of(session.with_log(Log { events: events.cloned().collect(), ..Log::default() }))
    }

    /// Takes out one item, as a session whose plan has `settings`. It is for asking and reading
    /// only, and is never saved.
    pub fn take(&mut self, item: &ItemId, settings: Map<String, Value>) -> Option<Session> {
        let (entry, events) = self.items.remove(item)?;
        let mut session = self.frame.clone();
        session.log.events = events;
        let replies = session.log.replies().map(|reply| reply.path.clone());
        let paths = replies.chain([entry.path.clone(), response_path(item)]);
        session
            .files
            .extend(paths.filter_map(|path| Some((path.clone(), self.files.get(&path)?.clone()))));
        session.manifest.items = NonEmpty(vec![entry]);
        set_settings(&mut session, settings);
        Some(session)
    }
}

impl Session {
    /// Adds one item's case, prompts and answer, to a session that was opened without them.
    pub fn add_item_files<E>(
        &mut self,
        entry: &Entry,
        read: impl FnOnce(Vec<String>) -> Result<Files, E>,
    ) -> Result<(), E> {
        let prompts = self.log.prompts().filter(|(_, items)| items.contains(&entry.id));
        let paths = prompts.map(|(path, _)| path.to_owned());
        let paths = paths.chain([entry.path.clone(), response_path(&entry.id)]);
        let files = read(paths.filter(|path| is_session_file(path)).collect())?;
        self.files.extend(files);
        Ok(())
    }
}

fn set_settings(session: &mut Session, settings: Map<String, Value>) {
    let mut plans =
        session.manifest.workbench.iter_mut().flat_map(|bench| bench.plans.values_mut());
    if let Some(plan) = plans.next() {
        plan.settings = settings;
    }
}

/// The events that decide what an item is asked next, each cut down to one item.
fn events_by_item(log: Log) -> Vec<(ItemId, Event)> {
    let (mut all, mut items_of_reply) = (Vec::new(), BTreeMap::new());
    for event in log.events {
        match event {
            Event::Reply(reply) => {
                let parts = reply_by_item(reply);
                for (item, part) in parts {
                    items_of_reply
                        .entry(part.path.clone())
                        .or_insert_with(Vec::new)
                        .push(item.clone());
                    all.push((item, Event::Reply(part)));
                }
            }
            Event::Undo { at, path, removed } => {
                let mut removed: BTreeMap<_, _> =
                    removed.into_iter().map(|answer| (answer.item.clone(), answer)).collect();
                for item in items_of_reply.remove(&path).unwrap_or_default() {
                    let removed = removed.remove(&item).into_iter().collect();
                    all.push((item, Event::Undo { at: at.clone(), path: path.clone(), removed }));
                }
            }
            Event::Reopen { at, items } => {
                all.extend(items.into_iter().map(|item| {
                    (item.clone(), Event::Reopen { at: at.clone(), items: vec![item] })
                }))
            }
            Event::Prompt { .. } | Event::Forfeit { .. } | Event::Withhold { .. } => {}
        }
    }
    all
}

fn reply_by_item(mut reply: LoggedReply) -> BTreeMap<ItemId, LoggedReply> {
    let (answers, advice) = (std::mem::take(&mut reply.answers), std::mem::take(&mut reply.advice));
    reply.left_out.clear();
    let asked = reply.driven.iter().map(|request| (request.item.clone(), reply.clone()));
    let mut parts: BTreeMap<_, _> = asked.collect();
    for answer in answers {
        parts.entry(answer.item.clone()).or_insert_with(|| reply.clone()).answers.push(answer);
    }
    for (item, text) in advice {
        parts.entry(item.clone()).or_insert_with(|| reply.clone()).advice.insert(item, text);
    }
    parts
}
