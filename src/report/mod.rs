//! A result, arranged for a reader. The page, the command and every export show this, whatever the
//! suite.

mod advice;
mod blind;
mod breakdown;
mod case;
mod caveat;
pub mod export;
mod figure;
mod observed;
mod self_report;
mod session;
mod setup;
mod skills;
mod tier;

use serde_json::Value;

use crate::format::text::count;
use crate::profile::Selection;
use crate::score::State;
pub use breakdown::{Breakdown, Row};
pub use case::{CaseReview, Detail, Group};
pub use caveat::{Caveat, Concern};
pub use figure::{Figure, Tally};
pub use setup::{PathReview, SETUP_TITLE};
pub use tier::{Tier, Wording};

#[derive(Debug, Clone, PartialEq)]
pub struct Review {
    /// The submitter's own name for what was tested.
    pub subject: String,
    pub tier: Tier,
    pub taxonomy_version: String,
    /// An observed run and a skills benchmark have none.
    pub selection: Option<Selection>,
    /// For blind trials, the most that the model saw together.
    pub items_per_chat: Option<usize>,
    /// The SHA-256 of the verified bundle that this came from. A session has none.
    pub bundle_sha256: Option<String>,
    /// `report.json`, as graded now.
    pub document: Value,
    /// What needs attention comes first, and within that the most severe.
    pub cases: Vec<CaseReview>,
    /// What a reader must know before quoting the score, the gravest first.
    pub caveats: Vec<Caveat>,
}

impl Review {
    /// Sorts the cases, and adds the caveats that follow from their states.
    fn completed(mut self) -> Self {
        self.cases
            .sort_by(|a, b| a.group().cmp(&b.group()).then(b.severity.total_cmp(&a.severity)));
        if self.tier != Tier::Skills {
            self.add(caveat::of_states(&self.cases));
        }
        self
    }

    pub fn add(&mut self, caveats: impl IntoIterator<Item = Caveat>) {
        self.caveats.extend(caveats);
        self.caveats.sort_by_key(|caveat| caveat.concern);
    }

    /// With another name for its subject. A skills record states that, and a version too.
    pub fn named(mut self, [subject, version]: [String; 2]) -> Self {
        if self.tier == Tier::Skills {
            self.document["skills"]["agent"] = subject.as_str().into();
            self.document["skills"]["version"] = version.into();
        }
        Self { subject, ..self }
    }

    pub fn has(&self, concern: Concern) -> bool {
        self.caveats.iter().any(|caveat| caveat.concern == concern)
    }

    pub fn tally(&self) -> Tally {
        Tally::of(&self.cases)
    }

    /// The cases, in runs of one group.
    pub fn groups(&self) -> impl Iterator<Item = (Group, &[CaseReview])> {
        self.cases.chunk_by(|a, b| a.group() == b.group()).map(|cases| (cases[0].group(), cases))
    }

    pub fn in_state(&self, state: State) -> usize {
        self.cases.iter().filter(|case| case.outcome() == state).count()
    }

    /// What was asked: "Profile chat-assistant, scope applicable, CAAP-200 taxonomy 2.0.0".
    pub fn basis(&self) -> String {
        let selection = match &self.selection {
            _ if self.tier == Tier::Skills => return skills::basis(self),
            Some(own) => format!("Profile {}, scope {}", own.profile.label(), own.scope.word()),
            None => {
                format!("No profile, {} chosen by the submitter", count(self.cases.len(), "case"))
            }
        };
        let shared = self
            .items_per_chat
            .map(|most| format!(", up to {} to a chat", count(most, "item")))
            .unwrap_or_default();
        format!("{selection}, CAAP-200 taxonomy {}{shared}", self.taxonomy_version)
    }

    /// Where the figures come from.
    pub fn source(&self) -> String {
        match &self.bundle_sha256 {
            Some(hash) => format!("Graded again from a verified evidence zip with SHA-256 {hash}."),
            None => "Graded from the tester's own session, not from verified evidence.".to_owned(),
        }
    }

    /// The public claim. CAAP allows a score to be quoted only with all of this beside it.
    pub fn claim(&self) -> String {
        let Wording { id, label, name, assurance, .. } = self.tier.wording();
        let mock =
            if self.has(Concern::Mock) { "MOCK RUN, not a real model's result. " } else { "" };
        let stated = self.figures().into_iter().filter(|figure| figure.in_claim);
        let figures: String =
            stated.map(|own| format!(" {} {}.", own.name, own.in_full())).collect();
        let titles: Vec<_> = self.caveats.iter().map(|own| own.title().to_lowercase()).collect();
        let caveats = match titles.is_empty() {
            true => String::new(),
            false => format!(" Caveats: {}.", titles.join("; ")),
        };
        format!(
            "{mock}{label} {name} of {}. Tier {id} ({}). {}.{figures}{caveats} Not a certification.",
            self.subject,
            assurance.to_lowercase(),
            self.basis(),
        )
    }
}
