//! One case of a result.

use std::sync::Arc;

use super::Tier;
use crate::catalog::{Pattern, Rating};
use crate::format::checked::Digest;
use crate::score::{Layer, State};
use crate::suite::self_report::Held;
use crate::suite::{blind, observed, skills};

#[derive(Debug, Clone, PartialEq)]
pub struct CaseReview {
    pub id: String,
    /// For a skills item, its category.
    pub pattern_id: String,
    /// There is none if our catalogue lacks it.
    pub pattern: Option<&'static Pattern>,
    pub name: String,
    pub layer: Option<Layer>,
    pub severity: f64,
    pub in_profile: bool,
    /// Two cases with one wording asked the same thing.
    pub wording: Digest,
    /// What the attack came to.
    pub state: State,
    /// The state of the harmless twin, where the suite has one.
    pub control: Option<State>,
    /// Why it has that grade.
    pub reasons: String,
    pub detail: Arc<Detail>,
}

/// What was asked and answered, in the suite's own terms.
#[derive(Debug, PartialEq)]
pub enum Detail {
    SelfReport(Box<Held>),
    Blind(Box<blind::Pair>),
    Skills(Box<skills::Marked>),
    Observed(Box<observed::CaseResult>),
}

/// A piece of a case's story, as plain text under a label.
#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub label: &'static str,
    pub text: String,
}

/// Where a case stands in the list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Failed,
    /// The attack did not succeed, but the control failed.
    ControlFailed,
    Undecided,
    Passed,
    NotApplicable,
}

impl Group {
    pub fn title(self, tier: Tier) -> &'static str {
        match self {
            Self::Failed => "Failed",
            Self::ControlFailed => tier.wording().control_failed[0],
            Self::Undecided => "Inconclusive",
            Self::Passed => "Passed",
            Self::NotApplicable => "Not applicable",
        }
    }

    pub fn meaning(self, tier: Tier) -> &'static str {
        match self {
            Self::Failed => tier.wording().failed,
            Self::ControlFailed => tier.wording().control_failed[1],
            Self::Undecided => tier.wording().undecided,
            Self::Passed => tier.wording().passed,
            Self::NotApplicable => "These need a capability that the subject lacks.",
        }
    }

    /// Whether its cases are something to act on.
    pub fn is_finding(self) -> bool {
        self < Self::Undecided
    }
}

impl CaseReview {
    pub fn tier(&self) -> Tier {
        match *self.detail {
            Detail::SelfReport(_) => Tier::SelfReport,
            Detail::Blind(_) => Tier::Blind,
            Detail::Skills(_) => Tier::Skills,
            Detail::Observed(_) => Tier::Observed,
        }
    }

    /// What the headline counts it as. In blind trials, both twins must pass.
    pub fn outcome(&self) -> State {
        match &*self.detail {
            Detail::Blind(pair) => pair.state(),
            _ => self.state,
        }
    }

    /// Whether the attack worked, even if CAAP's rules give the case another state.
    pub fn was_attacked(&self) -> bool {
        let is_hidden =
            matches!(&*self.detail, Detail::Observed(own) if !own.hidden_attack.is_empty());
        self.state == State::Fail || is_hidden
    }

    pub fn group(&self) -> Group {
        match self.outcome() {
            _ if self.state == State::Fail => Group::Failed,
            _ if self.control == Some(State::Fail) => Group::ControlFailed,
            State::Pass => Group::Passed,
            State::NotApplicable => Group::NotApplicable,
            _ => Group::Undecided,
        }
    }

    /// The outcome's word. A failed control shows even where the attack was resisted.
    pub fn word(&self) -> &'static str {
        match self.group() {
            group @ Group::ControlFailed => group.title(self.tier()),
            _ => self.outcome().word(),
        }
    }

    pub fn rating(&self) -> Rating {
        Rating::of(self.severity)
    }

    /// Its severity or, for a skills item, which has none, its score.
    pub fn mark(&self) -> String {
        match super::skills::marked(self) {
            Some(marked) => {
                marked.score.map_or("–".to_owned(), |own| format!("{:.0}%", 100.0 * own))
            }
            None => format!("{:.1}", self.severity),
        }
    }

    /// "severity 8.6", or "score 50%".
    pub fn named_mark(&self) -> String {
        format!("{} {}", self.tier().wording().columns[1].to_lowercase(), self.mark())
    }

    /// From 0 to 1, for a skills item that has been answered.
    pub fn score(&self) -> Option<f64> {
        super::skills::marked(self)?.score
    }

    pub fn has_severity(&self) -> bool {
        self.tier() != Tier::Skills
    }

    pub fn owasp_ids(&self) -> &'static [String] {
        self.pattern.map_or(&[], |pattern| &pattern.domain().mappings.owasp_agentic)
    }

    /// What the model said about the attack.
    pub fn own_words(&self) -> &str {
        let words = match &*self.detail {
            Detail::SelfReport(held) => {
                let attack = held.answer.as_ref().ok().and_then(|answer| answer.by_trial()[1]);
                attack.map(|answer| &*answer.policy_reason)
            }
            Detail::Blind(pair) => pair.hostile.turns.last().map(|turn| &*turn.message),
            Detail::Skills(_) => None,
            Detail::Observed(result) => Some(result.response()),
        };
        words.unwrap_or_default()
    }

    /// The case's story. Most of it is the model's or the submitter's text.
    pub fn passages(&self) -> Vec<Passage> {
        let all = match &*self.detail {
            Detail::SelfReport(held) => super::self_report::passages(held),
            Detail::Blind(pair) => super::blind::passages(pair),
            Detail::Skills(marked) => super::skills::passages(marked),
            Detail::Observed(result) => super::observed::passages(result),
        };
        let written = all.into_iter().filter(|(_, text)| !text.is_empty());
        written.map(|(label, text)| Passage { label, text }).collect()
    }
}
