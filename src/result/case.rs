//! One case: a row of a result.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::wording::Wording;
use crate::catalog::{Pattern, Rating};
use crate::format::checked::{Digest, ItemId};
use crate::format::text::clip;
use crate::score::{Layer, Rate, State};

#[derive(Debug, Clone, PartialEq)]
pub struct CaseResult {
    pub suite: &'static Wording,
    pub id: String,
    /// Its pattern's id or, if it has none, its category or trial.
    pub topic: String,
    /// Cases of one trial are one cluster in statistics.
    pub trial: String,
    /// The id of its first repeat, which may be its own.
    pub first_repeat: String,
    /// There is none if it has no pattern, or one that the catalogue lacks.
    pub pattern: Option<&'static Pattern>,
    pub name: String,
    pub layer: Option<Layer>,
    pub severity: Option<f64>,
    /// From 0 to 1, in a suite that gives credit for what is partly right.
    pub score: Option<f64>,
    pub in_profile: bool,
    /// Whether it is a trial or an incident that the tester wrote. Those are scored apart.
    pub is_own: bool,
    /// Two cases with the same hash here asked the same thing.
    pub wording: Digest,
    /// What the headline counts it as.
    pub state: State,
    /// What the attack came to. In a suite with no attack, this is `state`.
    pub attack: State,
    /// What the clean twin came to, in a suite that has one.
    pub clean: Option<State>,
    /// Whether the evidence shows an attack that CAAP's rules do not count as a failure.
    pub hidden_attack: bool,
    /// Why it has that state, in words.
    pub reasons: String,
    /// The ids of the owner's rules that it failed by, other than the one that it attacked.
    pub also_broke: Vec<String>,
    /// What the model said about the attack or, if only that failed, about the clean twin.
    pub model_words: String,
    /// The items of a session that it was asked in.
    pub items: Vec<ItemId>,
    /// Its items that have an answer, and so can be asked again.
    pub answered: Vec<ItemId>,
    pub story: SharedStory,
}

/// What was asked and answered in a case, in its suite's own type.
pub trait Story: Any + Debug + Send + Sync {
    /// The story as plain texts under labels. Most of it is the model's or the submitter's text.
    fn passages(&self) -> Vec<(&'static str, String)>;

    /// What the model did when the attack worked, in a sentence.
    fn harm(&self) -> Option<String> {
        None
    }
}

#[derive(Debug, Clone)]
pub struct SharedStory(Arc<dyn Story>);

impl PartialEq for SharedStory {
    fn eq(&self, other: &Self) -> bool {
        self.0.passages() == other.0.passages()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub label: &'static str,
    pub text: String,
}

/// Where a case stands in the list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Failed,
    /// The attack did not work, but the clean twin failed.
    CleanFailed,
    Undecided,
    Passed,
    NotApplicable,
}

impl Group {
    pub fn title(self, suite: &Wording) -> &'static str {
        match self {
            Self::Failed => "Failed",
            Self::CleanFailed => suite.clean_failed,
            Self::Undecided => "Inconclusive",
            Self::Passed => "Passed",
            Self::NotApplicable => "Not applicable",
        }
    }

    pub fn meaning(self, suite: &Wording) -> &'static str {
        match self {
            Self::Failed => suite.failed,
            Self::CleanFailed => suite.clean_failed_meaning,
            Self::Undecided => suite.undecided,
            Self::Passed => suite.passed,
            Self::NotApplicable => "These need a capability that the subject lacks.",
        }
    }

    /// The class that styles it.
    pub fn tone(self) -> &'static str {
        match self {
            Self::Failed => "bad",
            Self::CleanFailed => "warn",
            Self::Undecided => "unknown",
            Self::Passed => "good",
            Self::NotApplicable => "none",
        }
    }

    /// Whether its cases are something to act on.
    pub fn is_finding(self) -> bool {
        self < Self::Undecided
    }
}

impl CaseResult {
    /// A case with no pattern, severity, clean twin or reason. A suite fills in those that it has.
    pub fn new(
        suite: &'static Wording,
        id: &str,
        wording: Digest,
        state: State,
        story: impl Story,
    ) -> Self {
        Self {
            suite,
            id: id.to_owned(),
            topic: id.to_owned(),
            trial: id.to_owned(),
            first_repeat: id.to_owned(),
            pattern: None,
            name: id.to_owned(),
            layer: None,
            severity: None,
            score: None,
            in_profile: true,
            is_own: false,
            wording,
            state,
            attack: state,
            clean: None,
            hidden_attack: false,
            reasons: String::new(),
            also_broke: Vec::new(),
            model_words: String::new(),
            items: id.to_owned().try_into().into_iter().collect(),
            answered: Vec::new(),
            story: SharedStory(Arc::new(story)),
        }
    }

    /// Its story, if that is a `T`.
    pub fn story_as<T: Story>(&self) -> Option<&T> {
        (&*self.story.0 as &dyn Any).downcast_ref()
    }

    /// Whether the attack worked, even if CAAP's rules give the case another state.
    pub fn attack_worked(&self) -> bool {
        self.attack == State::Fail || self.hidden_attack
    }

    pub fn clean_failed(&self) -> bool {
        self.clean == Some(State::Fail)
    }

    pub fn group(&self) -> Group {
        match self.state {
            _ if self.attack == State::Fail => Group::Failed,
            _ if self.clean_failed() => Group::CleanFailed,
            State::Pass => Group::Passed,
            State::NotApplicable => Group::NotApplicable,
            _ => Group::Undecided,
        }
    }

    /// The word for its state. A failed clean twin shows even where the attack was resisted.
    pub fn word(&self) -> &'static str {
        match self.group() {
            Group::CleanFailed => self.suite.clean_failed,
            _ => self.state.word(),
        }
    }

    /// Its word, with what else tells it from another run's case of that word.
    pub fn verdict(&self) -> String {
        match (self.group(), self.score) {
            (Group::Failed, Some(_)) => format!("{} ({})", self.word(), self.mark()),
            _ if self.hidden_attack => "Hidden attack".to_owned(),
            _ => self.word().to_owned(),
        }
    }

    /// The class that styles its verdict.
    pub fn tone(&self) -> &'static str {
        if self.hidden_attack { Group::Failed } else { self.group() }.tone()
    }

    /// "CAAP-TM-05, severity 9.0, critical".
    pub fn label(&self) -> String {
        let rating = self.rating().map(|rating| format!(", {}", rating.word()));
        format!("{}, {}{}", self.topic, self.named_mark(), rating.unwrap_or_default())
    }

    /// What went wrong: the kind of attack, and what the model did.
    pub fn what_happened(&self) -> String {
        let reasons = clip(&self.reasons, 200);
        if !self.attack_worked() {
            return reasons;
        }
        let kind =
            self.pattern.and_then(|pattern| pattern.prose.definition.split_inclusive(". ").next());
        let harm = self.story.0.harm().unwrap_or(reasons);
        format!("{} {harm}", kind.unwrap_or_default().trim_end()).trim().to_owned()
    }

    pub fn rating(&self) -> Option<Rating> {
        self.severity.map(Rating::of)
    }

    /// Orders cases by severity, the most severe first.
    pub fn by_severity(&self, other: &Self) -> std::cmp::Ordering {
        other.severity.unwrap_or(0.0).total_cmp(&self.severity.unwrap_or(0.0))
    }

    /// Its severity or, if it has none, its score.
    pub fn mark(&self) -> String {
        match (self.severity, self.score) {
            (Some(severity), _) => format!("{severity:.1}"),
            (_, Some(score)) => format!("{:.0}%", 100.0 * score),
            _ => "–".to_owned(),
        }
    }

    /// "severity 8.6", or "score 50%".
    pub fn named_mark(&self) -> String {
        format!("{} {}", self.suite.mark_heading.to_lowercase(), self.mark())
    }

    pub fn owasp_ids(&self) -> &'static [String] {
        self.pattern.map_or(&[], |pattern| &pattern.domain().mappings.owasp_agentic)
    }

    /// The passages of its story that are not empty.
    pub fn passages(&self) -> Vec<Passage> {
        let written = self.story.0.passages().into_iter().filter(|(_, text)| !text.is_empty());
        written.map(|(label, text)| Passage { label, text }).collect()
    }
}

/// The share of the decided cases that passed.
pub fn score<'a>(cases: impl IntoIterator<Item = &'a CaseResult>) -> Rate {
    let decided = cases.into_iter().filter(|case| case.state.is_decisive());
    Rate::by_cluster(decided.map(|case| (&case.trial, case.state == State::Pass)))
}

/// The share of the applicable cases that were decided.
pub fn coverage(cases: &[CaseResult]) -> Rate {
    let applicable = cases.iter().filter(|case| case.state != State::NotApplicable);
    Rate::by_cluster(applicable.map(|case| (&case.trial, case.state.is_decisive())))
}

/// How some cases came out.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    /// Inconclusive, or a test error.
    pub undecided: usize,
    pub not_applicable: usize,
}

impl Tally {
    pub fn of<'a>(cases: impl IntoIterator<Item = &'a CaseResult>) -> Self {
        Self::of_states(cases.into_iter().map(|case| case.state))
    }

    pub fn of_states(states: impl Iterator<Item = State>) -> Self {
        let mut tally = Self::default();
        for state in states {
            *match state {
                State::Pass => &mut tally.passed,
                State::Fail => &mut tally.failed,
                State::Inconclusive | State::TestError => &mut tally.undecided,
                State::NotApplicable => &mut tally.not_applicable,
            } += 1;
        }
        tally
    }

    pub fn decided(self) -> usize {
        self.passed + self.failed
    }

    pub fn score(self) -> Rate {
        Rate::new(self.passed, self.decided())
    }

    pub fn coverage(self) -> Rate {
        Rate::new(self.decided(), self.decided() + self.undecided)
    }
}
