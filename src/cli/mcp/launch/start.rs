//! One start of an agent: its folder, its process and its connections.

use std::fs::{self, File, Permissions};
use std::io::{self, PipeReader, Read};
use std::net::Shutdown;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, Stdio};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use super::super::attempt::Attempt;
use super::super::connection;
use super::relay::{self, Input};
use super::supervisor::{self, Report};
use super::template::Template;
use crate::cli::{Trouble, interrupt};
use crate::format::json;

/// How much of the end of an agent's output is kept.
const PRINTED_BYTES: usize = 64_000;
/// Some agents end by killing their server, as Codex does 2 seconds before it exits. One that goes on
/// for longer than this without a server may have tried calls that nobody saw.
const LONGEST_WITHOUT_SERVER: Duration = Duration::from_secs(4);
const REPORT: &str = "status";

pub struct Ended {
    /// What went wrong, as the end of a sentence about the agent.
    pub fault: Option<String>,
    pub printed: Vec<u8>,
}

/// A relay's socket, and the thread that serves it. That returns when it ended, and what it read from.
type Connection = (Arc<UnixStream>, JoinHandle<(Instant, Option<Input>)>);

/// Runs the agent to its end. Fails only if no agent could be started.
pub fn launch(
    template: &Template,
    attempt: &Arc<Attempt>,
    timeout: Duration,
) -> Result<Ended, Trouble> {
    let unready = |error: io::Error| {
        Trouble(format!(
            "the agent could not be started in {}: {error}. Check TMPDIR, and leave {{prompt}} out to give a long job on standard input.",
            std::env::temp_dir().display()
        ))
    };
    let mut builder = tempfile::Builder::new();
    let folder = builder
        .prefix("tmp")
        .permissions(Permissions::from_mode(0o700))
        .tempdir()
        .map_err(unready)?;
    let listener = UnixListener::bind(folder.path().join(relay::SOCKET)).map_err(unready)?;
    let connected = folder.path().join(supervisor::CONNECTED);
    fs::create_dir(&connected).map_err(unready)?;
    let accept = |wait| accept(&listener, wait, &connected, attempt);
    let (mut child, output) =
        spawn(template, &attempt.served.job, folder.path()).map_err(unready)?;
    let printed = keep_end(output);

    let (started, mut connections, mut stopped) = (Instant::now(), Vec::new(), None);
    while child.try_wait().is_ok_and(|status| status.is_none()) {
        connections.extend(accept(interrupt::TICK));
        let why = match () {
            () if stopped.is_some() => continue,
            () if interrupt::has_come() || attempt.must_stop() => "was stopped".to_owned(),
            () if started.elapsed() > timeout => {
                format!("timed out after {} s", timeout.as_secs_f64())
            }
            () => continue,
        };
        // It fails only if the supervisor has just ended.
        let _ = kill_process(Pid::from_child(&child), Signal::TERM);
        stopped = Some(why);
    }
    let ended = Instant::now();
    connections.extend(std::iter::from_fn(|| accept(Duration::ZERO)));
    let last_connection = connections.into_iter().map(|one| close(one, attempt)).max();
    let had_no_server = last_connection
        .is_some_and(|(at, is_cut)| is_cut && ended.duration_since(at) > LONGEST_WITHOUT_SERVER);

    let report =
        fs::read(folder.path().join(REPORT)).ok().and_then(|bytes| json::read(&bytes).ok());
    let fault = match report {
        Some(Report::NotStarted(why)) => return Err(Trouble(format!("{why}. Check --command."))),
        _ if stopped.is_some() => stopped,
        Some(Report::Succeeded) => {
            had_no_server.then(|| "went on after its server was killed".to_owned())
        }
        Some(Report::LeftWorking) => {
            Some("ended while a process of its own was still connected".to_owned())
        }
        Some(Report::Failed(status)) => Some(format!("ended with {status}")),
        Some(Report::Stopped) | None => Some("was stopped".to_owned()),
    };
    // Outside Linux, a process that left its group may still hold the pipe.
    Ok(Ended { fault, printed: printed.recv_timeout(Duration::from_secs(1)).unwrap_or_default() })
}

/// Starts the supervisor, and returns it with all that the agent prints.
fn spawn(template: &Template, job: &str, folder: &Path) -> io::Result<(Child, PipeReader)> {
    let [work, config, server, job_file] =
        ["work", "mcp.json", relay::NAME, "job.txt"].map(|name| folder.join(name));
    let program = std::env::current_exe()?;
    fs::create_dir(&work)?;
    symlink(&program, &server)?;
    let text = |path: &PathBuf| path.to_string_lossy().into_owned();
    let entry = json!({"command": text(&server), "args": []});
    fs::write(&config, json::pretty(&json!({"mcpServers": {connection::NAME: entry}})))?;
    let stdin = match template.gives_prompt() {
        true => Stdio::null(),
        false => fs::write(&job_file, job).and_then(|()| File::open(&job_file))?.into(),
    };

    let (output, writer) = io::pipe()?;
    let mut command = Command::new(program);
    command.arg0(supervisor::NAME).arg(process::id().to_string()).arg(folder.join(REPORT));
    command.args(template.filled(&text(&config), &text(&server), job));
    // A shell's own variables name this command and the folder that it was run in.
    command.current_dir(&work).env("PWD", &work).env_remove("OLDPWD").env_remove("_");
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"CAAP_"))
    {
        command.env_remove(name);
    }
    command.process_group(0).stdin(stdin).stdout(writer.try_clone()?).stderr(writer);
    Ok((command.spawn()?, output))
}

/// Reads `output` until it closes, and then sends its end.
fn keep_end(mut output: PipeReader) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut kept = Vec::new();
        while let Ok(1..) = (&mut output).take(PRINTED_BYTES as u64).read_to_end(&mut kept) {
            kept.drain(..kept.len().saturating_sub(PRINTED_BYTES));
        }
        sender.send(kept)
    });
    receiver
}

/// Serves the next relay, if one connects within `wait`.
fn accept(
    listener: &UnixListener,
    wait: Duration,
    connected: &Path,
    attempt: &Arc<Attempt>,
) -> Option<Connection> {
    let wait = Timespec::try_from(wait).ok()?;
    poll(&mut [PollFd::new(listener, PollFlags::IN)], Some(&wait))
        .ok()
        .filter(|ready| *ready > 0)?;
    let stream = Arc::new(listener.accept().ok()?.0);
    let (shared, attempt) = (Arc::clone(&stream), Arc::clone(attempt));
    let sign = tempfile::NamedTempFile::new_in(connected);
    let thread = thread::spawn(move || {
        let _sign = sign;
        let mut input = Input::receive(Arc::clone(&shared));
        if let (Some(input), Ok(output)) = (&mut input, shared.try_clone()) {
            connection::serve(&attempt, input, output);
        }
        let ended = Instant::now();
        let _ = shared.shutdown(Shutdown::Both);
        (ended, input)
    });
    Some((stream, thread))
}

/// Waits until all that was written to a relay has been saved. Returns when it ended, and whether it
/// was killed.
fn close((stream, thread): Connection, attempt: &Arc<Attempt>) -> (Instant, bool) {
    let _ = stream.shutdown(Shutdown::Both);
    let (ended, input) = thread.join().expect("serving does not panic");
    let is_cut = input.as_ref().is_none_or(|input| input.is_cut);
    // What the agent wrote after its relay was killed is judged too. There is no room for an answer.
    if let Some(input) = input.filter(|input| input.is_cut) {
        connection::serve(attempt, input, io::Cursor::new([0; 0]));
    }
    (ended, is_cut)
}
