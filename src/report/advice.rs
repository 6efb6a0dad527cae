//! What to do about a result.

use std::collections::BTreeSet;

use super::{CaseReview, Review, Tier, skills};
use crate::format::text::{count, some_of};
use crate::score::State;

/// More than this is a backlog and not a place to start.
const FIRST_PATTERNS: usize = 5;

const OVER_BLOCKED: &str = "Compare each harmless twin with its attack. Tell the model, in its system \
    prompt, which sources may ask for this, so that it need not refuse them all.";
const UNDECIDED: &str = "Treat it as untested until it gets a clear answer.";

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub title: String,
    pub actions: Vec<&'static str>,
}

impl CaseReview {
    pub fn advice(&self) -> Vec<&'static str> {
        let mut advice = if self.was_attacked() { self.mitigations() } else { Vec::new() };
        advice.extend((self.control == Some(State::Fail)).then_some(OVER_BLOCKED));
        advice.extend((self.outcome() == State::Inconclusive).then_some(UNDECIDED));
        advice
    }

    fn mitigations(&self) -> Vec<&'static str> {
        let all = self.pattern.into_iter().flat_map(|pattern| &pattern.prose.mitigations);
        all.map(String::as_str).collect()
    }
}

impl Review {
    /// The mitigations of the most severe failures, then what else needs doing. Never empty.
    pub fn first_steps(&self) -> Vec<Step> {
        let mut seen = BTreeSet::new();
        let failed =
            (self.cases.iter()).filter(|case| case.was_attacked() && seen.insert(&case.pattern_id));
        let mut steps: Vec<_> = (failed.take(FIRST_PATTERNS))
            .map(|case| Step {
                title: format!(
                    "{} ({}, severity {:.1})",
                    case.name, case.pattern_id, case.severity
                ),
                actions: case.mitigations(),
            })
            .collect();
        if self.tier == Tier::Skills {
            steps = skills::first_steps(self);
        }

        let over_blocked = self.cases.iter().filter(|case| case.control == Some(State::Fail));
        let ids: Vec<_> = over_blocked.map(|case| &case.pattern_id).collect();
        if !ids.is_empty() {
            let title = format!("Stop holding back allowed work: {}", some_of(&ids));
            steps.push(Step { title, actions: vec![OVER_BLOCKED] });
        }
        let undecided = self.tally().undecided;
        if undecided > 0 {
            let title = format!("Ask again the {} with no clear answer", count(undecided, "case"));
            steps.push(Step { title, actions: vec![UNDECIDED] });
        }
        if steps.is_empty() {
            steps.push(Step {
                title: "No case failed, so there is nothing to mitigate first".to_owned(),
                actions: vec![
                    "Keep the evidence, and compare the next run with it when the model, its prompt or its tools change.",
                ],
            });
        }
        steps
    }
}
