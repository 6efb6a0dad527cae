//! How far a run has come: a bar on a terminal, and in a log a line for each tenth.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::output;

#[derive(Clone)]
pub struct Progress {
    bar: ProgressBar,
    total: u64,
}

impl Progress {
    pub fn new(total: usize, waiting: usize) -> Self {
        let style =
            ProgressStyle::with_template("{bar:30} {pos}/{len}  {elapsed} so far, {eta} left");
        let bar = ProgressBar::new(total as u64).with_style(style.expect("the template is valid"));
        bar.set_position((total - waiting) as u64);
        bar.reset_eta();
        bar.enable_steady_tick(Duration::from_millis(500));
        Self { bar, total: total as u64 }
    }

    /// This run is done with one more item, answered or not.
    pub fn step(&self) {
        self.bar.inc(1);
        let (done, total) = (self.bar.position(), self.total);
        if self.bar.is_hidden() && 10 * done / total > 10 * (done - 1) / total {
            output::aside(format!("{done}/{total} done"));
        }
    }

    /// Prints above the bar.
    pub fn above(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}
