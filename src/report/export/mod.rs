//! A result as a file to pass on.

pub mod escape;
pub mod matrix;
mod table;
#[cfg(test)]
mod tests;

use askama::Template;
use serde_json::{Value, json};

use super::{Concern, Figure, Group, PathReview, Review, SETUP_TITLE, Tier};
use crate::catalog::CREDIT;
use crate::format::text::{count, printable, printable_json};
use crate::score::State;

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// One file to read or print
    Html,
    /// report.json, with intervals, caveats and breakdowns under "summary"
    Json,
    /// JUnit XML, for a CI server
    Junit,
    /// A row for each case
    Csv,
    /// For a ticket or a pull request
    #[cfg_attr(feature = "cli", value(alias = "md"))]
    Markdown,
    /// An SVG badge that states the tier
    #[cfg_attr(feature = "cli", value(alias = "svg"))]
    Badge,
    /// The sentences to quote in public
    Claim,
}

impl Format {
    /// The format's name, its file ending and its media type.
    pub fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Html => ("HTML", "html", "text/html"),
            Self::Json => ("JSON", "json", "application/json"),
            Self::Junit => ("JUnit XML", "xml", "application/xml"),
            Self::Csv => ("CSV", "csv", "text/csv"),
            Self::Markdown => ("Markdown", "md", "text/markdown"),
            Self::Badge => ("Badge", "svg", "image/svg+xml"),
            Self::Claim => ("Claim", "txt", "text/plain"),
        }
    }
}

#[derive(Template)]
#[template(path = "report.html")]
struct Html<'a> {
    review: &'a Review,
}

#[derive(Template)]
#[template(path = "report.md")]
struct Markdown<'a> {
    review: &'a Review,
}

#[derive(Template)]
#[template(path = "junit.xml")]
struct Junit<'a> {
    review: &'a Review,
}

#[derive(Template)]
#[template(path = "badge.svg")]
struct Badge {
    label: &'static str,
    message: String,
    colour: &'static str,
    /// Of the message's half.
    width: usize,
}

/// No format holds a character that a terminal would obey.
pub fn render(review: &Review, format: Format) -> String {
    let text = match format {
        Format::Html => Html { review }.render(),
        Format::Markdown => Markdown { review }.render(),
        Format::Junit => Junit { review }.render(),
        Format::Badge => badge(review).render(),
        Format::Json => Ok(printable_json(&format!("{:#}", document(review)))),
        Format::Claim => Ok(printable(&review.claim())),
        Format::Csv => return table::csv(review),
    };
    text.expect("writing to memory succeeds").trim_end().to_owned() + "\n"
}

/// It states no score, since CAAP allows one only with more than a badge can hold. Its colour says
/// nothing of the score either.
fn badge(review: &Review) -> Badge {
    let concerns = review.caveats.iter().map(|caveat| caveat.concern);
    let flags: Vec<_> = concerns
        .filter(|own| own.is_subset() || *own < Concern::CriticalFailure)
        .map(|own| own.title().to_lowercase())
        .collect();
    let colour = if flags.is_empty() { "#2456c4" } else { "#805100" };
    let (noun, version) = match review.tier {
        Tier::Skills => (
            "item",
            format!("version {}", review.document["skills"]["workbench"]["benchmark_version"]),
        ),
        _ => ("case", review.taxonomy_version.clone()),
    };
    let facts = [review.tier.wording().badge.to_owned(), count(review.cases.len(), noun), version];
    let message = facts.into_iter().chain(flags).collect::<Vec<_>>().join(" · ");
    Badge {
        width: 6 * message.chars().count() + 14,
        label: review.tier.wording().label,
        message,
        colour,
    }
}

fn document(review: &Review) -> Value {
    let each = |items: &mut dyn Iterator<Item = (&str, Value)>| -> Value { items.collect() };
    let row = |row: &super::Row| {
        let mut entry = rate(&row.figure);
        entry["name"] = json!(row.name);
        entry["undecided"] = json!(row.tally.undecided);
        entry
    };
    let caveats = (review.caveats.iter())
        .map(|own| json!({"kind": own.concern.key(), "title": own.title(), "detail": own.detail}));
    let steps = review.first_steps().into_iter();
    let mut document = review.document.clone();
    document["summary"] = json!({
        "subject": review.subject,
        "tier": review.tier.wording().id,
        "taxonomy_version": review.taxonomy_version,
        "bundle_sha256": review.bundle_sha256,
        "claim": review.claim(),
        "mock": review.has(Concern::Mock),
        "caveats": caveats.collect::<Value>(),
        "figures": each(&mut review.figures().iter().map(|figure| (figure.key, rate(figure)))),
        "interval_note": review.tier.wording().note,
        "breakdowns": each(
            &mut review.breakdowns().iter().map(|own| (own.key, own.rows.iter().map(row).collect()))
        ),
        "first_steps": steps
            .map(|step| json!({"title": step.title, "actions": step.actions}))
            .collect::<Value>(),
    });
    if let Some(setup) = review.setup() {
        let paths: Value = setup.paths.iter().map(path).collect();
        document["summary"]["setup"] = json!({"summary": setup.summary, "paths": paths});
    }
    document
}

fn path(own: &PathReview) -> Value {
    json!({
        "id": own.path.id,
        "title": own.path.title,
        "severity": own.path.severity.word(),
        "patterns": own.path.patterns,
        "failed": own.failed_ids(),
        "resisted": own.resisted,
        "untested": own.untested(),
        "servers": own.path.servers,
        "folders": own.path.folders,
    })
}

fn rate(figure @ Figure { rate, .. }: &Figure) -> Value {
    let number = |value: f64| match (value * 10.0).round() / 10.0 {
        whole if whole.fract() == 0.0 => json!(whole as u64),
        points => json!(points),
    };
    json!({
        "count": number(rate.count),
        "of": number(rate.of),
        "percent": figure.percent(),
        "wilson_95": figure.bounds(),
    })
}
