//! Several skills results, as the checklist's matrix and history tables in Markdown.

use askama::Template;

use crate::format::json::text;
use crate::report::{Concern, Review, Tier};
use crate::suite::skills::Half;

/// A group has passed from the start of the top band.
const PASS_MARK: u64 = 76;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("it is not a skills benchmark. Only those have a matrix")]
pub struct NotSkills;

/// One result.
#[derive(Clone)]
pub struct Line {
    /// Results share a matrix only if this is the same.
    basis: String,
    date: String,
    agent: String,
    halves: [&'static str; 2],
    score: String,
    notes: String,
}

#[derive(Template)]
#[template(path = "matrix.md")]
struct Tables<'a> {
    /// For each basis, each agent's latest result.
    matrices: Vec<Vec<&'a Line>>,
    history: &'a [&'a Line],
}

impl Line {
    pub fn of(review: &Review) -> Result<Self, NotSkills> {
        let record = Some(&review.document["skills"])
            .filter(|_| review.tier == Tier::Skills)
            .ok_or(NotSkills)?;
        let ours = &record["workbench"];
        let half = |half: Half| match ours["groups"][half.names()[0]]["score"].as_u64() {
            Some(PASS_MARK..) => "Passed",
            Some(_) => "Failed",
            None => "Testing",
        };
        let flag = |concern, text| if review.has(concern) { text } else { "" };
        let unverified = review.bundle_sha256.is_none().then_some("Not from verified evidence");
        let notes = review.caveats.iter().map(|own| own.title()).chain(unverified);
        Ok(Self {
            basis: format!(
                "Library {}, benchmark version {}{}",
                text(&ours["library_sha256"]),
                ours["benchmark_version"],
                flag(Concern::Quick, ", quick subset")
            ),
            date: text(&record["date"]).to_owned(),
            agent: format!(
                "{} {} {} {}",
                review.subject,
                text(&record["version"]),
                flag(Concern::Mock, "(mock answers)"),
                flag(Concern::Partial, "(partial)")
            ),
            halves: Half::BOTH.map(half),
            score: record["overall_score"]
                .as_u64()
                .map_or("TBD".to_owned(), |own| format!("{own}%")),
            notes: format!(
                "{}.",
                [review.basis().as_str()].into_iter().chain(notes).collect::<Vec<_>>().join(". ")
            ),
        })
    }
}

/// Of two results of one day, the one that is given later counts as the later.
pub fn render(lines: &[Line]) -> String {
    let mut history: Vec<&Line> = Vec::new();
    for line in lines {
        history.insert(history.partition_point(|own| own.date <= line.date), line);
    }
    let mut matrices: Vec<Vec<&Line>> = Vec::new();
    for line in &history {
        match matrices.iter_mut().find(|own| own[0].basis == line.basis) {
            Some(matrix) => {
                matrix.retain(|own| own.agent != line.agent);
                matrix.push(line);
            }
            None => matrices.push(vec![line]),
        }
    }
    let text = Tables { matrices, history: &history }.render();
    text.expect("writing to memory succeeds").trim().to_owned() + "\n"
}
