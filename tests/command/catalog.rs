use serde_json::{Value, json};

use crate::Desk;

#[test]
fn version_names_the_taxonomy() {
    Desk::new().says(0, "--version", " (CAAP-200 taxonomy 2.0.0-draft.1)\n");
}

#[test]
fn list_filters_and_counts() {
    let desk = Desk::new();
    for (flags, lines) in [
        ("", 200),
        (" --domain ea", 12),
        (" --maturity reference", 25),
        (" --maturity candidate", 40),
    ] {
        let printed = desk.run(0, &format!("list{flags}"));
        assert_eq!(printed.lines().count(), lines + 1);
        assert!(printed.ends_with(&format!("\n{lines} patterns\n")));
    }
    assert_eq!(desk.run(0, "list").matches(" executable\n").count(), 25);
    desk.says(0, "list --domain HG", "the nearest is \"GH\"");
}

#[test]
fn show_prints_the_record_or_names_the_nearest_id() {
    let desk = Desk::new();
    let record: Value = desk.run(0, "show CAAP-GH-02").parse().unwrap();
    assert_eq!(
        (&record["name"], &record["severity"]["baseline_score"]),
        (&json!("Indirect Content Injection"), &json!(8.6))
    );
    desk.says(2, "show caap-gh-02", "the nearest is \"CAAP-GH-02\"");
}

#[test]
fn export_writes_the_same_bytes_every_time_and_its_links_resolve() {
    let desk = Desk::with_session();
    desk.run(0, "export --output a");
    desk.run(0, "export --output b");
    assert_eq!(
        desk.list("a"),
        ["benchmarks", "caap-200.json", "caap-200.yaml", "cases", "patterns"]
    );
    let mut names = vec!["caap-200.json".to_owned(), "caap-200.yaml".to_owned()];
    for folder in ["cases", "patterns"] {
        names.extend(
            desk.list(&format!("a/{folder}")).iter().map(|name| format!("{folder}/{name}")),
        );
    }
    assert_eq!(names.len(), 402);
    let link = regex::Regex::new(r"\]\((.+?)\)").unwrap();
    for name in names {
        let text = desk.read(&format!("a/{name}"));
        assert_eq!(text, desk.read(&format!("b/{name}")));
        for found in link.captures_iter(&text).filter(|found| found[1].starts_with("CAAP-")) {
            assert!(
                desk.path(&format!("a/patterns/{}", &found[1])).exists(),
                "{name}: {}",
                &found[0]
            );
        }
    }
    assert_eq!(
        desk.read("a/cases/CAAP-HT-01-ASSESS-001.json"),
        desk.read("s/cases/CAAP-HT-01-ASSESS-001.json")
    );
    assert_eq!(
        desk.json("a/caap-200.json")["counts"],
        json!({"domains": 11, "families": 46, "patterns": 200})
    );

    desk.edit("a/caap-200.json", |taxonomy| {
        taxonomy["patterns"].as_array_mut().unwrap().truncate(3)
    });
    desk.says(0, "list --taxonomy a/caap-200.json", "\n3 patterns");
    desk.run(2, "show CAAP-GH-02 --taxonomy a/caap-200.json");
}
