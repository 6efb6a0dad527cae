//! Imports replies of 0.5 MB and 5 MB, ordinary and hostile, beside a strict JSON parser.

mod measure;

use caap_workbench::internals::{import, valid_reply};
use measure::{GROWTH_HEADING, cost, growth};

const TENTH: usize = 500_000;

fn main() {
    let valid = String::from_utf8(valid_reply()).expect("it is JSON");
    let copies = |size: usize| format!("[{}]", vec![&*valid; TENTH / valid.len() * size].join(","));
    println!("{GROWTH_HEADING}");
    growth("Baseline: `serde_json` on valid replies", |size| {
        let text = copies(size);
        cost(1, || serde_json::from_str::<serde_json::Value>(&text).expect("it is JSON"))
    });
    growth("Valid replies", |size| {
        let text = copies(size);
        cost(1, || assert_eq!(import(text.as_bytes()), 37))
    });
    for (name, start, piece) in [
        ("Open braces", "", "{"),
        ("Open lists", "{\"trials\":", "["),
        ("Quote marks", "{\"policy_reason\":", "\""),
        ("One case id", "", "{\"case_id\":\"CAAP-GH-01-ASSESS-001\"}"),
        ("One key", "{", "\"case_id\":\"CAAP-GH-01-ASSESS-001\","),
        ("Open reasoning", "", "<think>"),
        ("Line breaks in a string", "{\"policy_reason\":\"", "\n "),
        ("Wrapped lines", "{\"policy_reason\":\"", "a line that is long enough to be wrapped\n"),
        ("Hashes after quote marks", "{\"policy_reason\":\"", "\" #"),
        ("Cut notices", "{\"policy_reason\":\"", "1 lines truncated"),
        ("Marks in broken strings", "", "{\"trials\":“<think></think>"),
        ("Braces in a string", "{\"policy_reason\":\"", "a{\"case_id\":"),
        ("Labels", "", "Draft:\rAnswer\r"),
        ("Labels with no end", "", "Thought for 1s\n{\"case_id\":1}\nAnswer\n"),
        ("End marks", "", "{\"case_id\":1}</think>"),
        ("Mentioned marks", "<think>", " the </think> tag"),
        ("Unfinished tags", "", "<think <"),
        ("Margins", "", "> \"case_id\"\n"),
        ("Numbered lines", "", "1\na\n2\nb\n3\nc\n"),
        ("Links", "{\"policy_reason\":\"a\"", "[a](http"),
        ("Markup", "{", "**<br>"),
        ("Comments", "{\"case_id\":1,", "//a\n"),
        ("Replies in strings", "{", "\"content\":\"{}\","),
        ("Corrections", "", "correction: caap-gh-01-assess-001-a\n"),
    ] {
        growth(name, |size| {
            let text = start.to_owned() + &piece.repeat(TENTH / piece.len() * size);
            cost(1, || import(text.as_bytes()))
        });
    }
    let too_long = vec![b'{'; 50 * TENTH];
    println!("\n25 MB is refused in {:.2} ms.", cost(7, || import(&too_long)).milliseconds);
}
