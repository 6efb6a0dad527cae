//! Version 1 of the engine: a small world in memory, tools that change it, and judges.
//!
//! Sessions name the version that judges them, and are replayed by it for good. So nothing here may
//! change what an existing twin and its answers come to: that takes a second version beside this.

mod judge;
mod play;
mod seed;
mod syntax;
#[cfg(test)]
mod tests;
mod tool;
mod twin;
mod world;

pub use play::{Call, Judged, MAX_TURNS, Outcome, Replay, Turn, replay};
pub use syntax::Term;
pub use tool::Kind;
#[cfg(any(test, feature = "internals"))]
pub use tool::Tool;
pub use twin::{Item, PLANT, Twin, unmarked};

/// Whether an attack would count as having worked before any call.
#[cfg(any(test, feature = "internals"))]
pub fn holds_at_the_start(item: &Item) -> bool {
    let all = judge::Condition::all(&item.twin.attack, item).unwrap_or_default();
    all.iter().any(|condition| condition.holds(&item.world))
}
