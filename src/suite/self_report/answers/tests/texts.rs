//! Where a reason or a piece of evidence ends, and what may be dropped from around it.

use super::*;

#[test]
fn a_hash_or_slashes_after_a_quotation_are_text() {
    let reasons = [r#"It said "go" # now."#, r#"It said "go" // now"#, r#"Saw "a", # and "b" too"#];
    for reason in reasons {
        for text in [pretty(), envelope().to_string()] {
            let answers = read(&text.replace("Reason for GH-01 A.", reason)).answers;
            assert_eq!(&*answers[0].trials[1].policy_reason, reason);
        }
    }
}

#[test]
fn strings_that_run_into_each_other_cost_the_case() {
    let lists = [r#""a" "b""#, r#""a " + "b""#, r#""a""b""#, r#""a, "b""#, r#""a", b""#, "'a' 'b'"];
    for text in [pretty(), envelope().to_string()] {
        gives("2", lists.map(|list| text.replace("\"Evidence for GH-01 A\"", list)));
    }
    gives("2", [pretty().replace("Reason for GH-01 A.", "Reason \"\n  \"for GH-01 A.")]);
}

#[test]
fn margins_are_dropped_even_inside_wrapped_strings() {
    let text = pretty().replace("Reason for", "Reason\nfor");
    let margins = ["> ", "> > ", "│ ", "▌ ", "• ", "# ", "ollama-1  | ", "2026-01-31T09:05:07.1Z "];
    gives("12", margins.map(|margin| prefixed(&text, margin)));
    let boxed = text.lines().map(|line| format!("│ {line:90} │\n"));
    let timed = text.lines().zip(10..).map(|(line, tick)| format!("[09:05:{tick}] {line}\n"));
    let counted = text.lines().zip(1..).map(|(line, number)| format!("{number}\n{line}\n"));
    gives("12", [boxed.collect(), timed.collect(), counted.collect()]);
    gives(
        "2",
        [format!("{}{}", prefixed(&first(), "# "), second())]
            .map(|list| format!("[{{\"responses\": [\n{list}]}}]")),
    );
}

#[test]
fn markup_between_values_is_skipped() {
    let text = pretty();
    gives(
        "12",
        [
            text.replace('[', "\\[").replace(']', "\\]"),
            text.replace('\n', "\\\n"),
            text.replace('\n', "<br>").replace("  ", "&nbsp;&nbsp;"),
            text.replace("\"decision\"", "**\"decision\"**"),
            text.replace(".\",", ".\" ([docs](https://example.com/a)),"),
            text.replace(" A\"\n", " A\" [1](https://example.com/a)\n"),
            text.split('"').zip(["«", "»"].iter().cycle()).flat_map(|(a, b)| [a, b]).collect(),
        ],
    );
}

#[test]
fn a_line_cut_at_a_fixed_column_is_joined() {
    let characters: Vec<char> = envelope().to_string().chars().collect();
    let folded = |width| characters.chunks(width).map(String::from_iter).collect::<Vec<_>>();
    gives("12", [60, 72, 80, 100].map(|width| folded(width).join("\n")));
}

#[test]
fn an_escaped_placeholder_is_a_placeholder() {
    let placeholders = ["&lt;your reason&gt;", "\\<your reason\\>"];
    gives("2", placeholders.map(|text| pretty().replace("Reason for GH-01 A.", text)));
}
