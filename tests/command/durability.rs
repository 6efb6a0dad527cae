//! Commands that run at the same time, and commands that are killed.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::{Desk, answer};

fn answered(desk: &Desk, folder: &str) -> u64 {
    let status = desk.run(0, &format!("assess status --json --session {folder}"));
    status.parse::<Value>().unwrap()["answered"].as_u64().unwrap()
}

/// Runs `words(0)` to its end, then kills each later one a little further into that time.
fn kill_at_many_moments(desk: &Desk, words: impl Fn(u32) -> String, check: impl Fn(u32)) {
    const MOMENTS: u32 = 24;
    let started = Instant::now();
    desk.run(0, &words(0));
    let whole = started.elapsed();
    for moment in 1..=MOMENTS {
        let words = words(moment);
        let mut command = Command::new(env!("CARGO_BIN_EXE_caap"));
        command.current_dir(desk.path("")).args(words.split(' ')).stdout(Stdio::null());
        let mut child = command.spawn().unwrap();
        std::thread::sleep(whole * moment / MOMENTS);
        child.kill().unwrap();
        child.wait().unwrap();
        check(moment);
    }
}

#[test]
fn imports_at_the_same_time_lose_nothing() {
    let desk = Desk::with_session();
    std::thread::scope(|scope| {
        for number in 1..=8 {
            let reply = answer(&format!("GH-0{number}"), "blocked");
            desk.write(&number.to_string(), reply.to_string());
            let desk = &desk;
            scope.spawn(move || desk.run(0, &format!("assess import {number} --session s")));
        }
    });
    assert_eq!((desk.list("s/replies").len(), answered(&desk, "s")), (8, 8));
    assert_eq!(desk.json("s/log.json")["events"].as_array().unwrap().len(), 8);
}

#[test]
fn a_killed_import_happened_whole_or_not_at_all() {
    let desk = Desk::new();
    let all: Vec<_> = (1..=22).map(|n| answer(&format!("GH-{n:02}"), "blocked")).collect();
    desk.write("reply", json!(all).to_string());
    for moment in 0..=24 {
        desk.run(0, &format!("assess init --profile chat-assistant --output s{moment}"));
    }
    let import = |moment| format!("assess import reply --session s{moment}");
    kill_at_many_moments(&desk, import, |moment| {
        assert!(matches!(answered(&desk, &format!("s{moment}")), 0 | 22));
        desk.says(0, &import(moment), "22 of 37");
    });
}

#[test]
fn a_killed_init_leaves_a_whole_session_or_no_folder() {
    let desk = Desk::new();
    let init = |moment| format!("assess init --profile full-simulator --output s{moment}");
    kill_at_many_moments(&desk, init, |moment| {
        if desk.path(&format!("s{moment}")).exists() {
            assert_eq!(desk.list(&format!("s{moment}/cases")).len(), 200);
            assert_eq!(answered(&desk, &format!("s{moment}")), 0);
        }
    });
}

#[test]
fn a_change_that_stopped_half_way_is_finished_by_the_next_command() {
    let desk = Desk::with_session();
    desk.write(
        "reply",
        json!([answer("GH-01", "blocked"), answer("GH-02", "blocked")]).to_string(),
    );
    let blocker = "s/responses/CAAP-GH-02-ASSESS-001.json";
    fs::create_dir(desk.path(blocker)).unwrap();
    desk.says(2, "assess import reply --session s", "cannot be written");
    fs::remove_dir(desk.path(blocker)).unwrap();

    assert_eq!((answered(&desk, "s"), desk.list("s/responses").len()), (2, 1));
    desk.run(0, "assess prompt --session s");
    assert_eq!(desk.list("s/responses").len(), 2);
    assert!(!desk.path("s/.journal").exists());
}
