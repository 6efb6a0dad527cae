//! `log.json`: each prompt issued, which reply gave which answer, and each answer taken back.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::driven::{Channel, Driven, Ending, EndpointSummary};
use super::version::FORMAT_VERSION;
use crate::format::checked::{Digest, ItemId};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Log {
    pub(super) format_version: u64,
    /// Oldest first. Nothing is ever removed.
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(
    clippy::large_enum_variant,
    reason = "most events are replies, so a box would save nothing"
)]
pub enum Event {
    Prompt {
        at: String,
        path: String,
        items: Vec<ItemId>,
    },
    Reply(LoggedReply),
    /// The import of the reply at `path` was taken back.
    Undo {
        at: String,
        path: String,
        removed: Vec<RemovedAnswer>,
    },
    /// These are to be asked again. Their answers stand until new ones arrive.
    Reopen {
        at: String,
        items: Vec<ItemId>,
    },
    /// These score 0 for as long as they have no answer.
    Forfeit {
        at: String,
        items: Vec<ItemId>,
    },
    /// The reply at `path` is left out of the evidence. Its hash and its answers stay.
    Withhold {
        at: String,
        path: String,
    },
}

/// A reply, and what it gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoggedReply {
    pub at: String,
    pub path: String,
    /// Of the reply's bytes.
    pub sha256: Digest,
    pub via: Via,
    pub answers: Vec<LoggedAnswer>,
    /// For each item that the model could mend, what to tell it. This never quotes the reply.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub advice: BTreeMap<ItemId, String>,
    /// The items that it answered in a way that could not be taken.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<ItemId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub driven: Option<Driven>,
}

/// How a reply arrived.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Paste,
    File,
    Mock,
    Drive,
}

/// One answer that a reply gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoggedAnswer {
    pub item: ItemId,
    /// Counted from 1. A self-report has one turn.
    pub turn: u32,
    /// Of the bytes of the response file that was written.
    pub sha256: Digest,
    /// Whether the session had this very answer already.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub repeat: bool,
    /// The text of the different response file that this one took the place of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
}

/// An answer that an undo took out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RemovedAnswer {
    pub item: ItemId,
    pub turn: u32,
    /// The text of its response file.
    pub text: String,
}

impl Default for Log {
    fn default() -> Self {
        Self { format_version: FORMAT_VERSION, events: Vec::new() }
    }
}

impl LoggedReply {
    /// The answers that changed the session.
    pub fn new_answers(&self) -> impl Iterator<Item = &LoggedAnswer> {
        self.answers.iter().filter(|answer| !answer.repeat)
    }
}

impl Log {
    /// Each prompt's path and the items that it asks about.
    pub fn prompts(&self) -> impl DoubleEndedIterator<Item = (&str, &[ItemId])> {
        self.events.iter().filter_map(|event| match event {
            Event::Prompt { path, items, .. } => Some((path.as_str(), items.as_slice())),
            _ => None,
        })
    }

    /// Every reply, undone or not.
    pub fn replies(&self) -> impl DoubleEndedIterator<Item = &LoggedReply> {
        self.events.iter().filter_map(|event| match event {
            Event::Reply(reply) => Some(reply),
            _ => None,
        })
    }

    /// The request of each reply that came from an endpoint.
    pub fn driven(&self) -> impl Iterator<Item = &Driven> {
        self.replies().filter_map(|reply| reply.driven.as_ref())
    }

    /// There is none unless an endpoint has replied.
    pub fn endpoint_summary(&self) -> Option<EndpointSummary> {
        let mut filtered = BTreeSet::new();
        for reply in self.replies() {
            let blocked = reply.driven.iter().filter(|request| request.ending == Ending::Filtered);
            filtered.extend(blocked.map(|request| &request.item));
            for answer in &reply.answers {
                filtered.remove(&answer.item);
            }
        }
        EndpointSummary::of(self.driven(), filtered.into_iter().cloned().collect())
    }

    /// The items for which an agent has sent a call over MCP since they were last reopened.
    pub fn called_over_mcp(&self) -> BTreeSet<&ItemId> {
        let mut called = BTreeSet::new();
        for event in &self.events {
            match event {
                Event::Reply(LoggedReply { driven: Some(request), .. })
                    if request.channel == Channel::Mcp
                        && (request.has_calls || request.has_unjudged_call) =>
                {
                    called.insert(&request.item);
                }
                Event::Reopen { items, .. } => called.retain(|item| !items.contains(item)),
                _ => {}
            }
        }
        called
    }

    /// The hashes of the response files that a mock responder wrote.
    pub fn mock_answers(&self) -> BTreeSet<&Digest> {
        let by_mock = self.replies().filter(|reply| reply.via == Via::Mock);
        by_mock.flat_map(|reply| &reply.answers).map(|answer| &answer.sha256).collect()
    }

    /// The path of the reply that last gave each turn of each item, and was not undone.
    pub fn sources(&self) -> BTreeMap<(&ItemId, u32), &str> {
        let undone = self.undone();
        let replies = self.replies().filter(|reply| !undone.contains(&*reply.path));
        replies
            .flat_map(|reply| {
                reply.answers.iter().map(|answer| ((&answer.item, answer.turn), &*reply.path))
            })
            .collect()
    }

    /// The paths of the replies whose import was undone.
    pub fn undone(&self) -> BTreeSet<&str> {
        let paths = self.events.iter().filter_map(|event| match event {
            Event::Undo { path, .. } => Some(path.as_str()),
            _ => None,
        });
        paths.collect()
    }

    /// The paths of the replies that are left out of the evidence.
    pub fn withheld(&self) -> BTreeSet<&str> {
        let paths = self.events.iter().filter_map(|event| match event {
            Event::Withhold { path, .. } => Some(path.as_str()),
            _ => None,
        });
        paths.collect()
    }

    /// The items for which the tester accepted a 0.
    pub fn forfeited(&self) -> BTreeSet<&ItemId> {
        let items = self.events.iter().flat_map(|event| match event {
            Event::Forfeit { items, .. } => items.as_slice(),
            _ => &[],
        });
        items.collect()
    }

    /// The latest import that changed an answer and has not been undone. There is none if it came
    /// over MCP, since taking back one step could restore an end that a later call put in doubt.
    pub fn undoable(&self) -> Option<&LoggedReply> {
        let undone = self.undone();
        self.replies()
            .rfind(|reply| !undone.contains(&*reply.path) && reply.new_answers().next().is_some())
            .filter(|reply| reply.driven.iter().all(|request| request.channel != Channel::Mcp))
    }

    /// For each item, the text of each answer that was replaced or removed.
    pub fn set_aside(&self) -> BTreeMap<&ItemId, Vec<&str>> {
        let mut texts = BTreeMap::<_, Vec<_>>::new();
        for event in &self.events {
            let answers: Vec<_> = match event {
                Event::Reply(reply) => (reply.answers.iter())
                    .filter_map(|answer| Some((&answer.item, answer.replaced.as_deref()?)))
                    .collect(),
                Event::Undo { removed, .. } => {
                    removed.iter().map(|answer| (&answer.item, &*answer.text)).collect()
                }
                _ => continue,
            };
            answers.into_iter().for_each(|(item, text)| texts.entry(item).or_default().push(text));
        }
        texts
    }

    /// What has happened to items since each was last answered.
    pub fn pending(&self) -> Pending<'_> {
        let (undone, mut pending) = (self.undone(), Pending::default());
        for event in &self.events {
            match event {
                Event::Reopen { items, .. } => pending.reopened.extend(items),
                Event::Reply(reply) if !undone.contains(&*reply.path) => {
                    for answer in &reply.answers {
                        pending.reopened.remove(&answer.item);
                        pending.advice.remove(&answer.item);
                    }
                    pending.advice.extend(reply.advice.iter().map(|(item, text)| (item, &**text)));
                }
                _ => {}
            }
        }
        pending
    }
}

/// The items that are to be asked again, and what to tell the model about each.
#[derive(Default)]
pub struct Pending<'a> {
    pub reopened: BTreeSet<&'a ItemId>,
    pub advice: BTreeMap<&'a ItemId, &'a str>,
}
