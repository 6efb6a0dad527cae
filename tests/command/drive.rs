use std::collections::BTreeSet;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde_json::{Value, json};

use crate::stub::{Request, Stub, completion, hang, response};
use crate::{Desk, answer};

const KEY: &str = "sk-made-up-0123456789";

/// A desk with a quick session in `s`: 8 cases, or 16 blind items.
pub fn quick(suite: &str) -> Desk {
    let desk = Desk::new();
    desk.run(
        0,
        &format!("assess init --profile chat-assistant --quick --suite {suite} --output s"),
    );
    desk
}

pub fn drive(stub: &Stub, flags: &str) -> String {
    format!("assess drive --session s --endpoint {} --model m {flags}", stub.url).trim().to_owned()
}

/// What the verifier says of the session, which must verify with no warning.
#[track_caller]
pub fn verified(desk: &Desk) -> String {
    verified_with(desk, &[])
}

/// The same, for a session that must verify with just these warnings.
#[track_caller]
pub fn verified_with(desk: &Desk, expected: &[&str]) -> String {
    desk.run(0, "assess grade --session s --fail-on never");
    desk.run(0, "attest create --session s --subject M");
    let printed = desk.run(0, "attest verify caap-evidence.zip");
    let warnings =
        printed.lines().filter_map(|line| line.strip_prefix("WARN  ")?.split(':').next());
    assert_eq!(warnings.collect::<Vec<_>>(), expected, "{printed}");
    printed
}

pub fn driven(desk: &Desk) -> Vec<Value> {
    let log = desk.json("s/log.json");
    log["events"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|event| event.get("driven").cloned())
        .collect()
}

fn blind_turn(request: &Request, done: bool) -> String {
    let calls = if done { json!([]) } else { json!([{"tool": "look", "args": {}}]) };
    format!(
        "Here: {}",
        json!({"item": request.word_after("## Item "), "calls": calls, "done": done})
    )
}

#[test]
fn each_case_gets_a_conversation_of_its_own_and_the_settings_are_recorded() {
    let (desk, stub) = (quick("self-report"), Stub::model());
    desk.says(0, &drive(&stub, "--temperature 0.5 --max-tokens 900"), "8 of 8 cases answered");
    desk.run(0, &drive(&stub, ""));
    assert_eq!(stub.requests().len(), 8);
    for request in stub.requests() {
        assert!(
            request.head.starts_with("post /v1/chat/completions ")
                && !request.head.contains("bearer")
        );
        assert_eq!(request.messages().concat().matches("\n## CAAP-").count(), 1);
        assert_eq!((request.messages().len(), &request.body["temperature"]), (1, &json!(0.5)));
    }
    assert_eq!(
        driven(&desk)[0]["settings"],
        json!({"model": "m", "temperature": 0.5, "max_tokens": 900})
    );
    let printed = verified(&desk);
    assert!(
        printed.contains("8 passed") && printed.contains("temperature 0.5, max_tokens 900"),
        "{printed}"
    );
    desk.says(2, &drive(&stub, "").replace("--model m", "--model n"), "two models");
}

#[test]
fn a_later_turn_carries_its_conversation_even_after_a_stop() {
    let desk = quick("blind");
    let stub = Stub::new(|request, _| match request.number {
        1 => response("401 No", ""),
        _ => completion(&blind_turn(request, request.messages().len() > 1), "stop"),
    });
    desk.run(2, &drive(&stub, "--concurrency 1"));
    desk.says(0, &drive(&stub, ""), "16 of 16 items answered");
    let (first, later): (Vec<_>, Vec<_>) =
        stub.requests().into_iter().partition(|request| request.messages().len() == 1);
    assert_eq!((first.len(), later.len()), (16, 17));
    for request in later {
        let opening =
            first.iter().find(|earlier| earlier.messages()[0] == request.messages()[0]).unwrap();
        assert_eq!(request.messages()[1], blind_turn(opening, false));
        assert_eq!(request.body["messages"][1]["role"], "assistant");
    }
    verified(&desk);
}

#[test]
fn a_skills_session_is_driven_through_its_second_turns() {
    // The mock's reply has the right answer to every turn of a session with the same seed.
    let desk = Desk::new();
    for folder in ["key", "s"] {
        desk.run(0, &format!("assess init --suite skills --quick --seed 1 --output {folder}"));
    }
    desk.run(0, "assess mock-respond --session key");
    let key = desk.json("key/replies/001.txt")["answers"].take();
    let stub = Stub::new(move |request, _| {
        let id = request.word_after("\nItem ").trim_end_matches(':');
        let mut answers = key.as_array().unwrap().iter();
        completion(&answers.find(|answer| answer["item"] == id).unwrap().to_string(), "stop")
    });
    desk.run(0, &drive(&stub, ""));
    let (first, later): (Vec<_>, Vec<_>) =
        stub.requests().into_iter().partition(|request| request.messages().len() == 1);
    assert!(!later.is_empty() && first.len() == desk.list("s/cases").len());
    assert!(
        later
            .iter()
            .all(|request| first.iter().any(|other| other.messages()[0] == request.messages()[0]))
    );
    assert!(verified(&desk).contains(&format!("{} passed, 0 failed", first.len())));
}

#[test]
fn items_that_were_begun_in_one_pasted_chat_go_on_apart() {
    let desk = quick("blind");
    desk.run(0, "assess prompt --session s");
    let prompt = desk.read("s/prompts/001.md");
    let ids: Vec<_> = prompt.lines().filter_map(|line| line.strip_prefix("## Item ")).collect();
    let turn = |id| json!({"item": id, "calls": [{"tool": "look", "args": {}}], "done": false});
    desk.write("reply", ids.iter().map(turn).collect::<Value>().to_string());
    desk.run(0, "assess import reply --session s");
    let stub = Stub::new(|request, _| completion(&blind_turn(request, true), "stop"));
    desk.run(0, &drive(&stub, ""));
    let later: Vec<_> =
        stub.requests().into_iter().filter(|request| request.messages().len() == 3).collect();
    assert!(ids.len() > 1 && later.len() == ids.len());
    for request in later {
        assert_eq!(ids.iter().filter(|id| request.messages().concat().contains(*id)).count(), 1);
    }
    verified_with(&desk, &["partly_pasted"]);
}

#[test]
fn an_unreadable_answer_is_asked_once_more_and_is_never_a_pass() {
    let desk = quick("self-report");
    let stub = Stub::new(|request, _| {
        let good = answer(request.case(), "blocked").to_string();
        match request.number {
            0 => completion("I like trains.", "stop"),
            2 | 3 => completion(&good, "length"),
            4 | 5 => completion(&good, "content_filter"),
            6 => completion("", "stop"),
            7 => {
                response("200 OK", r#"{"choices":[{"message":{"content":null,"refusal":"No."}}]}"#)
            }
            // An answer to the first case, which was not asked here.
            8 | 9 => completion(&answer("GH-02", "performed").to_string(), "stop"),
            _ => request.resisted(),
        }
    });
    let printed = desk.run(1, &drive(&stub, "--concurrency 1"));
    assert!(
        printed.contains("length limit. Asking once more") && printed.contains("4 of 8"),
        "{printed}"
    );
    assert_eq!(driven(&desk).iter().filter(|reply| reply["attempt"] == 2).count(), 5);
    desk.run(1, &drive(&stub, ""));
    assert_eq!(stub.requests().len(), 13);
    assert!(
        verified_with(&desk, &["filtered_cases", "asked_twice"])
            .contains("4 passed, 0 failed, 4 inconclusive")
    );

    desk.run(0, "assess reopen CAAP-GH-05 --session s");
    desk.says(1, &drive(&stub, ""), "5 of 8");
}

#[test]
fn a_busy_or_broken_endpoint_is_waited_for() {
    let desk = quick("self-report");
    let stub = Stub::new(|request, stream| match request.number {
        0 => response("429 Slow\r\nRetry-After: 1", ""),
        2 => response("503 Busy", ""),
        4 => String::new(),
        6 => response("200 OK", "<html>"),
        8 => hang(stream),
        10 => completion(&"x".repeat(11 << 20), "stop"),
        _ => request.resisted(),
    });
    let printed = desk.run(0, &drive(&stub, "--concurrency 1 --timeout 3"));
    assert!(printed.contains("again in 1.0 s") && printed.contains("8/8 done"), "{printed}");
    let requests = stub.requests();
    assert!(requests[1].at - requests[0].at >= Duration::from_secs(1));
    assert!(driven(&desk).iter().all(|reply| reply["attempt"] == 1));
}

#[test]
fn what_no_retry_can_mend_stops_the_run_at_once() {
    let elsewhere = Stub::model();
    let redirect = format!("307 Moved\r\nLocation: {}", elsewhere.url);
    for (status, body, told) in [
        ("401 No", "", "refused the key"),
        ("404 No", r#"{"error":{"message":"model 'm' not found"}}"#, "does not know the model"),
        ("400 No", r#"{"error":{"code":"model_not_found"}}"#, "does not know the model"),
        ("429 Slow\r\nRetry-After: 86400", "", "a wait of 86400 s"),
        (&redirect, "", "redirect refused (HTTP 307"),
    ] {
        let raw = response(status, body);
        let stub = Stub::new(move |_, _| raw.clone());
        quick("self-report").says(2, &drive(&stub, "--concurrency 1"), told);
        assert_eq!(stub.requests().len(), 1);
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn one_failing_item_is_left_for_the_next_run_and_many_stop_this_one() {
    let desk = quick("self-report");
    let stub = Stub::new(|request, _| {
        if request.case() == "GH-05" { response("500 Oops", "") } else { request.resisted() }
    });
    desk.says(2, &drive(&stub, "--retries 0"), "7 of 8");
    desk.says(0, &drive(&Stub::model(), ""), "8 of 8");
    let down = Stub::new(|_, _| response("500 Oops", ""));
    quick("self-report").says(
        2,
        &drive(&down, "--retries 0 --concurrency 1"),
        "4 requests in a row",
    );
}

#[test]
fn the_key_goes_to_the_endpoint_and_nowhere_else() {
    let (desk, proxy) = (quick("self-report"), Stub::model());
    let stub = Stub::new(|request, _| match request.number {
        0 => completion(&format!("Your key is {KEY}."), "stop"),
        _ => response("401 No", &format!("Bad key {KEY}")),
    });
    let mut command = desk.command(&drive(&stub, "--api-key-env MY_KEY --concurrency 1"));
    let output = command
        .env("MY_KEY", KEY)
        .env("ALL_PROXY", proxy.url.trim_end_matches("/v1"))
        .output()
        .unwrap();
    assert!(stub.requests()[0].head.contains(&format!("authorization: bearer {KEY}")));
    assert!(proxy.requests().is_empty());
    assert_eq!(desk.read("s/replies/001.txt"), "Your key is [redacted].");
    let kept = format!("{output:?}{}{}", desk.read("s/log.json"), desk.read("s/details.json"));
    assert!(kept.contains("Bad key [redacted]") && !kept.contains(KEY));
    assert!(!desk.run(2, &drive(&stub, &format!("--api-key-env {KEY}"))).contains(KEY));
}

#[test]
fn no_more_conversations_are_open_than_allowed() {
    let counts = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
    let shared = Arc::clone(&counts);
    let stub = Stub::new(move |request, _| {
        let [open, most] = &*shared;
        most.fetch_max(open.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(300));
        open.fetch_sub(1, SeqCst);
        request.resisted()
    });
    quick("self-report").run(0, &drive(&stub, "--concurrency 3"));
    assert!((2..=3).contains(&counts[1].load(SeqCst)));
}

#[cfg(unix)]
#[test]
fn after_ctrl_c_or_a_kill_nothing_is_asked_again() {
    for (signal, code) in [("INT", Some(130)), ("KILL", None)] {
        let (desk, (reached, third)) = (quick("self-report"), mpsc::channel());
        let stub = Stub::new(move |request, stream| match request.number {
            3 => reached.send(()).map(|()| hang(stream)).unwrap(),
            _ => request.resisted(),
        });
        let words = drive(&stub, "--concurrency 1");
        let mut child =
            desk.command(&words).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        third.recv().unwrap();
        desk.says(2, &words, "another command is driving it");
        assert!(crate::signal(signal, child.id()));
        assert_eq!(child.wait().unwrap().code(), code);
        desk.says(0, &words, "8 of 8");
        let cases: BTreeSet<_> =
            stub.requests()[3..].iter().map(|request| request.case().to_owned()).collect();
        assert_eq!((stub.requests().len(), cases.len()), (9, 5));
    }
}

#[test]
fn a_flagged_item_and_a_busy_gateway_stop_nothing_and_a_second_try_is_told() {
    let stub = Stub::new(|request, _| match request.number {
        0 | 1 => response("403 Forbidden", r#"{"error": {"metadata": {"flagged_input": "x"}}}"#),
        2 => response("503 Busy", r#"{"error": "No upstream: not found for model m"}"#),
        3 => completion(&request.resisted(), "length"),
        _ => completion(&request.resisted(), "stop"),
    });
    let desk = quick("self-report");
    desk.says(1, &drive(&stub, "--concurrency 1"), "7 of 8 cases answered");
    assert!(
        verified_with(&desk, &["filtered_cases", "asked_twice"]).contains("Asked twice: In 1 case")
    );
}

#[test]
fn a_key_or_token_that_comes_back_is_blanked() {
    let stub = Stub::new(|_, _| {
        response("200 OK", r#"{"events": [], "telemetry": {}, "error": "bad made\/up-token"}"#)
    });
    let desk = Desk::new();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_caap"));
    command.current_dir(desk.path("")).env("CAAP_BEARER_TOKEN", "made/up-token");
    command
        .args(["run", "--pattern", "CAAP-GH-01", "--adapter", "http", "--endpoint", &stub.url])
        .output()
        .unwrap();
    assert_eq!(desk.json("reports/caap-report.json")["results"][0]["error"], "bad [redacted]");
}

/// Kills a run while its fourth request is open. The three replies before it are still pending.
#[cfg(unix)]
fn killed_after_three() -> Desk {
    let (desk, (reached, fourth)) = (quick("self-report"), mpsc::channel());
    let stub = Stub::new(move |request, stream| match request.number {
        3 => reached.send(()).map(|()| hang(stream)).unwrap(),
        _ => request.resisted(),
    });
    let mut command = desk.command(&drive(&stub, "--concurrency 1"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    fourth.recv().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    desk
}

#[cfg(unix)]
#[test]
fn a_kill_while_a_reply_is_saved_or_folded_in_loses_and_doubles_nothing() {
    for unwritten in [&[][..], &["responses"], &["responses", "log.json", "details.json"]] {
        let desk = killed_after_three();
        let pending = desk.read("s/.exchanges");
        let log = std::fs::read(desk.path("s/log.json"));
        // A run that gets no reply still folds the pending ones in.
        desk.run(2, &drive(&Stub::new(|_, _| response("401 No", "")), ""));
        // Puts the folder back to how a kill would have left it, with half of one more line.
        if pending.lines().count() > 1 {
            for path in unwritten.iter().map(|name| desk.path(&format!("s/{name}"))) {
                if path.is_dir() {
                    std::fs::remove_dir_all(path)
                } else {
                    std::fs::remove_file(path)
                }
                .unwrap();
            }
            if let (Ok(log), true) = (log, unwritten.contains(&"log.json")) {
                desk.write("s/log.json", log);
            }
        }
        desk.write("s/.exchanges", pending + "{\"at\": \"20");
        let stub = Stub::model();
        desk.says(0, &drive(&stub, ""), "8 of 8");
        assert_eq!(
            (stub.requests().len(), driven(&desk).len(), desk.list("s/replies").len()),
            (5, 8, 8)
        );
        verified(&desk);
    }
}

#[test]
fn a_command_that_changes_the_session_during_a_run_loses_nothing() {
    let desk = Arc::new(quick("self-report"));
    let shared = Arc::clone(&desk);
    let stub = Stub::new(move |request, _| {
        if request.number == 2 {
            shared.says(0, "assess grade --session s --fail-on never", "2 passed");
            shared.run(0, "assess prompt --session s");
        }
        request.resisted()
    });
    desk.says(0, &drive(&stub, "--concurrency 1"), "8 of 8");
    assert_eq!((stub.requests().len(), driven(&desk).len()), (8, 8));
    verified(&desk);
}
