//! Verifies 200 cases beside `unzip -tq`, and takes ten times the cases through every step.

mod measure;

use std::process::{Command, Stdio};
use std::time::Instant;

use caap_workbench::internals::{evidence, own_cases, whole_run};
use measure::{GROWTH_HEADING, cost, growth};

const RUNS: usize = 101;

/// The median milliseconds of each whole process. They take turns, so a busy moment slows both.
fn race(mut commands: [Command; 2]) -> [f64; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let started = Instant::now();
            assert!(command.stdout(Stdio::null()).status().expect("it is installed").success());
            times.push(started.elapsed().as_secs_f64() * 1e3);
        }
    }
    times.map(|mut times| *times.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1)
}

fn main() {
    // `page.js` times the same zip in the page.
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/evidence.zip");
    std::fs::write(path, evidence("full-simulator", false)).expect("the folder is cargo's");
    let (mut unzip, mut caap) = (Command::new("unzip"), Command::new(env!("CARGO_BIN_EXE_caap")));
    unzip.args(["-tq", path]);
    caap.args(["attest", "verify", path]);
    let [unzip, caap] = race([unzip, caap]);
    println!(
        "`caap attest verify`: {caap:.1} ms, {:.2} times `unzip -tq` ({unzip:.1} ms)\n",
        caap / unzip
    );

    println!("{GROWTH_HEADING}");
    growth("2,000 cases: start, import, grade, pack, verify, report", |size| {
        let cases = own_cases(size);
        cost(1, || whole_run(&cases))
    });
    println!();
}
