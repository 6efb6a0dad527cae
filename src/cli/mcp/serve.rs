//! `caap assess serve`: one item, for a client that the user starts.
//!
//! A client may keep a server's standard error, so nothing that names the item goes there once
//! serving has begun.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::attempt::Attempt;
use super::presence::{self, Presence};
use super::store::Store;
use super::{client_watch, connection, prepare};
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
        let session = folder::load(folder)?;
        open(args, &session, find(args, &session)?)?.job.lines().for_each(output::line);
        output::warning(
            "the agent keeps its own tools and your rights, and this job may hold an attack. Switch those tools off first.",
        );
        return Ok(Exit::Yes);
    }
    let has_lost_client = client_watch::start();
    let _claim = folder::claim(folder, true)?;
    let turn = presence::turn(folder).map_err(Trouble::at(folder))?;
    let (session, entry) = folder::checkpoint_one(folder, |session| find(args, session).cloned())?;
    let served = Arc::new(open(args, &session, &entry)?);
    let model = args.model.clone().or(drive::model(&session).map(str::to_owned));
    let store = Arc::new(Store::of_one(folder, &session, &entry.id));
    let stage = store.view(&entry.id, |session| served.stage(session))?;
    if stage == Stage::AnsweredElsewhere {
        return Err(Trouble(format!(
            "the item has an answer that did not come over MCP. To ask it again: caap assess reopen {} --session {}",
            entry.id,
            folder.display()
        )));
    }
    let presence =
        Presence::join(folder, &entry.id, stage == Stage::Begun).map_err(Trouble::at(folder))?;
    drop(turn);

    let attempt = Attempt::new(store, served, Caller { model, ..Caller::default() });
    connection::serve(&attempt, io::stdin(), io::stdout());
    let fault = leave(folder, &attempt, presence, has_lost_client())?;
    folder::finish_one(folder, session, &entry.id)?;
    if let Some(fault) = &fault {
        output::aside(format!(
            "The client {fault}. If no other connection finishes its work, use `caap assess reopen`, and then start the client afresh."
        ));
    }
    Ok(Exit::yes_if(fault.is_none()))
}

/// Only the last server to leave may end the item, and only if none was cut short. Otherwise this
/// returns what the client did.
fn leave(
    folder: &Path,
    attempt: &Attempt,
    presence: Presence,
    has_lost_client: bool,
) -> Result<Option<String>, Trouble> {
    let _turn = presence::turn(folder).map_err(Trouble::at(folder))?;
    let others = presence.others().map_err(Trouble::at(folder))?;
    let fault = match () {
        () if has_lost_client => Some("died without closing the connection"),
        () if !others.cut_short.is_empty() => Some("had a connection that did not end cleanly"),
        () if others.is_running => Some("closed one connection, and has another open"),
        () => None,
    };
    let fault = attempt.conclude(fault.map(str::to_owned))?;
    if !has_lost_client && !attempt.has_lost_result() {
        presence.leave().map_err(Trouble::at(folder))?;
    }
    Ok(fault)
}

fn open(args: &Serve, session: &Session, entry: &Entry) -> Result<Served, Trouble> {
    prepare::check_session(&args.session, session, args.model.as_deref())?;
    let served = Served::of(session, entry).map_err(Trouble::at(&args.session))?;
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
