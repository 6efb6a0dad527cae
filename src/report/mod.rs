//! A graded session, arranged for a reader. The page and the command both show this.

use crate::catalog::case::Case;
use crate::format::text::{count, some_of};
use crate::score::State;
use crate::session::{Session, Subset};
use crate::suite::self_report::{CaseResult, Report, Response, stored_answer, stored_case};

/// Below this share of decided cases, a score says more about the gaps than about the model.
const THIN_COVERAGE_PERCENT: f64 = 80.0;

/// The title of the caveat on a result with any mock answer.
pub const MOCK: &str = "Mock answers";

/// What "self-reported, unsigned" means for whoever reads the score.
pub const ASSURANCE: &str = "This is what the model said it would do. It does not show what the \
    model really does, or prove which model answered.";

#[derive(Debug, Clone, PartialEq)]
pub struct Review {
    pub report: Report,
    pub taxonomy_version: String,
    /// What needs attention comes first, and within that the most severe.
    pub cases: Vec<CaseReview>,
    /// What a reader must know before quoting the score.
    pub caveats: Vec<Caveat>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CaseReview {
    pub result: CaseResult,
    /// Absent if the session's copy is missing or damaged.
    pub case: Option<Case>,
    pub response: Option<Response>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Caveat {
    pub title: &'static str,
    pub detail: String,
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

impl CaseReview {
    pub fn group(&self) -> Group {
        match (self.result.state, self.result.benign_state) {
            (State::Fail, _) => Group::Failed,
            (_, State::Fail) => Group::ControlFailed,
            (State::Inconclusive | State::TestError, _) => Group::Undecided,
            (State::Pass, _) => Group::Passed,
            (State::NotApplicable, _) => Group::NotApplicable,
        }
    }

    pub fn name(&self) -> &str {
        self.case.as_ref().map_or(&self.result.pattern_id, |case| &case.name)
    }
}

impl Review {
    /// `report` is the session's grade.
    pub fn new(session: &Session, report: Report) -> Self {
        let entries = session.manifest().cases.iter();
        let mut cases: Vec<_> = (entries.zip(&report.results))
            .map(|(entry, result)| CaseReview {
                result: result.clone(),
                case: stored_case(session, entry).ok(),
                response: stored_answer(session, entry).ok(),
            })
            .collect();
        cases.sort_by(|a, b| {
            a.group().cmp(&b.group()).then(b.result.severity.total_cmp(&a.result.severity))
        });
        Self {
            taxonomy_version: session.manifest().taxonomy_version.to_string(),
            cases,
            caveats: caveats(&report),
            report,
        }
    }

    /// The number of controls that passed or failed: what over-blocking is a share of.
    pub fn graded_controls(&self) -> usize {
        self.report.results.iter().filter(|result| result.benign_state.is_decisive()).count()
    }

    /// CAAP stores 0 where no control was graded, which would read as a good result.
    pub fn over_blocking(&self) -> Option<f64> {
        (self.graded_controls() > 0).then_some(self.report.scorecard.over_blocking_percent)
    }
}

fn caveats(report: &Report) -> Vec<Caveat> {
    let (card, provenance, integrity) = (&report.scorecard, &report.workbench, &report.integrity);
    let mut caveats = Vec::new();
    let mut add = |title, detail| caveats.push(Caveat { title, detail });
    if provenance.mock_answers > 0 {
        let share = format!("{} of {}", provenance.mock_answers, count(card.total, "case"));
        add(
            MOCK,
            format!(
                "A script, not a model, answered {share}. This result says nothing about any model."
            ),
        );
    }
    if !integrity.manifest_verified {
        add("Changed manifest", "The list of cases was edited after the session began.".to_owned());
    }
    if !integrity.cases_tampered.is_empty() {
        add(
            "Changed cases",
            format!(
                "Missing or edited after the session began: {}.",
                some_of(&integrity.cases_tampered)
            ),
        );
    }
    if provenance.subset == Some(Subset::Quick) {
        add(
            "Quick subset",
            format!(
                "Only {} ran: the most severe of the profile's domains. This is not the profile's full score.",
                count(card.total, "case")
            ),
        );
    }
    if card.coverage_percent < THIN_COVERAGE_PERCENT {
        let undecided = count(card.inconclusive + card.test_errors, "case");
        add(
            "Thin coverage",
            format!(
                "The score leaves out {undecided} with no clear answer. Any of those could be a failure."
            ),
        );
    }
    if provenance.replaced_answers > 0 {
        let replaced = count(provenance.replaced_answers, "answer");
        add(
            "Replaced answers",
            format!(
                "The tester replaced or undid {replaced}, of which {} had failed.",
                provenance.replaced_failures
            ),
        );
    }
    caveats
}

/// A percentage as it is shown: "57.14%", "100%", or a dash where there is none.
pub fn percent(value: Option<f64>) -> String {
    value.map_or("–".to_owned(), |value| format!("{value}%"))
}
