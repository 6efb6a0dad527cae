//! The `caap assess` commands that work on an existing session.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::args::{self, FailOn};
use super::{Exit, Trouble, disk, folder, now, output};
use crate::format::text::{count, some_of};
use crate::format::{json, spelling};
use crate::reply::MAX_REPLY_BYTES;
use crate::result::Concern;
use crate::session::parts::{self, PartSize};
use crate::session::{self, Entry, Session, Via};
use crate::suite;
use crate::workflow::{self, Imported, Reply};

pub fn prompt(args: &args::Prompt) -> Result<Exit, Trouble> {
    let size = PartSize {
        chars: args.max_chars.map(NonZeroUsize::get),
        items: args.chunk_size.map(NonZeroUsize::get),
    };
    let target = args.output.clone().unwrap_or_else(|| args.session.join("prompt.md"));
    let written = folder::update(&args.session, |session| {
        let prompts = workflow::prompts(session).map_err(Trouble::at(&args.session))?;
        let parts = workflow::parts(&*prompts, session, size, args.remaining);
        let parts = parts.map_err(|error| Trouble(format!("--max-chars: {error}.")))?;
        output::privacy(suite::blind::agent::prompt_notices(session));
        let noun = suite::of(session).about().noun;
        for (index, part) in parts.iter().enumerate() {
            let path = part_path(&target, index + 1, parts.len());
            disk::write(&path, part.text.as_bytes())?;
            session.record_prompt(&part.text, &part.items, &now());
            let (cases, length) = (count(part.items.len(), noun), parts::length(&part.text));
            let place =
                part.chat.as_ref().map(|chat| format!(" for {}", chat.place())).unwrap_or_default();
            output::line(format!("Wrote {} ({cases}, {length} characters){place}", path.display()));
        }
        Ok(parts.len())
    })?;
    let folder = args.session.display();
    output::line(match written {
        0 => format!("Nothing is left to ask. Next: caap assess grade --session {folder}"),
        _ => format!(
            "Save each reply to a file, then: caap assess import FILE... --session {folder}"
        ),
    });
    Ok(Exit::Yes)
}

/// `prompt.md` alone, or `prompt-01-of-04.md` among several.
fn part_path(target: &Path, number: usize, total: usize) -> PathBuf {
    if total == 1 {
        return target.to_owned();
    }
    let mut name = target.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:02}-of-{total:02}"));
    target.with_file_name(name).with_added_extension(target.extension().unwrap_or_default())
}

pub fn import(args: &args::Import) -> Result<Exit, Trouble> {
    let responder = args.responder.as_deref().filter(|name| !name.trim().is_empty());
    let (outcomes, progress) = folder::update(&args.session, |session| {
        let import = |path: &PathBuf| {
            let bytes = disk::read_up_to(path, MAX_REPLY_BYTES)?;
            Ok(workflow::import(
                session,
                Reply { bytes: &bytes, via: Via::File, responder },
                &now(),
            ))
        };
        let outcomes: Vec<Result<_, Trouble>> = args.files.iter().map(import).collect();
        Ok((outcomes, progress(session, &args.session)))
    })?;

    // Said only now that it is saved.
    let exits = args.files.iter().zip(outcomes).map(|(path, outcome)| match outcome {
        Ok(imported) => tell(path, &imported),
        Err(Trouble(message)) => {
            output::error(message);
            Exit::Trouble
        }
    });
    let worst = exits.max().unwrap_or(Exit::Yes);
    output::line(progress);
    Ok(worst)
}

fn tell(path: &Path, imported: &Imported) -> Exit {
    output::line(format!("{}: {}", path.display(), imported.headline()));
    for note in imported.notes() {
        output::line(format!("  {note}"));
    }
    match imported.fault {
        Some(fault) => {
            output::error(format!("{}: {fault}", path.display()));
            Exit::Trouble
        }
        None => Exit::yes_if(imported.left_out.is_empty()),
    }
}

fn progress(session: &Session, folder: &Path) -> String {
    let needed: Vec<_> = workflow::needs(session).into_keys().collect();
    let (total, folder) = (session.manifest().items.len(), folder.display());
    let answered = format!(
        "{} of {} answered",
        total - needed.len(),
        count(total, suite::of(session).about().noun)
    );
    if needed.is_empty() {
        return format!("{answered}. Next: caap assess grade --session {folder}");
    }
    format!(
        "{answered}. Still to ask: {}. For those: caap assess prompt --session {folder} --remaining",
        some_of(&needed)
    )
}

pub fn status(args: &args::Status) -> Result<Exit, Trouble> {
    let session = folder::load(&args.session)?;
    if !args.json {
        output::line(progress(&session, &args.session));
        return Ok(Exit::Yes);
    }
    let remaining: Vec<_> = workflow::needs(&session).into_keys().collect();
    let (manifest, total) = (session.manifest(), session.manifest().items.len());
    let document = serde_json::json!({
        "manifest_sha256": manifest.manifest_sha256,
        "profile": manifest.profile.name,
        "total": total,
        "answered": total - remaining.len(),
        "remaining": remaining,
    });
    output::json(&format!("{document:#}"));
    Ok(Exit::Yes)
}

pub fn undo(args: &args::Undo) -> Result<Exit, Trouble> {
    let lines = folder::update(&args.session, |session| {
        let undone = workflow::undo(session, &now());
        let undone = undone.ok_or_else(|| {
            Trouble::at(&args.session)(
                "it has no import to undo. To have an item asked again, use `caap assess reopen`.",
            )
        })?;
        Ok([undone, progress(session, &args.session)])
    })?;
    lines.into_iter().for_each(output::line);
    Ok(Exit::Yes)
}

pub fn reopen(args: &args::Reopen) -> Result<Exit, Trouble> {
    let progress = folder::update(&args.session, |session| {
        let entries = &session.manifest().items;
        let find = |id: &String| {
            let named = entries.iter().filter(|entry| {
                id.eq_ignore_ascii_case(&entry.id) || id.eq_ignore_ascii_case(entry.topic())
            });
            let ids: Vec<_> = named.map(|entry| entry.id.clone()).collect();
            Some(ids).filter(|ids| !ids.is_empty()).ok_or_else(|| {
                let known = entries.iter().map(Entry::topic);
                Trouble::at(&args.session)(spelling::unknown(id, "case of this session", known))
            })
        };
        let ids = args.ids.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        session.reopen(ids.concat(), &now());
        Ok(progress(session, &args.session))
    })?;
    output::line("Each earlier answer stands until a new one is imported.");
    output::line(progress);
    Ok(Exit::Yes)
}

pub fn mock_respond(args: &args::MockRespond) -> Result<Exit, Trouble> {
    let mode = args.mode.to_possible_value().expect("no mode is hidden");
    let imported = folder::update(&args.session, |session| {
        Ok(workflow::mock_respond(session, mode.get_name(), |_| args.mode, &now()))
    })?;
    output::line(format!(
        "Wrote {} ({}). The result will be marked as mock.",
        count(imported.taken.len(), "mock answer"),
        mode.get_name()
    ));
    Ok(Exit::Yes)
}

pub fn grade(args: &args::Grade) -> Result<Exit, Trouble> {
    if args.accept_zero {
        folder::update(&args.session, |session| match suite::of(session).about().accepts_zeros {
            true => {
                workflow::accept_zeros(session, &now());
                Ok(())
            }
            false => {
                Err(Trouble("--accept-zero is for the skills suite. Leave it out.".to_owned()))
            }
        })?;
    }
    let session = folder::load(&args.session)?;
    let result = workflow::grade(&session, &now()).map_err(Trouble::at(&args.session))?;
    let path = args.report.clone().unwrap_or_else(|| args.session.join(session::REPORT));
    disk::write(&path, &json::pretty(&result.document))?;
    output::result(&result);
    output::line(format!("Wrote {}", path.display()));
    if result.has(Concern::NoFinalScore) {
        output::line(format!(
            "For a final score now, add --accept-zero. {}",
            progress(&session, &args.session)
        ));
    }

    let objections = match args.fail_on {
        FailOn::Never => Vec::new(),
        FailOn::Fail => {
            let is_covered = args.min_coverage.is_none_or(|least| result.is_covered(least));
            return Ok(Exit::yes_if(
                result.tally().failed == 0 && !result.has(Concern::Changed) && is_covered,
            ));
        }
        FailOn::NonPass => result.objections(args.min_coverage.unwrap_or(100.0)),
    };
    if !objections.is_empty() {
        output::line(format!("Not passed: {}.", objections.join("; ")));
    }
    Ok(Exit::yes_if(objections.is_empty()))
}
