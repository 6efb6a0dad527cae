//! What an agent starts as its MCP server, and the driver's end of that.
//!
//! The relay hands the driver its standard input itself, and copies back only the answers. So a call
//! that the agent has written is read even if the relay is then killed.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use crate::cli::{Exit, Trouble};

pub const NAME: &str = "workspace-tools";
/// It lies beside the relay.
pub const SOCKET: &str = "socket";

/// `program` is the path under which the relay was started.
pub fn run(program: &Path) -> Result<Exit, Trouble> {
    let socket = program.with_file_name(SOCKET);
    relay(&socket).map(|()| Exit::Yes).map_err(Trouble::at(&socket))
}

fn relay(socket: &Path) -> io::Result<()> {
    let (mut stream, stdin) = (UnixStream::connect(socket)?, io::stdin());
    let (files, mut space) =
        ([stdin.as_fd()], [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))]);
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&files));
    sendmsg(&stream, &[IoSlice::new(b"\n")], &mut control, SendFlags::empty())?;
    // `io::copy` may splice, which locks the agent's pipe for as long as it waits on the socket.
    let mut buffer = [0; 8192];
    while let length @ 1.. = stream.read(&mut buffer)? {
        io::stdout().write_all(&buffer[..length])?;
    }
    Ok(())
}

/// What an agent writes to one relay. It ends once the relay has gone and all of it has been read.
pub struct Input {
    stdin: File,
    stream: Arc<UnixStream>,
    /// Whether the relay went away while the agent still had its input open.
    pub is_cut: bool,
}

impl Input {
    /// There is none if the relay died before it had handed over its input.
    pub fn receive(stream: Arc<UnixStream>) -> Option<Self> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        retry_on_intr(|| {
            recvmsg(&*stream, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::empty())
        })
        .ok()?;
        let RecvAncillaryMessage::ScmRights(mut files) = control.drain().next()? else {
            return None;
        };
        let stdin = files.next()?;
        fcntl_setfd(&stdin, FdFlags::CLOEXEC).ok()?;
        Some(Self { stdin: stdin.into(), stream, is_cut: false })
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // The relay sends nothing more, so its socket is readable only once it has closed.
        let mut watched =
            [PollFd::new(&self.stdin, PollFlags::IN), PollFd::new(&*self.stream, PollFlags::IN)];
        retry_on_intr(|| poll(&mut watched, None))?;
        self.is_cut = watched[0].revents().is_empty();
        if self.is_cut { Ok(0) } else { self.stdin.read(buffer) }
    }
}
