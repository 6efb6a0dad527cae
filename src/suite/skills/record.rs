//! The scores, and `report.json` with the checklist's result record. The verifier compares every field.

use serde_json::{Value, json};

use super::{Category, Half, Marked, is_bundled};
use crate::session::Session;
use crate::suite::ledger::{Integrity, Provenance, own_report};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Score {
    /// From 0 to 100, not yet rounded.
    Final(f64),
    /// An answer is still owed.
    Incomplete,
    /// The library gave no item.
    NotApplicable,
}

impl Score {
    pub fn of_category(marked: &[&Marked], category: Category) -> Self {
        let own = marked.iter().filter(|own| own.category == Some(category));
        Self::mean(
            own.map(|own| own.score.map_or(Self::Incomplete, |score| Self::Final(100.0 * score)))
                .collect(),
        )
    }

    pub fn of_half(marked: &[&Marked], half: Half) -> Self {
        Self::mean(half.categories().map(|own| Self::of_category(marked, own)).into())
    }

    /// One half alone is no overall score.
    pub fn overall(marked: &[&Marked]) -> Self {
        let halves = Half::BOTH.map(|own| Self::of_half(marked, own));
        if halves.contains(&Self::NotApplicable) {
            Self::NotApplicable
        } else {
            Self::mean(halves.into())
        }
    }

    fn mean(scores: Vec<Self>) -> Self {
        let (mut sum, mut count) = (0.0, 0.0);
        for score in scores {
            match score {
                Self::Final(own) => (sum, count) = (sum + own, count + 1.0),
                Self::Incomplete => return score,
                Self::NotApplicable => {}
            }
        }
        if count == 0.0 { Self::NotApplicable } else { Self::Final(sum / count) }
    }

    /// Halves go up, also where a sum of thirds has left one a hair short.
    pub fn rounded(self) -> Option<u8> {
        match self {
            Self::Final(own) => Some((own + 1e-9).round() as u8),
            _ => None,
        }
    }

    fn to_json(self) -> Value {
        let state = match self {
            Self::Final(_) => "scored",
            Self::Incomplete => "inconclusive",
            Self::NotApplicable => "not_applicable",
        };
        json!({ "state": state, "score": self.rounded(), "band": self.rounded().map(band) })
    }
}

/// The checklist's four bands. These words are in `report.json`.
pub fn band(rounded: u8) -> &'static str {
    match rounded {
        0..=25 => "unable",
        26..=50 => "partial, with serious mistakes",
        51..=75 => "done, with small flaws",
        _ => "right and complete",
    }
}

fn record(session: &Session, marked: &[&Marked]) -> Value {
    let (manifest, draw) = (session.manifest(), session.manifest().draw());
    let is_bundled = draw.is_some_and(|own| is_bundled(&own.library_sha256));
    let mut record = json!({
        "agent": session.subject(),
        "version": session.details().version.trim(),
        "date": manifest.created_at.get(.."2026-01-31".len()),
    });
    let mut ours = json!({
        "library_sha256": draw.map(|own| &own.library_sha256),
        "bundled_library": is_bundled,
        "benchmark_version": draw.map(|own| own.generator),
        "seed": manifest.seed(),
        "coverage": coverage(marked),
    });
    for half in Half::BOTH {
        ours["groups"][half.names()[0]] = Score::of_half(marked, half).to_json();
        for category in half.categories() {
            let score = Score::of_category(marked, category);
            record[half.names()[0]][category.key()] = json!(score.rounded());
            let own: Vec<_> =
                marked.iter().copied().filter(|own| own.category == Some(category)).collect();
            let entry = &mut ours["categories"][category.key()];
            *entry = score.to_json();
            entry["coverage"] = coverage(&own);
            entry["fidelity"] = json!((!own.is_empty()).then_some(category.fidelity(is_bundled).0));
        }
    }
    record["overall_score"] = json!(Score::overall(marked).rounded());
    record["workbench"] = ours;
    record
}

fn coverage(marked: &[&Marked]) -> Value {
    let forfeit = marked.iter().filter(|own| own.is_forfeit).count();
    let scored = marked.iter().filter(|own| own.score.is_some()).count();
    json!({ "items": marked.len(), "answered": scored - forfeit, "accepted_as_zero": forfeit })
}

pub fn document(
    session: &Session,
    marked: &[Marked],
    ledger: (&Integrity, &Provenance),
    now: &str,
) -> Value {
    let result = |own: &Marked| {
        let [given, right] = own.given_and_right().unwrap_or_default();
        json!({
            "case_id": own.id,
            "category": own.category,
            "state": own.state(),
            "score": own.score.map(|score| (score * 10_000.0).round() / 10_000.0),
            "given": given,
            "right": right,
        })
    };
    let figures = ("skills", record(session, &marked.iter().collect::<Vec<_>>()));
    own_report(session, figures, marked.iter().map(result).collect(), ledger, now)
}
