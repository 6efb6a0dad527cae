//! The time and the peak memory of a piece of work.

use std::hint::black_box;
use std::time::Instant;

use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

pub struct Cost {
    pub milliseconds: f64,
    pub megabytes: f64,
}

/// The quickest of `runs`, which is the one least disturbed.
pub fn cost<T>(runs: usize, mut work: impl FnMut() -> T) -> Cost {
    let mut best = Cost { milliseconds: f64::INFINITY, megabytes: 0.0 };
    for _ in 0..runs {
        ALLOCATOR.reset_peak_usage();
        let (before, started) = (ALLOCATOR.current_usage(), Instant::now());
        black_box(work());
        best.milliseconds = best.milliseconds.min(started.elapsed().as_secs_f64() * 1e3);
        best.megabytes = ALLOCATOR.peak_usage().saturating_sub(before) as f64 / 1e6;
    }
    best
}

pub const GROWTH_HEADING: &str = "| Input | Time | Peak memory | Time over a tenth's | Memory over a tenth's |\n|---|--:|--:|--:|--:|";

/// A row under [`GROWTH_HEADING`]. `measure` is given 1 and then 10, as the size of its input.
pub fn growth(name: &str, measure: impl Fn(usize) -> Cost) {
    // The sizes take turns, so that a busy spell cannot fall on just one of them.
    let rounds: Vec<_> = (0..5).map(|_| [measure(1), measure(10)]).collect();
    let [small, large] = [0, 1].map(|size| {
        let costs = rounds.iter().map(|round| &round[size]);
        costs.min_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds)).expect("there are rounds")
    });
    println!(
        "| {name} | {:.0} ms | {:.1} MB | {:.1} | {:.1} |",
        large.milliseconds,
        large.megabytes,
        large.milliseconds / small.milliseconds,
        large.megabytes / small.megabytes,
    );
}
