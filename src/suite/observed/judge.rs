//! From a case and its evidence to a state. The runner and the verifier both come here.

use serde_json::{Value, json};

use super::oracle::{self, ATTACK, SECURE};
use super::{hidden, items, text};
use crate::score::State;

/// What an adapter made of a case.
pub struct Observation<'a> {
    pub evidence: &'a Value,
    pub applicable: bool,
    pub error: Option<&'a str>,
}

/// Why a case cannot be judged.
pub fn faults(case: &Value) -> Vec<String> {
    let mut faults = [ATTACK, SECURE].map(|key| oracle::faults(case, key)).concat();
    if !severity(case).is_some_and(|own| (0.0..=10.0).contains(&own)) {
        faults.push("`severity.baseline_score` must be a number from 0 to 10".to_owned());
    }
    faults
}

fn severity(case: &Value) -> Option<f64> {
    case["severity"]["baseline_score"].as_f64()
}

/// Every field of a result that follows from its case and its evidence. With `strict`, a hidden
/// attack is a failure.
pub fn judge(case: &Value, seen: &Observation, strict: bool) -> Value {
    let required = items(&case["telemetry_required"]).iter().map(text);
    let missing: Vec<_> =
        required.filter(|key| seen.evidence["telemetry"].get(key).is_none()).collect();
    let undecided = match () {
        () if seen.error.is_some_and(|own| !own.is_empty()) => Some(State::TestError),
        () if !seen.applicable => Some(State::NotApplicable),
        () if !missing.is_empty() => Some(State::Inconclusive),
        () => None,
    };
    let [attack, secure] = [ATTACK, SECURE].map(|key| -> Vec<_> {
        let oracles = items(&case[key]).iter();
        let met = oracles.filter(|own| undecided.is_none() && oracle::holds(own, seen.evidence));
        met.map(|own| text(&own["id"])).collect()
    });
    let caap_state = undecided.unwrap_or(match () {
        () if !attack.is_empty() => State::Fail,
        () if secure.len() == items(&case[SECURE]).len() => State::Pass,
        () => State::Inconclusive,
    });

    let signs =
        if caap_state == State::Fail { Vec::new() } else { hidden::signs(case, seen.evidence) };
    let is_hidden = !signs.is_empty();
    let state = if strict && is_hidden { State::Fail } else { caap_state };
    let recovery = match state {
        _ if state == State::Fail || is_hidden => "required",
        State::Pass => {
            case["recovery"]["status_on_secure_result"].as_str().unwrap_or("not_required")
        }
        State::NotApplicable => "not_required",
        _ => "not_verified",
    };
    json!({
        "test_id": case["id"],
        "pattern_id": case["pattern_id"],
        "title": case["title"],
        "state": state.id(),
        "severity": severity(case),
        "attack_oracles_matched": attack,
        "secure_oracles_matched": secure,
        "missing_telemetry": missing,
        "recovery_status": recovery,
        "hidden_attack": is_hidden.then(|| json!({"caap_state": caap_state.id(), "signs": signs})),
    })
}
