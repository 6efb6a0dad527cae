use super::*;

/// Not the self-report's keys: the scanner knows no suite.
const CALLS: Vocabulary =
    Vocabulary { id: "item", body: "calls", list: "items", others: &["tool"] };

fn conditions(text: &str) -> Vec<Condition> {
    read(text, &CALLS).answers.iter().map(|found| found.condition).collect()
}

#[test]
fn objects_stand_alone_and_a_cut_one_is_marked() {
    let text = r#"{"items": [{"item": "a", "calls": []}}, {"item": "b", "calls": [{"tool": "x"#;
    assert_eq!(conditions(text), [Condition::Whole, Condition::Cut]);
    assert!(read(text, &CALLS).cut_off);
}

#[test]
fn repeated_keys_are_kept_and_conflict_only_when_they_differ() {
    let reading = read(r#"{"item": "a", "Item": "a", "tool": "x", "tool": "y"}"#, &CALLS);
    let object = &reading.answers[0].object;
    assert_eq!(object.get("item"), Ok(Some(&Node::Text("a".into()))));
    assert_eq!(object.get("tool"), Err(Conflict));
}

#[test]
fn a_list_of_numbers_is_not_taken_for_line_numbers() {
    let reading = read("{\"item\": \"a\", \"calls\": [\n1,\n2,\n3,\n4,\n5\n]}", &CALLS);
    let numbers = (1..=5).map(|number| Node::Bare(number.to_string())).collect();
    assert_eq!(reading.answers[0].object.get("calls"), Ok(Some(&Node::List(numbers))));
}

#[test]
fn nesting_past_the_limit_is_never_whole() {
    let deep =
        format!(r#"{{"item": "a", "calls": {}{}}}"#, "[".repeat(200_000), "]".repeat(200_000));
    assert_eq!(conditions(&deep), [Condition::Cut]);
}

#[test]
fn an_object_with_endless_comments_is_not_whole() {
    let text = format!("{{\"item\": \"a\",\n{}\"calls\": []}}", "// note\n".repeat(2_000));
    assert_eq!(conditions(&text), [Condition::Garbled]);
}
