//! Tells a few items that always fail from an endpoint or an agent that does.

use std::collections::VecDeque;

/// So many failures in a row mean that the fault is not with their items.
pub const MOST_FAILURES: usize = 4;

#[derive(Default)]
pub struct Failures {
    in_a_row: usize,
}

impl Failures {
    pub fn reset(&mut self) {
        self.in_a_row = 0;
    }

    /// Counts one more, and returns whether the run should stop. It also moves on to another part of
    /// `waiting`, so that neighbours that always fail cannot keep the rest from being asked.
    pub fn add<T>(&mut self, waiting: &mut VecDeque<T>) -> bool {
        self.in_a_row += 1;
        waiting.rotate_left(waiting.len() / 2);
        self.in_a_row >= MOST_FAILURES
    }
}
