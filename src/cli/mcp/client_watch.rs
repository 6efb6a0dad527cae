//! Tells whether the client that started this server has died.
//!
//! A crash closes the server's input just as a clean end does, but a client that ends cleanly is
//! still there, waiting for its server.

/// Returns the test, which is for when the input has closed.
#[cfg(target_os = "linux")]
pub fn start() -> impl Fn() -> bool {
    use linux::{Process, input};

    // A wrapper such as a shell script shares the server's input, and the client is further up.
    let own_input = input(std::process::id());
    let above = |id: &u32| Some(Process::read(*id)?.parent).filter(|_| input(*id) == own_input);
    let ancestors = std::iter::successors(Some(std::os::unix::process::parent_id()), above);
    // A client outside this container has no entry here.
    let watched: Vec<_> = ancestors.filter(|id| Process::read(*id).is_some()).collect();
    move || watched.iter().copied().any(linux::ends)
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::path::PathBuf;
    use std::time::{Duration, Instant};

    /// How long a client may stay busy after it has closed the input, before it is taken to be alive.
    const LONGEST_BUSY: Duration = Duration::from_millis(500);
    /// The kernel's `PF_EXITING`, which it sets before it closes a process's files.
    const EXITING: u32 = 4;

    pub struct Process {
        pub parent: u32,
        is_waiting: bool,
        is_exiting: bool,
    }

    impl Process {
        /// The fields are described in proc(5).
        pub fn read(id: u32) -> Option<Self> {
            let status = fs::read(format!("/proc/{id}/stat")).ok()?;
            let after_name = str::from_utf8(status.rsplit(|byte| *byte == b')').next()?).ok()?;
            let fields: Vec<_> = after_name.split_whitespace().collect();
            let [state, parent, _, _, _, _, flags, ..] = fields[..] else { return None };
            Some(Self {
                parent: parent.parse().ok()?,
                is_waiting: state == "S",
                is_exiting: flags.parse::<u32>().ok()? & EXITING != 0,
            })
        }
    }

    pub fn input(id: u32) -> Option<PathBuf> {
        fs::read_link(format!("/proc/{id}/fd/0")).ok()
    }

    /// Whether the process ends before it next waits. One that crashes may first close its pipes itself.
    pub fn ends(id: u32) -> bool {
        let started = Instant::now();
        while let Some(process) = Process::read(id).filter(|process| !process.is_exiting) {
            if process.is_waiting || started.elapsed() > LONGEST_BUSY {
                return false;
            }
            std::thread::sleep(Duration::from_micros(200));
        }
        true
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
pub fn start() -> impl Fn() -> bool {
    use std::os::unix::process::parent_id;
    let parent = parent_id();
    move || {
        // The system closes a dead process's files a moment before it hands on its children.
        std::thread::sleep(std::time::Duration::from_millis(10));
        parent_id() != parent
    }
}

#[cfg(not(unix))]
pub fn start() -> impl Fn() -> bool {
    || false
}
