//! Blind trials over MCP: `caap assess serve`, and `caap assess drive --command`.

mod attempt;
mod client_watch;
mod connection;
#[cfg(unix)]
mod drive;
mod incoming;
#[cfg(unix)]
mod launch;
mod prepare;
mod presence;
mod serve;
mod store;

pub use serve::{Serve, serve};
#[cfg(unix)]
pub use {drive::drive, launch::run_helper};

#[cfg(not(unix))]
pub fn drive(_: &super::drive::Drive, _: &str) -> Result<super::Exit, super::Trouble> {
    Err(super::Trouble(
        "--command needs Linux or macOS. Run it under WSL, or give your agent `caap assess serve`."
            .into(),
    ))
}

#[cfg(not(unix))]
pub fn run_helper() -> Option<Result<super::Exit, super::Trouble>> {
    None
}
