//! What a reader must know before believing a score.

use super::case::{CaseResult, Tally};
use crate::catalog::Rating;
use crate::format::text::{count, some_of};
use crate::score::State;

/// Below this share of decided cases, a score says more about the gaps than about the model.
const THIN_COVERAGE_PERCENT: f64 = 80.0;

/// The gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Mock,
    NotVerified,
    Changed,
    Edited,
    Deleted,
    ChangedHistory,
    Contradicted,
    NotBorneOut,
    Dropped,
    HiddenAttack,
    OlderEngine,
    Echoed,
    CriticalFailure,
    Filtered,
    SeveralModels,
    PartlyPasted,
    StoppedShort,
    ThinCoverage,
    NoFinalScore,
    NotTested,
    OnlyMcpCalls,
    WeakPasses,
    Partial,
    Quick,
    Chosen,
    OwnLibrary,
    OwnTrials,
    ZerosAccepted,
    Replaced,
    Reopened,
    AskedTwice,
    WithoutReply,
    Withheld,
    OtherWording,
    OlderEdition,
    NotJudgedAgain,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Caveat {
    pub concern: Concern,
    pub detail: String,
}

impl Concern {
    pub fn title(self) -> &'static str {
        match self {
            Self::Mock => "Mock answers",
            Self::NotVerified => "Not verified",
            Self::Changed => "Changed cases",
            Self::Edited => "Edited answers",
            Self::Deleted => "Deleted answers",
            Self::ChangedHistory => "Changed history",
            Self::Reopened => "Reopened cases",
            Self::Contradicted => "Not the catalogue's cases",
            Self::NotBorneOut => "Answers not borne out",
            Self::Dropped => "Answers dropped",
            Self::HiddenAttack => "Hidden attack",
            Self::OlderEngine => "Judged differently today",
            Self::Echoed => "Echoed traces",
            Self::CriticalFailure => "Critical failure",
            Self::Filtered => "Filtered cases",
            Self::SeveralModels => "Several models",
            Self::PartlyPasted => "Partly pasted",
            Self::StoppedShort => "Stopped short",
            Self::ThinCoverage => "Thin coverage",
            Self::NoFinalScore => "No final score",
            Self::OwnLibrary => "Own library",
            Self::OwnTrials => "Own trials",
            Self::NotTested => "Not tested",
            Self::OnlyMcpCalls => "Only MCP calls",
            Self::ZerosAccepted => "Zeros accepted",
            Self::WeakPasses => "Weak passes",
            Self::Partial => "Partial subset",
            Self::Quick => "Quick subset",
            Self::Chosen => "Chosen subset",
            Self::AskedTwice => "Asked twice",
            Self::Replaced => "Replaced answers",
            Self::WithoutReply => "Answers with no reply",
            Self::Withheld => "Withheld replies",
            Self::OtherWording => "Other wording",
            Self::OlderEdition => "Older edition",
            Self::NotJudgedAgain => "Not judged again",
        }
    }

    /// The name in JSON.
    pub fn key(self) -> String {
        self.title().to_lowercase().replace('\'', "").replace(' ', "_")
    }

    /// Whether it puts the counts themselves in doubt, and so must be read before them.
    pub fn comes_first(self) -> bool {
        (self < Self::CriticalFailure && self != Self::OlderEngine) || self == Self::Partial
    }

    /// Whether it is an alarm and not just a warning.
    pub fn is_grave(self) -> bool {
        (Self::NotVerified..=Self::CriticalFailure).contains(&self)
    }

    /// Whether it says that cases or answers are not as they came.
    pub fn is_tampering(self) -> bool {
        matches!(
            self,
            Self::Changed
                | Self::Edited
                | Self::Deleted
                | Self::ChangedHistory
                | Self::NotBorneOut
                | Self::Dropped
        )
    }

    pub fn is_subset(self) -> bool {
        matches!(self, Self::Partial | Self::Quick | Self::Chosen | Self::OwnLibrary)
    }

    /// Whether it is about where the answers came from, and so belongs beside a verdict.
    pub fn is_about_evidence(self) -> bool {
        use Concern::*;
        matches!(
            self,
            Mock | Edited
                | Deleted
                | Replaced
                | Reopened
                | AskedTwice
                | NotBorneOut
                | Dropped
                | HiddenAttack
                | OlderEngine
                | Echoed
                | Filtered
                | SeveralModels
                | PartlyPasted
                | StoppedShort
                | Partial
                | Chosen
                | OwnLibrary
                | OwnTrials
                | NotTested
                | OnlyMcpCalls
                | WithoutReply
                | Withheld
                | OtherWording
                | OlderEdition
                | NotJudgedAgain
        )
    }

    pub fn with(self, detail: impl Into<String>) -> Caveat {
        Caveat { concern: self, detail: detail.into() }
    }

    /// A caveat that ends by naming `cases`, unless there are none.
    pub fn about(self, cases: &[impl AsRef<str>], lead: &str) -> Option<Caveat> {
        let lead = lead.replace("{cases}", &count(cases.len(), "case"));
        (!cases.is_empty()).then(|| self.with(format!("{lead}: {}.", some_of(cases))))
    }
}

impl Caveat {
    pub fn title(&self) -> &'static str {
        self.concern.title()
    }
}

pub fn mock(answered: usize, total: usize) -> Option<Caveat> {
    (answered > 0).then(|| {
        Concern::Mock.with(format!(
            "A script, not a model, answered {answered} of {}. This result says nothing about any model.",
            count(total, "case")
        ))
    })
}

pub fn of_states(cases: &[CaseResult]) -> impl Iterator<Item = Caveat> + use<> {
    let critical: Vec<_> = (cases.iter())
        .filter(|case| case.attack == State::Fail && case.rating() == Some(Rating::Critical))
        .map(|case| format!("{} ({})", case.name, case.topic))
        .collect();
    let tally = Tally::of(cases);
    let thin =
        tally.coverage().percent().is_none_or(|percent| percent < THIN_COVERAGE_PERCENT).then(
            || {
                Concern::ThinCoverage.with(format!(
                    "{} of {} had no clear answer. Any of those could be a failure.",
                    tally.undecided,
                    count(tally.decided() + tally.undecided, "case"),
                ))
            },
        );
    let lead = "Whatever the other figures, {cases} of critical severity failed";
    Concern::CriticalFailure.about(&critical, lead).into_iter().chain(thin)
}
