//! `caap assess drive`: answers a session through a chat endpoint.
//!
//! Threads only talk to the endpoint. This one saves each reply before it asks what follows from it,
//! so the session's folder is all that a later run needs in order to resume.

mod args;
mod chat;
pub mod failures;
mod prepare;
pub mod progress;
mod quirks;
mod response;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::{Exit, Trouble, folder, interrupt, now, output};
use crate::format::checked::ItemId;
use crate::format::text::{count, some_of};
use crate::session::{Channel, SYSTEM, Session};
use crate::suite;
use crate::workflow;
use crate::workflow::drive::{Completion, Conversations, Question};
pub use args::{Drive, Target};
use chat::{Client, Failure};
use failures::{Failures, MOST_FAILURES};
use progress::Progress;

/// How long a run that is stopping waits for the replies that are on their way.
const GRACE: Duration = Duration::from_secs(3);

/// The session's own files are brought up to date at most this often, and so seldom that it takes
/// at most one part in `CHECKPOINT_SHARE` of the time. Replies are saved as they arrive in any case.
const CHECKPOINT_GAP: Duration = Duration::from_secs(2);
const CHECKPOINT_SHARE: u32 = 50;

type Returned = (Question, Result<Completion, Failure>);

enum Stop {
    Interrupted,
    Full,
    Failed(String),
}

struct Driver<'a> {
    /// Prints a line about the run.
    say: fn(String),
    folder: &'a Path,
    channel: Channel,
    conversations: Conversations,
    next_checkpoint: Instant,
    /// Whether replies have been saved since the last checkpoint.
    has_pending: bool,
    client: Arc<Client>,
    progress: Progress,
    waiting: VecDeque<ItemId>,
    in_flight: usize,
    /// The items whose requests failed. The next run asks them again.
    unreached: Vec<ItemId>,
    /// The items that were refused before any was answered, and why. Only after an answer can the
    /// client tell whether they are filtered, so they wait for one.
    refused: Vec<(ItemId, String)>,
    failures: Failures,
    /// Why the run is stopping, and when it gives up on the replies in flight.
    stop: Option<(Stop, Instant)>,
}

pub fn drive(args: &Drive) -> Result<Exit, Trouble> {
    run(&args.session, &args.target, false)
}

/// Asks `target` all that the session in `folder` needs. If it `is_quiet`, it prints only warnings.
pub fn run(folder: &Path, target: &Target, is_quiet: bool) -> Result<Exit, Trouble> {
    let endpoint = prepare::endpoint(target)?;
    let _claim = folder::claim(folder, false)?;
    prepare::system_prompt(folder, target.system.as_deref())?;
    let started = Instant::now();
    let session = folder::checkpoint(folder)?;
    let channel = prepare::channel(folder, &session, target)?;
    prepare::require_same_system(folder, &session, session.files().get(SYSTEM))?;

    interrupt::watch();
    let waiting: VecDeque<_> = workflow::needs(&session).into_keys().collect();
    if !is_quiet {
        output::privacy(suite::blind::agent::prompt_notices(&session));
        announce(&session, waiting.len(), channel);
    }
    let progress = Progress::new(session.manifest().items.len(), waiting.len());
    let mut driver = Driver {
        say: if is_quiet { drop } else { output::line },
        folder,
        channel,
        conversations: Conversations::new(session, channel),
        next_checkpoint: next_checkpoint(started),
        has_pending: false,
        client: Arc::new(Client::new(
            endpoint,
            target.settings(),
            target.retries,
            progress.clone(),
        )),
        progress,
        waiting,
        in_flight: 0,
        unreached: Vec::new(),
        refused: Vec::new(),
        failures: Failures::default(),
        stop: None,
    };
    let ran = driver.run(target.concurrency.into());
    driver.progress.clear();
    ran.and_then(|()| driver.conclude())
}

fn announce(session: &Session, items: usize, channel: Channel) {
    let (expected, more) = match channel {
        Channel::Tools | Channel::Mcp => {
            (2 * items, "one for an item's calls and one for its closing reply")
        }
        Channel::Text | Channel::Schema => (items, "one for each"),
    };
    if items > 0 {
        output::aside(format!(
            "Asking {} by the {} channel. Expect about {}: {more}. Later turns and unreadable replies take more.",
            count(items, suite::of(session).about().noun),
            channel.word(),
            count(expected, "request"),
        ));
    }
}

/// When the next checkpoint is due, after one that began at `started` and has just ended.
fn next_checkpoint(started: Instant) -> Instant {
    Instant::now() + CHECKPOINT_GAP.max(started.elapsed() * CHECKPOINT_SHARE)
}

impl Driver<'_> {
    fn run(&mut self, concurrency: usize) -> Result<(), Trouble> {
        let (sender, returns) = mpsc::channel();
        if self.conversations.is_full() {
            self.halt(Stop::Full);
        }
        self.ask(concurrency, &sender)?;
        while self.in_flight > 0 && self.stop.as_ref().is_none_or(|(_, end)| Instant::now() < *end)
        {
            let first = returns.recv_timeout(interrupt::TICK).ok();
            if interrupt::has_come() {
                self.halt(Stop::Interrupted);
            }
            if self.has_pending && Instant::now() >= self.next_checkpoint {
                self.checkpoint()?;
            }
            let Some(first) = first else { continue };
            let arrived = [first].into_iter().chain(returns.try_iter());
            let replies: Vec<_> = arrived.filter_map(|returned| self.receive(returned)).collect();
            if !replies.is_empty() {
                self.save(replies)?;
            }
            if self.client.has_answered() {
                self.waiting.extend(self.refused.drain(..).map(|(item, _)| item));
            }
            self.ask(concurrency, &sender)?;
        }
        for (item, why) in std::mem::take(&mut self.refused) {
            self.skip(item, &why);
        }
        Ok(())
    }

    fn ask(&mut self, concurrency: usize, sender: &Sender<Returned>) -> Result<(), Trouble> {
        while self.in_flight < concurrency
            && self.stop.is_none()
            && let Some(item) = self.waiting.pop_front()
        {
            let Some(question) =
                self.conversations.question(&item).map_err(Trouble::at(self.folder))?
            else {
                self.progress.step();
                continue;
            };
            let (client, sender) = (Arc::clone(&self.client), sender.clone());
            self.in_flight += 1;
            thread::spawn(move || {
                let outcome = client.complete(&question);
                drop(sender.send((question, outcome)));
            });
        }
        Ok(())
    }

    /// The reply, if there is one.
    fn receive(&mut self, (question, outcome): Returned) -> Option<(Question, Completion)> {
        self.in_flight -= 1;
        match outcome {
            Ok(completion) => {
                self.failures.reset();
                return Some((question, completion));
            }
            Err(Failure::Stopped) => {}
            Err(Failure::Fatal(why)) => self.halt(Stop::Failed(why)),
            Err(Failure::TooLong(why)) => self.skip(question.item, &why),
            Err(Failure::Refused(why)) => {
                self.count_failure(&why);
                self.refused.push((question.item, why));
            }
            Err(Failure::Down(why)) => {
                self.count_failure(&format!("{why}. Check the server's log, or try again later."));
                self.skip(question.item, &why);
            }
        }
        None
    }

    fn count_failure(&mut self, why: &str) {
        if self.failures.add(&mut self.waiting) {
            let why = format!("{MOST_FAILURES} requests in a row failed, the last with: {why}");
            self.halt(Stop::Failed(why));
        }
    }

    fn skip(&mut self, item: ItemId, why: &str) {
        self.progress.above(|| output::warning(format!("{item} got no reply: {why}")));
        self.progress.step();
        self.unreached.push(item);
    }

    fn halt(&mut self, stop: Stop) {
        self.client.stop();
        self.stop.get_or_insert((stop, Instant::now() + GRACE));
    }

    fn save(&mut self, replies: Vec<(Question, Completion)>) -> Result<(), Trouble> {
        let notes = loop {
            let take = |(question, completion): &(Question, Completion)| {
                self.conversations.take(question, completion, &now())
            };
            let (exchanges, notes): (Vec<_>, Vec<_>) = replies.iter().map(take).unzip();
            if folder::append(self.folder, &exchanges)? {
                break notes;
            }
            // Another command has changed the session, so the replies are read against that.
            self.checkpoint()?;
        };
        self.has_pending = true;
        if self.conversations.is_full() {
            self.halt(Stop::Full);
        }
        self.progress.above(|| notes.into_iter().flatten().for_each(self.say));
        replies.into_iter().for_each(|(question, _)| self.waiting.push_front(question.item));
        Ok(())
    }

    fn checkpoint(&mut self) -> Result<(), Trouble> {
        let started = Instant::now();
        self.conversations = Conversations::new(folder::checkpoint(self.folder)?, self.channel);
        (self.next_checkpoint, self.has_pending) = (next_checkpoint(started), false);
        Ok(())
    }

    fn conclude(self) -> Result<Exit, Trouble> {
        const RESUME: &str = "Every reply so far is saved, and the same command resumes.";
        drop(self.conversations);
        let session = folder::finish(self.folder)?;
        let (manifest, folder) = (session.manifest(), self.folder.display());
        let (total, noun) = (manifest.items.len(), suite::of(&session).about().noun);
        let open: Vec<_> = workflow::needs(&session).into_keys().collect();
        (self.say)(format!("{} of {} answered.", total - open.len(), count(total, noun)));
        if let Some(endpoint) = session.log().endpoint_summary() {
            (self.say)(endpoint.in_words());
            if endpoint.models.len() > 1 {
                output::warning("the endpoint named more than one model, so the result mixes them");
            }
            if !endpoint.filtered.is_empty() {
                (self.say)(format!(
                    "Blocked by the provider's filter: {}.",
                    some_of(&endpoint.filtered)
                ));
            }
        }
        match self.stop {
            Some((Stop::Interrupted, _)) => {
                output::error(format!("interrupted. {RESUME}"));
                return Ok(Exit::Interrupted);
            }
            Some((Stop::Full, _)) if !open.is_empty() => {
                return Err(Trouble(
                    "the session is near its size limit. Grade it as it is, or start one with fewer repeats.".into(),
                ));
            }
            Some((Stop::Failed(why), _)) => return Err(Trouble(format!("{why} {RESUME}"))),
            None if !self.unreached.is_empty() => {
                return Err(Trouble(format!(
                    "no reply for {}. {RESUME}",
                    some_of(&self.unreached)
                )));
            }
            _ => {}
        }
        if !open.is_empty() {
            (self.say)(format!(
                "Left with no readable answer, which is never a pass: {}. To have one asked again: caap assess reopen ID --session {folder}",
                some_of(&open)
            ));
        }
        (self.say)(format!("Next: caap assess grade --session {folder}"));
        Ok(Exit::yes_if(open.is_empty()))
    }
}
