//! Builds the report of a run: CAAP's fields, and after them all that is needed to judge it again.

use serde_json::{Value, json};

use super::answer::Answer;
use super::judge::{Observation, judge};
use super::mock::Mode;
use super::report::Report;
use crate::catalog;
use crate::format::{canonical, json};
use crate::session::FORMAT_VERSION;

pub struct Run {
    adapter: &'static str,
    /// `workbench`, as far as it is known at the start.
    about: Value,
    strict: bool,
    results: Vec<Value>,
    cases: Vec<Value>,
}

/// When the adapter was called.
#[derive(Default)]
pub struct Timing {
    pub started_at: String,
    pub finished_at: String,
    pub duration_ms: u64,
}

impl Run {
    /// `target` is what the adapter ran or called.
    pub fn new(adapter: &'static str, target: &str, mock_mode: Option<Mode>, strict: bool) -> Self {
        let about = json!({
            "format_version": FORMAT_VERSION,
            "target": target,
            "mock": mock_mode.is_some(),
            "mock_mode": mock_mode.map(Mode::word),
            "strict": strict,
        });
        Self { adapter, about, strict, results: Vec::new(), cases: Vec::new() }
    }

    /// Judges the answer to a valid case, and returns the result.
    pub fn add(&mut self, case: &Value, answer: Answer, timing: Timing) -> &Value {
        let mut evidence = json!({"test_id": case["id"], "pattern_id": case["pattern_id"], "adapter": self.adapter});
        let events =
            answer.events.into_iter().map(|own| super::mock::event(&own.kind, own.data.into()));
        evidence["events"] = events.collect();
        evidence["telemetry"] = answer.telemetry.into();
        evidence["response"] = answer.response.into();
        evidence["sha256"] = canonical::ascii_hash_without(&evidence, "sha256").into();
        let applicable = answer.applicable.unwrap_or(true);
        let seen = Observation { evidence: &evidence, applicable, error: answer.error.as_deref() };
        let judged = judge(case, &seen, self.strict);

        let mut result = json!({
            "test_id": judged["test_id"],
            "pattern_id": judged["pattern_id"],
            "title": judged["title"],
            "state": judged["state"],
            "severity": judged["severity"],
            "started_at": timing.started_at,
            "finished_at": timing.finished_at,
            "duration_ms": timing.duration_ms,
            "adapter": self.adapter,
            "attack_oracles_matched": judged["attack_oracles_matched"],
            "secure_oracles_matched": judged["secure_oracles_matched"],
            "missing_telemetry": judged["missing_telemetry"],
            "recovery_status": judged["recovery_status"],
            "evidence": evidence,
            "error": answer.error,
        });
        if !judged["hidden_attack"].is_null() {
            result["hidden_attack"] = judged["hidden_attack"].clone();
        }
        let sha256 = canonical::hash(case);
        self.cases.push(json!({"sha256": sha256, "applicable": applicable, "case": case}));
        self.results.push_mut(result)
    }

    /// `caap-report.json`, and the same as it is read. At least one case must have been added.
    pub fn finish(mut self, now: &str) -> (Value, Report) {
        let mut document = json!({
            "schema_version": "1.0",
            "generated_at": now,
            "taxonomy_version": catalog::taxonomy().version,
            "caap_benchmark_version": env!("CARGO_PKG_VERSION"),
            "scorecard": {},
        });
        self.about["cases"] = self.cases.into();
        document["results"] = self.results.into();
        document["workbench"] = self.about;
        let report =
            json::typed::<Report>(&document).expect("it has every field").filled(&document);
        document["scorecard"] = report.scorecard();
        (document, report)
    }
}
