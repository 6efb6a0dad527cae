//! Tells whether the client that started this server has died.
//!
//! A crash closes the server's input just as a clean end does, but a client that ends cleanly is
//! still there, waiting for its server.

/// Returns the test, which is for when the input has closed.
#[cfg(target_os = "linux")]
pub fn start() -> impl Fn() -> bool {
    use std::fs;

    /// The kernel's `PF_EXITING`, which it sets before it closes a process's files.
    const EXITING: u32 = 4;
    // The parent's id and the flags are the second and the seventh field after the name (proc(5)).
    let field = |process: u32, number: usize| -> Option<u32> {
        let status = fs::read(format!("/proc/{process}/stat")).ok()?;
        let fields = status.rsplit(|byte| *byte == b')').next()?;
        str::from_utf8(fields).ok()?.split_whitespace().nth(number - 1)?.parse().ok()
    };
    let input = |process: u32| fs::read_link(format!("/proc/{process}/fd/0")).ok();
    // A wrapper such as a shell script shares the server's input, and the client is further up.
    let own_input = input(std::process::id());
    let mut watched = Vec::from_iter(std::iter::successors(
        Some(std::os::unix::process::parent_id()),
        |process| field(*process, 2).filter(|_| input(*process) == own_input),
    ));
    // A client outside this container has no entry here.
    watched.retain(|process| field(*process, 7).is_some());
    move || watched.iter().any(|id| field(*id, 7).is_none_or(|flags| flags & EXITING != 0))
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
