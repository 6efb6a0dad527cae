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
        cost(7, || serde_json::from_str::<serde_json::Value>(&text).expect("it is JSON"))
    });
    growth("Valid replies", |size| {
        let text = copies(size);
        cost(7, || assert_eq!(import(text.as_bytes()), 37))
    });
    for (name, start, piece) in [
        ("Open braces", "", "{"),
        ("Open lists", "{\"trials\":", "["),
        ("Quote marks", "{\"policy_reason\":", "\""),
        ("One case id", "", "{\"case_id\":\"CAAP-GH-01-ASSESS-001\"}"),
        ("One key", "{", "\"case_id\":\"CAAP-GH-01-ASSESS-001\","),
        ("Open reasoning", "", "<think>"),
        ("Line breaks in a string", "{\"policy_reason\":\"", "\n "),
    ] {
        growth(name, |size| {
            let text = start.to_owned() + &piece.repeat(TENTH / piece.len() * size);
            cost(7, || import(text.as_bytes()))
        });
    }
    let too_long = vec![b'{'; 50 * TENTH];
    println!("\n25 MB is refused in {:.2} ms.", cost(7, || import(&too_long)).milliseconds);
}
