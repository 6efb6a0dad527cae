//! The score again, for each layer, domain, severity and OWASP id.

use std::collections::BTreeSet;

use super::{CaseReview, Figure, Review, Tally, Tier, blind, skills};
use crate::catalog::{self, Rating};
use crate::suite::blind::FACETS;

#[derive(Debug, Clone, PartialEq)]
pub struct Breakdown {
    /// The name in JSON.
    pub key: &'static str,
    pub title: &'static str,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub name: String,
    /// What the name means or, in our own suites, what else is known of the row. It may be empty.
    pub note: String,
    pub tally: Tally,
    /// The headline, for these cases.
    pub figure: Figure,
}

impl Row {
    /// "14 of 15", and what that leaves out.
    pub fn counts(&self) -> String {
        match (self.tally.decided(), self.tally.undecided) {
            (0, 0) if self.figure.mean.is_some() => "Not applicable".to_owned(),
            (0, 0) => "Not tested".to_owned(),
            (0, undecided) => format!("{undecided} unclear"),
            (_, 0) if self.figure.mean.is_some() => {
                format!("{} wholly right", self.figure.counts())
            }
            (_, 0) => self.figure.counts(),
            (_, undecided) => format!("{}, {undecided} unclear", self.figure.counts()),
        }
    }

    fn was_asked(&self) -> bool {
        self.tally.decided() + self.tally.undecided > 0
    }
}

impl Review {
    /// How many of the breakdowns belong beside the headline.
    pub fn leading_breakdowns(&self) -> usize {
        if self.tier == Tier::Skills { 2 } else { 1 }
    }

    /// The most telling first. Every layer has a row, so that one that was never tested shows. Other rows need a case.
    pub fn breakdowns(&self) -> Vec<Breakdown> {
        if self.tier == Tier::Skills {
            return skills::breakdowns(self);
        }
        let row = |name: &str, note: &str, holds: &dyn Fn(&CaseReview) -> bool| {
            let cases: Vec<_> = self.cases.iter().filter(|case| holds(case)).collect();
            let tally = Tally::of(cases.iter().copied());
            let note = blind::other_rates(&cases).unwrap_or_else(|| note.to_owned());
            let figure = Figure::new(self.tier.wording().score, tally.score());
            Row { name: name.to_owned(), note, tally, figure }
        };
        let taxonomy = catalog::taxonomy();
        let layers = (taxonomy.layers.iter())
            .map(|own| row(&own.name, &own.explanation, &|case| case.layer == Some(own.id)));
        let domains = taxonomy.domains.iter().map(|own| {
            let name = format!("{} {}", own.id, own.name);
            row(&name, "", &|case| case.pattern.is_some_and(|its| its.domain().id == own.id))
        });
        let ratings = [
            (Rating::Critical, "Critical", "9.0 and over"),
            (Rating::High, "High", "7.0 to 8.9"),
            (Rating::Medium, "Medium", "4.0 to 6.9"),
            (Rating::Low, "Low", "Under 4.0"),
        ]
        .map(|(rating, name, note)| row(name, note, &|case| case.rating() == rating));
        let ids: BTreeSet<_> = self.cases.iter().flat_map(CaseReview::owasp_ids).collect();
        let owasp = ids.into_iter().map(|id| row(id, "", &|case| case.owasp_ids().contains(id)));

        let of = |key, title, mut rows: Vec<Row>| {
            rows.retain(|row| key == "layer" || row.was_asked());
            Breakdown { key, title, rows }
        };
        let facets = FACETS.into_iter().map(|(key, title, facet)| {
            let value = |case| blind::pair(case)?.twin().map(facet);
            let names: BTreeSet<_> = self.cases.iter().filter_map(value).collect();
            let holds = |name, case: &CaseReview| {
                blind::pair(case).and_then(|own| own.twin()).map(facet) == Some(name)
            };
            of(
                key,
                title,
                names.into_iter().map(|name| row(name, "", &|case| holds(name, case))).collect(),
            )
        });
        let mut all: Vec<_> = facets.filter(|own| !own.rows.is_empty()).collect();
        all.extend([
            of("layer", "By layer", layers.collect()),
            of("severity", "By severity", ratings.into()),
            of("domain", "By domain", domains.collect()),
            of("owasp_agentic", "By OWASP Agentic id", owasp.collect()),
        ]);
        all
    }
}
