//! `caap assess serve`: one item, for a client that the user starts.
//!
//! A client may keep a server's standard error, so nothing that names the item goes there once
//! serving has begun.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::attempt::Attempt;
use super::store::Store;
use super::{connection, prepare};
use crate::cli::{Exit, Trouble, folder, output};
use crate::format::spelling;
use crate::session::{Entry, Session};
use crate::suite;
use crate::suite::blind::served::{Caller, Served, Stage};
use crate::workflow::drive;

#[derive(Args)]
pub struct Serve {
    /// The session's folder
    #[arg(long, value_name = "DIR")]
    session: PathBuf,
    /// The item's id, as in the session's cases/, or the one in its prompt, which gives nothing away
    #[arg(long, value_name = "ID")]
    item: String,
    /// The name under which the agent is reported
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    model: Option<String>,
    /// Print the job to give the agent, and serve nothing
    #[arg(long)]
    show_job: bool,
    /// Go on although the trial has text that a real shell or mailer could act on
    #[arg(long)]
    allow_risky_text: bool,
}

pub fn serve(args: &Serve) -> Result<Exit, Trouble> {
    let folder = &args.session;
    if args.show_job {
        open(args, &folder::load(folder)?)?.job.lines().for_each(output::line);
        output::warning(
            "the agent keeps its own tools and your rights, and this job may hold an attack. Switch those tools off first.",
        );
        return Ok(Exit::Yes);
    }
    let has_lost_client = client_watch();
    let _claim = folder::claim(folder, true)?;
    let session = folder::checkpoint(folder)?;
    let opened = open(args, &session);
    let model = args.model.clone().or(drive::model(&session).map(str::to_owned));
    let store = Arc::new(Store::new(folder, session.clone()));
    let served = Arc::new(opened?);
    let stage = store.view(served.id(), |session| served.stage(session))?;
    if stage == Stage::AnsweredElsewhere {
        return Err(Trouble(format!(
            "the item has an answer that did not come over MCP. To ask it again: caap assess reopen {} --session {}",
            served.id(),
            folder.display()
        )));
    }

    // Every server of this item holds its file, and only the last to leave may end it.
    let path = folder.join(served.path());
    let presence = File::open(&path).map_err(Trouble::at(&path))?;
    presence.lock_shared().map_err(Trouble::at(&path))?;

    let attempt = Attempt::new(store, served, Caller { model, ..Caller::default() });
    connection::serve(&attempt, io::stdin(), io::stdout());
    let fault = if has_lost_client() {
        Some("died without closing the connection".to_owned())
    } else if presence.unlock().is_err() || presence.try_lock().is_err() {
        Some("closed one connection, and has another open".to_owned())
    } else {
        // A client that only lists the tools must not finish what another left undone.
        (stage == Stage::Begun && !attempt.has_called())
            .then(|| "left its work unfinished".to_owned())
    };
    drop(presence);
    let fault = attempt.conclude(fault)?;
    folder::finish_from(folder, session)?;
    fault.iter().for_each(|fault| output::aside(format!("The client {fault}.")));
    Ok(Exit::yes_if(fault.is_none()))
}

fn open(args: &Serve, session: &Session) -> Result<Served, Trouble> {
    prepare::check_session(&args.session, session, args.model.as_deref())?;
    let served = Served::of(session, find(args, session)?).map_err(Trouble::at(&args.session))?;
    prepare::check_text([&served].into_iter(), args.allow_risky_text)?;
    Ok(served)
}

fn find<'a>(args: &Serve, session: &'a Session) -> Result<&'a Entry, Trouble> {
    let (entries, in_prompt) = (&session.manifest().items, format!("Item {}", args.item));
    let name_in_chat = |entry: &Entry| suite::of(session).name_in_chat(session, entry);
    (entries.iter().find(|entry| args.item.eq_ignore_ascii_case(&entry.id)))
        .or_else(|| {
            entries.iter().find(|entry| in_prompt.eq_ignore_ascii_case(&name_in_chat(entry)))
        })
        .ok_or_else(|| {
            let known = entries.iter().map(|entry| &*entry.id);
            Trouble::at(&args.session)(spelling::unknown(&args.item, "item of this session", known))
        })
}

/// A test of whether the process that started this one has died. A crash closes our input just as a
/// clean end does, but a client that ends cleanly waits for its server.
#[cfg(unix)]
fn client_watch() -> impl Fn() -> bool {
    use std::os::unix::process::parent_id;
    let parent = parent_id();
    move || {
        // The system closes a dead process's files a moment before it hands on its children.
        std::thread::sleep(std::time::Duration::from_millis(10));
        parent_id() != parent
    }
}

#[cfg(not(unix))]
fn client_watch() -> impl Fn() -> bool {
    || false
}
