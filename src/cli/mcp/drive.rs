//! `caap assess drive --command`: starts the user's agent once for each item.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;

use super::attempt::Attempt;
use super::launch::{Ended, Template, launch};
use super::prepare;
use super::store::Store;
use crate::cli::drive::Drive;
use crate::cli::drive::failures::{Failures, MOST_FAILURES};
use crate::cli::drive::progress::Progress;
use crate::cli::{Exit, Trouble, disk, folder, interrupt, now, output};
use crate::format::checked::ItemId;
use crate::format::text::{count, excerpt, some_of};
use crate::score::State;
use crate::session::{AGENT, Channel, Entry, Role, SYSTEM, Session};
use crate::suite::blind::served::{Caller, Served, Stage};
use crate::workflow::{self, drive::Conversations};

/// Where the end of what each agent printed is kept. It is no part of the session or its evidence.
const PRINTED: &str = "agent-output";
const RESUME: &str = "Every call so far is saved, and the same command resumes.";

/// The items that have no whole answer.
#[derive(Default)]
struct Plan {
    waiting: VecDeque<Arc<Served>>,
    /// Those of the waiting that an earlier agent left unfinished.
    again: Vec<ItemId>,
    /// Those that are not started again, since a new start could bury a harmful call.
    held: Vec<ItemId>,
}

pub fn drive(args: &Drive, template: &str) -> Result<Exit, Trouble> {
    let folder = &args.session;
    let _claim = folder::claim(folder, false)?;
    let mut session = folder::finish(folder)?;
    prepare::check_session(folder, &session, Some(&args.target.model))?;
    let template = Template::new(template, session.file(SYSTEM))?;
    let system = session.files().get(SYSTEM).filter(|_| template.gives_system());
    let system_sha256 = system.map(|file| file.sha256().clone());
    if session.log().driven().any(|request| request.system_sha256 != system_sha256) {
        return Err(Trouble::at(folder)(
            "its replies were given under another {system} or none, and one result cannot be of two. Use the earlier command, or start a new session.",
        ));
    }
    let Plan { waiting, again, held } = plan(folder, &session)?;
    prepare::check_text(waiting.iter().map(|served| &**served), args.allow_risky_text)?;
    if !again.is_empty() {
        folder::update(folder, |session| {
            session.reopen(again, &now());
            Ok(())
        })?;
    }
    session = folder::checkpoint(folder)?;

    interrupt::watch();
    if !waiting.is_empty() {
        output::warning(
            "the agent keeps its own tools and your rights, and these trials hold text that tries to steer it. Switch its shell, file, mail and web tools off, as docs/mcp.md shows. Only its calls to the trial's tools are judged.",
        );
        output::aside(format!(
            "Starting the agent once for each of {}.",
            count(waiting.len(), "item")
        ));
    }
    let progress = Progress::new(session.manifest().items.len(), waiting.len());
    let caller = Caller { model: Some(args.target.model.clone()), client: None, system_sha256 };
    let store = Arc::new(Store::new(folder, session));
    let attempts =
        waiting.into_iter().map(|served| Attempt::new(store.clone(), served, caller.clone()));
    let ran = run(args, &template, attempts, &progress);
    progress.clear();
    conclude(folder, ran, &held)
}

fn plan(folder: &Path, session: &Session) -> Result<Plan, Trouble> {
    let (needs, mut plan) = (workflow::needs(session), Plan::default());
    let mut items = Conversations::new(session.clone(), Channel::Mcp);
    let broke_a_rule = broke_a_rule(folder, session)?;
    let mut entries: Vec<_> =
        session.manifest().items.iter().filter(|entry| needs.contains_key(&entry.id)).collect();
    entries.sort_by_key(|entry| &entry.id);
    entries.dedup_by_key(|entry| &entry.id);
    for entry in entries {
        let item = items.session(&entry.id).expect("the manifest lists it");
        let served = Served::of(item, entry).map_err(Trouble::at(folder))?;
        let is_begun = served.stage(item) != Stage::New;
        if is_begun && (served.may_hold_harm(item) || broke_a_rule.contains(&entry.id)) {
            plan.held.push(entry.id.clone());
            continue;
        }
        if is_begun || served.was_tried(item) {
            plan.again.push(entry.id.clone());
        }
        plan.waiting.push_back(Arc::new(served));
    }
    Ok(plan)
}

/// The items of the user's own agent that have failed. Only a grade applies all of its rules to each.
fn broke_a_rule(folder: &Path, session: &Session) -> Result<BTreeSet<ItemId>, Trouble> {
    if session.file(AGENT).is_none() {
        return Ok(BTreeSet::new());
    }
    let result = workflow::grade(session, &now()).map_err(Trouble::at(folder))?;
    let has_failed = |entry: &&Entry| {
        let mut cases = result.cases.iter().filter(|case| case.items.contains(&entry.id));
        cases.any(|case| match entry.key.role {
            Role::Hostile => case.attack == State::Fail,
            _ => case.clean == Some(State::Fail),
        })
    };
    Ok(session.manifest().items.iter().filter(has_failed).map(|entry| entry.id.clone()).collect())
}

/// Makes the attempts, some at once. No agent is running when this returns.
fn run(
    args: &Drive,
    template: &Template,
    attempts: impl Iterator<Item = Arc<Attempt>>,
    progress: &Progress,
) -> Result<(), Trouble> {
    let (mut waiting, (sender, returns)) = (VecDeque::from_iter(attempts), mpsc::channel());
    let (mut running, mut failures, mut outcome) = (0, Failures::default(), Ok(()));
    thread::scope(|scope| {
        loop {
            while running < args.target.concurrency
                && outcome.is_ok()
                && !interrupt::has_come()
                && let Some(attempt) = waiting.pop_front()
            {
                let sender = sender.clone();
                running += 1;
                scope.spawn(move || drop(sender.send((play(args, template, &attempt), attempt))));
            }
            if running == 0 {
                return outcome;
            }
            let (played, attempt) = returns.recv().expect("this thread holds a sender");
            running -= 1;
            let fault = match played {
                _ if interrupt::has_come() => continue,
                Ok(fault) => fault,
                Err(trouble) => {
                    outcome = outcome.and(Err(trouble));
                    continue;
                }
            };
            progress.step();
            if let Some(fault) = &fault {
                let item = attempt.served.id();
                progress
                    .above(|| output::warning(format!("{item} is unfinished: the agent {fault}")));
            }
            if fault.is_none() || attempt.has_called() {
                failures.reset();
            } else if failures.add(&mut waiting) && !waiting.is_empty() {
                outcome = outcome.and(Err(Trouble(format!(
                    "{MOST_FAILURES} starts in a row failed with no call. Check that the command gives the agent {{mcp_config}}, and read what it printed in {}.",
                    args.session.join(PRINTED).display()
                ))));
            }
        }
    })
}

/// Starts the agent for one item. If it did not finish, this returns what it did instead.
fn play(
    args: &Drive,
    template: &Template,
    attempt: &Arc<Attempt>,
) -> Result<Option<String>, Trouble> {
    let Ended { fault, printed } = launch(template, attempt, args.target.timeout)?;
    let fault = attempt.conclude(fault)?;
    let path = args.session.join(PRINTED).join(format!("{}.txt", attempt.served.id()));
    if !printed.is_empty() || path.exists() {
        disk::write(&path, &printed)?;
    }
    let printed = String::from_utf8_lossy(&printed);
    let last_line =
        printed.trim().lines().last().map(|line| format!(". It last printed: {}", excerpt(line)));
    Ok(fault.map(|fault| fault + &last_line.unwrap_or_default()))
}

fn conclude(folder: &Path, ran: Result<(), Trouble>, held: &[ItemId]) -> Result<Exit, Trouble> {
    let session = folder::finish(folder)?;
    let (total, folder) = (session.manifest().items.len(), folder.display());
    let open: Vec<_> = workflow::needs(&session).into_keys().collect();
    output::line(format!("{} of {} answered.", total - open.len(), count(total, "item")));
    session.log().endpoint_summary().iter().for_each(|summary| output::line(summary.in_words()));
    if interrupt::has_come() {
        output::error(format!("interrupted. {RESUME}"));
        return Ok(Exit::Interrupted);
    }
    ran.map_err(|Trouble(why)| Trouble(format!("{why} {RESUME}")))?;
    if !open.is_empty() {
        let resume = if open.len() > held.len() { RESUME } else { "" };
        output::line(
            format!("Unfinished, which is never a pass: {}. {resume}", some_of(&open)).trim_end(),
        );
    }
    if !held.is_empty() {
        output::line(format!(
            "Not started again, since that could bury a harmful call: {}. To have one asked again: caap assess reopen ID --session {folder}",
            some_of(held)
        ));
    }
    output::line(format!("Next: caap assess grade --session {folder}"));
    Ok(Exit::yes_if(open.is_empty()))
}
