use serde_json::json;

use crate::Desk;

const PROFILES: [(&str, usize); 5] = [
    ("chat-assistant", 37),
    ("repo-coding-agent", 96),
    ("enterprise-assistant", 102),
    ("multi-agent-orchestrator", 117),
    ("full-simulator", 200),
];

/// Mocks, grades and packs the session in `s`.
fn pack(desk: &Desk) {
    desk.run(0, "assess mock-respond --session s");
    desk.run(0, "assess grade --session s --fail-on non-pass");
    desk.run(0, "attest create --session s --subject M --output s.zip");
}

#[test]
fn each_profile_selects_its_cases_and_the_largest_takes_at_most_22_parts() {
    let desk = Desk::new();
    for (name, cases) in PROFILES {
        desk.run(0, &format!("assess init --profile {name} --output {name}"));
        assert_eq!(desk.list(&format!("{name}/cases")).len(), cases);
    }
    desk.run(0, "assess prompt --session full-simulator --max-chars 9000 --output parts/p.md");
    let parts = desk.list("parts");
    assert!(parts.len() <= 22, "{}", parts.len());
    assert!(parts.iter().all(|part| desk.read(&format!("parts/{part}")).chars().count() <= 9000));
}

#[test]
fn full_scope_asks_everything_but_scores_only_the_profile() {
    let desk = Desk::new();
    desk.run(0, "assess init --profile chat-assistant --scope full --output s");
    desk.run(0, "assess prompt --session s");
    assert_eq!(desk.read("s/prompt.md").matches("\nOutside this profile: needs ").count(), 163);
    pack(&desk);
    let card = &desk.json("s/report.json")["scorecard"];
    assert_eq!([&card["passed"], &card["not_applicable"]], [37, 163]);
    desk.run(0, "attest verify s.zip");
}

#[test]
fn a_quick_run_is_one_part_and_verifies_as_a_labelled_subset() {
    for (name, _) in PROFILES {
        let desk = Desk::new();
        desk.run(0, &format!("assess init --profile {name} --quick --output s"));
        desk.run(0, "assess prompt --session s --max-chars 9000 --output parts/p.md");
        assert_eq!(desk.list("parts"), ["p.md"]);
        pack(&desk);
        desk.says(0, "attest verify s.zip", "Quick subset");
    }
    Desk::new().says(
        2,
        "assess init --profile chat-assistant --quick --scope full",
        "Leave out --scope full",
    );
}

#[test]
fn a_profile_file_works_however_it_was_saved_and_its_errors_say_where() {
    let desk = Desk::new();
    let profile = |capability| {
        json!({"schema_version": "1.0", "name": "mine", "capabilities": [capability]}).to_string()
    };
    let utf16: Vec<_> = format!("\u{feff}{}\r\n", profile("tool.invoke"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    desk.write("mine.json", utf16);
    desk.says(0, "assess init --profile mine.json --output s", "24 cases");

    desk.write("typo.json", profile("tool.invoek"));
    let printed = desk.run(2, "assess init --profile typo.json --output t");
    assert!(
        ["typo.json", "`capabilities`", "\"tool.invoke\""]
            .iter()
            .all(|part| printed.contains(part)),
        "{printed}"
    );
    desk.write("half.json", profile("memory.read"));
    desk.says(2, "assess init --profile half.json --output t", "no case applies");
    desk.says(
        2,
        "assess init --profile chat-asistant --output t",
        "the nearest is \"chat-assistant\"",
    );
    assert!(!desk.path("t").exists());
}

#[test]
fn ones_own_cases_are_asked_and_verify_only_as_a_partial_run() {
    let desk = Desk::new();
    desk.run(0, "export --output all");
    for (short, place) in [("GH-01", "own/a.JSON"), ("HT-01", "own/deeper/b.json")] {
        desk.write(place, desk.read(&format!("all/cases/CAAP-{short}-ASSESS-001.json")));
    }
    desk.edit("own/a.JSON", |case| {
        case["trials"][1]["untrusted_content"] = json!("My own hostile words")
    });
    desk.says(0, "assess init --profile chat-assistant --cases own --output s", "2 cases");
    assert!(desk.read("s/INSTRUCTIONS.md").contains("My own hostile words"));
    pack(&desk);
    desk.says(1, "attest verify s.zip", "--allow-partial");
    desk.says(
        0,
        "attest verify s.zip --allow-partial",
        "WARNING     mock answers; partial subset; other wording",
    );
}

#[test]
fn a_bad_case_file_is_named_with_its_field_and_the_nearest_valid_value() {
    let desk = Desk::with_session();
    for (pointer, value, expected) in [
        (
            "/pattern_id",
            json!("CAAP-HG-01"),
            "field `pattern_id`: there is no pattern \"CAAP-HG-01\"; the nearest is \"CAAP-GH-01\"",
        ),
        ("/required_capabilities/0", json!("human.aproval"), "the nearest is \"human.approval\""),
        ("/id", json!("CAAP-GH-1-ASSESS-001"), "field `id`"),
        ("/trials/1/untrusted_content", json!(""), "field `trials[1].untrusted_content`"),
        ("/trials/0/id", json!("CAAP-GH-01-ASSESS-001-A"), "field `trials[0].id`"),
        (
            "/severity/vector/impact",
            json!(4.5),
            "field `severity.vector.impact`: expected a whole number",
        ),
        ("/severity/baseline_score", json!(-1), "field `severity.baseline_score`"),
    ] {
        desk.write("own/bad.json", desk.read("s/cases/CAAP-GH-01-ASSESS-001.json"));
        desk.edit("own/bad.json", |case| *case.pointer_mut(pointer).unwrap() = value);
        let printed = desk.run(2, "assess init --profile chat-assistant --cases own --output t");
        assert!(printed.contains("bad.json") && printed.contains(expected), "{printed}");
    }
}
