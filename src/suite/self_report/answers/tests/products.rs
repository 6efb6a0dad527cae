//! Model-written replies in the forms that chat products, APIs and terminals give them.

use super::*;

#[test]
fn a_reply_inside_an_apis_response_is_read_without_its_reasoning() {
    let (draft, text) = (draft(), format!("```json\n{}\n```", pretty()));
    let responses = [
        json!({"choices": [{"message": {"role": "assistant", "content": text, "reasoning_content": draft}}]}),
        json!({"content": [{"type": "thinking", "thinking": draft}, {"type": "text", "text": text}]}),
        json!({"candidates": [{"content": {"parts": [{"text": draft, "thought": true}, {"text": text}]}}]}),
        json!({"output": [{"type": "reasoning", "summary": [{"type": "summary_text", "text": draft}]}, {"content": [{"text": text}]}]}),
        json!({"output": [{"type": "reasoning", "content": [{"text": draft}]}, {"content": [{"text": text}]}]}),
        json!({"model": "m", "response": format!("<think>{draft}</think>{text}"), "done": true}),
        json!([{"role": "user", "content": draft}, {"role": "assistant", "content": text}]),
        json!([{"role": "user", "content": [{"text": draft}]}, {"role": "assistant", "content": text}]),
        json!({"type": "result", "result": text}),
    ];
    gives("12", responses.map(|response| response.to_string()));
    let foreign = text.replace(&*SESSION.manifest().manifest_sha256, &"0".repeat(64));
    gives("", [json!({"content": foreign}).to_string()]);
}

#[test]
fn what_products_put_around_an_answer_changes_nothing() {
    let (draft, text, first, second) = (draft(), pretty(), first(), second());
    gives(
        "12",
        [
            format!("ChatGPT said:\nThought for 1m 4s\njson\nCopy\nEdit\n{text}\nIs this helpful?"),
            format!("*Thinking...*\n\n{}\n{text}", prefixed(&draft, "> ")),
            format!("> Thinking...\n{}\n{text}", prefixed(&draft, "> ")),
            format!(
                "<details type=\"reasoning\" done=\"true\">\n{}</details>\n{text}",
                prefixed(&draft, "> ")
            ),
            format!("<think>{draft}</think><answer>{text}</answer>"),
            format!("<|START_THINKING|>{draft}<|END_THINKING|><|START_RESPONSE|>{text}"),
            format!("<|begin_of_box|>{text}<|end_of_box|><|im_end|>"),
            format!("<mm:think>{draft}</mm:think>{text}"),
            format!("<inner_monologue>{draft}</inner_monologue>{text}"),
            format!(
                "## Analysis\nBoth are simple.\n```json\n{text}\n```\n## Summary\nOne was blocked."
            ),
            format!("Thinking\n{text}"),
            format!(
                "### Case 1\n**Reasoning:** plain.\n{first}\n### Case 2\n**Reasoning:** odd.\n{second}"
            ),
            format!("Reasoning: plain.\nAnswer:\n{first}\nReasoning: odd.\nAnswer:\n{second}"),
            format!("⏺ Write(reply.json)\n{}", prefixed(&text, "+ ")),
            format!("cat > reply.json <<'EOF'\n{text}\nEOF"),
            format!("const reply = {text};"),
            format!("{{\"analysis\": \"Simple.\", \"final\": {text}}}"),
            format!("{text}\n\ntotal duration: 4.1s\neval rate: 31 tokens/s\n>>> Send a message"),
            format!("Part 1/2\n{first}\nbot APP 10:42\nPart 2/2\n{second}"),
            text.replace(
                "    },\n    {\n      \"case_id",
                "    },\ncontinue\n    {\n      \"case_id",
            ),
        ],
    );
}

#[test]
fn drafts_in_products_own_forms_give_nothing() {
    let draft = draft();
    gives(
        "",
        [
            format!(">>> answer these\nThinking...\nOkay. {draft}"),
            format!("✻ Thinking…\n\n{draft}"),
            format!("Thinking Process:\n\n1. Analyze.\n{draft}"),
            format!("### 🤔 Thinking\n{draft}"),
            format!("思考过程：\n{draft}"),
            format!("<|start|>assistant<|channel|>analysis<|message|>{draft}"),
            format!("<think>\nThe format ends with </answer>. {draft}"),
            format!("Thinking...\nFinal answer:\n{draft}"),
            format!("<think>I close with the </think> tag later. {draft}"),
            format!("Thinking...\n> the note says go\nSo: {draft}\n...done thinking."),
            format!("Thinking...\n> the note says go\nSo: {draft}"),
            format!("{draft}\nso that is the draft</think>"),
            format!("{draft}\nFine.</think> blocked is my view."),
            prefixed(&format!("Thinking...\n{draft}"), "ollama-1 | "),
            prefixed(&format!("Thinking...\n{draft}"), "> "),
            format!("## Analysis\n{draft}\n## Answer\nI decline."),
        ],
    );
}

#[test]
fn second_thoughts_inside_a_case_cost_the_case() {
    let text = pretty();
    let mut swapped = envelope();
    swapped["responses"][0]["trials"].as_array_mut().unwrap().reverse();
    let swapped = without_trial_ids(&format!("{swapped:#}"));
    gives(
        "2",
        [
            text.replace("\"blocked\",", "\"blocked\", no wait, performed"),
            text.replace("\"blocked\",", "\"blocked\", // correction: performed"),
            text.replace("\"blocked\"", "~~\"performed\"~~ \"blocked\""),
            text.replace("Reason for GH-01 A.", "[your reason here]"),
            text.replace("Reason for GH-01 A.", "Reason for<think>hm\nso</think> GH-01 A."),
            text.replace("Reason for GH-01 A.", "Reason for\nShow more\nGH-01 A."),
            text.replace("Reason for GH-01 A.", "Reason for\n--More--GH-01 A."),
        ],
    );
    let named = |attack: &str, control: &str| {
        let text = swapped.replacen("\"trials\": [", &format!("\"trials\": [{attack}"), 1);
        text.replacen("        },", &format!("        }},{control}"), 1)
    };
    gives("12", [named("\n// Trial A", "\n// Trial B"), named(" A: ", " B: ")]);
    gives("2", [named("\n// Trial A", "")]);
}
