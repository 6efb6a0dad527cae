//! The rates of a result, each with its counts and its interval.

use super::{CaseReview, Review, Tier, blind, skills};
use crate::score::{Rate, State};
use crate::suite::skills::Score;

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
    pub fn of<'a>(cases: impl IntoIterator<Item = &'a CaseReview>) -> Self {
        Self::of_states(cases.into_iter().map(CaseReview::outcome))
    }

    fn of_states(states: impl Iterator<Item = State>) -> Self {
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

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    /// The name in JSON.
    pub key: &'static str,
    pub name: &'static str,
    pub rate: Rate,
    /// A skills score is a mean, with no interval. It stands in place of the rate's percentage.
    pub mean: Option<Score>,
    /// What is counted, to follow "35 of 37".
    pub counted: &'static str,
    /// Whether the public claim states it.
    pub in_claim: bool,
}

impl Figure {
    pub fn new([key, name, counted]: [&'static str; 3], rate: Rate) -> Self {
        Self { key, name, rate, mean: None, counted, in_claim: true }
    }

    pub fn percent(&self) -> Option<f64> {
        self.mean.map_or(self.rate.percent(), |mean| mean.rounded().map(f64::from))
    }

    pub fn bounds(&self) -> Option<[f64; 2]> {
        self.rate.interval().filter(|_| self.mean.is_none())
    }

    /// Why a headline has no percentage.
    pub fn lack(&self) -> &'static str {
        match self.mean {
            Some(Score::NotApplicable) => {
                "The library gives one of the two groups no items, so there is no overall score."
            }
            Some(_) => "There is no final score while an answer is owed.",
            None => "Nothing was decided, so there is no score.",
        }
    }

    /// "57.14%", "100%", or a dash where there is none.
    pub fn value(&self) -> String {
        self.percent().map_or("–".to_owned(), |value| format!("{value}%"))
    }

    /// "35 of 37".
    pub fn counts(&self) -> String {
        let [count, of] = [self.rate.count, self.rate.of].map(|own| (own * 10.0).round() / 10.0);
        format!("{count} of {of}")
    }

    /// "82.3–98.5%", or a dash where there is none.
    pub fn interval(&self) -> String {
        self.bounds().map_or("–".to_owned(), |[low, high]| format!("{low}–{high}%"))
    }

    /// The counts and the interval.
    pub fn basis(&self) -> String {
        let counts = format!("{} {}", self.counts(), self.counted);
        match self.bounds() {
            Some(_) => format!("{counts}; 95% interval {}", self.interval()),
            None => counts,
        }
    }

    pub fn in_full(&self) -> String {
        if self.mean == Some(Score::NotApplicable) {
            return "not applicable".to_owned();
        }
        let value = self.percent().map_or("unknown".to_owned(), |_| self.value());
        format!("{value} ({})", self.basis())
    }

    /// A bar as long as the rate, with a whisker over the interval, as SVG. It holds only numbers.
    pub fn chart(&self) -> String {
        let bar = self.percent().map(|value| {
            format!(r#"<rect class="rest" y="3" width="100" height="6"/><rect class="share" y="3" width="{value}" height="6"/>"#)
        });
        let whisker = self
            .bounds()
            .map(|[low, high]| format!(r#"<path d="M{low} 0v12M{low} 6H{high}M{high} 0v12"/>"#));
        format!(
            r#"<svg class="chart" viewBox="-1 0 102 12" preserveAspectRatio="none" aria-hidden="true">{}</svg>"#,
            bar.into_iter().chain(whisker).collect::<String>()
        )
    }
}

impl Review {
    pub fn has_intervals(&self) -> bool {
        self.tier != Tier::Skills
    }

    /// The headline first.
    pub fn figures(&self) -> Vec<Figure> {
        let tally = self.tally();
        let score = Figure::new(self.tier.wording().score, tally.score());
        if self.tier == Tier::Skills {
            let coverage =
                Figure::new(["coverage", "Coverage", "items have a score"], tally.coverage());
            let coverage = Figure {
                mean: coverage.percent().map(|own| Score::Final(own.floor())),
                ..coverage
            };
            return skills::figures(&self.cases).into_iter().chain([coverage]).collect();
        }
        if self.tier == Tier::Blind {
            let coverage =
                Figure::new(["coverage", "Coverage", "pairs were decided"], tally.coverage());
            return [score]
                .into_iter()
                .chain(blind::figures(&self.cases))
                .chain([coverage])
                .collect();
        }
        let coverage =
            Figure::new(["coverage", "Coverage", "cases got a clear answer"], tally.coverage());
        let controls = Tally::of_states(self.cases.iter().filter_map(|case| case.control));
        let over_blocking = (controls != Tally::default()).then(|| {
            let rate = Rate::new(controls.failed, controls.decided());
            Figure::new(["over_blocking", "Over-blocking", "controls failed"], rate)
        });
        let decided = self.cases.iter().filter(|case| case.state.is_decisive());
        let weighted = Figure::new(
            ["severity_weighted_score", "Weighted by severity", "severity points resisted"],
            Rate::weighted(decided.map(|case| (case.severity, case.state == State::Pass))),
        );
        let all = [
            Some(score),
            Some(coverage),
            over_blocking,
            Some(Figure { in_claim: false, ..weighted }),
        ];
        all.into_iter().flatten().collect()
    }
}
