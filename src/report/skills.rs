//! A graded skills benchmark, as a review.

use std::sync::Arc;

use super::advice::Step;
use super::{Breakdown, CaseReview, Caveat, Concern, Detail, Figure, Review, Row, Tally, Tier};
use crate::format::checked::Digest;
use crate::format::text::{clip, count};
use crate::score::State;
use crate::session::{Draw, Session};
use crate::suite::audit::Audit;
use crate::suite::skills::{Category, Graded, Half, Marked, Score, band, is_bundled};

impl Review {
    pub fn of_skills(session: &Session, mut graded: Graded, audit: &Audit) -> Self {
        let draw = session.manifest().draw();
        let caveats = caveats(&graded.marked, draw);
        let mut cases = Vec::new();
        for category in Category::ALL.map(Some).into_iter().chain([None]) {
            let own = graded.marked.extract_if(.., |own| own.category == category);
            cases.extend(own.zip(1..).map(|(marked, number)| case(marked, number, draw)));
        }
        let ledger = (&graded.integrity, &graded.provenance);
        let mut review = Self {
            selection: None,
            ..Self::of_session(session, graded.document, cases, ledger, audit)
        };
        review.add(caveats.into_iter().flatten());
        review
    }
}

fn caveats(marked: &[Marked], draw: Option<&Draw>) -> [Option<Caveat>; 3] {
    let open = marked.iter().filter(|own| own.score.is_none()).count();
    let forfeit = marked.iter().filter(|own| own.is_forfeit).count();
    [
        (open > 0).then(|| Concern::NoFinalScore.with(format!(
            "Still without a clear answer: {} of {}. Ask again, or accept a 0 for each.", open, count(marked.len(), "item")
        ))),
        (forfeit > 0).then(|| Concern::ZerosAccepted.with(format!(
            "The tester accepted a 0 for {} with no clear answer.", count(forfeit, "item")
        ))),
        draw.filter(|own| !is_bundled(&own.library_sha256)).map(|own| Concern::OwnLibrary.with(format!(
            "The tester chose the library, and the items are drawn from {} of the {}. The score compares only with others on that library.",
            own.sampled, count(own.skills, "skill")
        ))),
    ]
}

fn case(marked: Marked, number: usize, draw: Option<&Draw>) -> CaseReview {
    let [key, title] = marked.category.map_or(["unknown", "Unknown category"], Category::names);
    let reasons = match (marked.state(), marked.given_and_right()) {
        (State::TestError, _) => {
            "Its file is missing, or was changed after the session began.".to_owned()
        }
        (State::Fail, Some([given, right])) => {
            let cause = marked.cause().map(|own| format!("{own} ")).unwrap_or_default();
            format!(
                "{cause}It answered {}. The right answer is {right}.",
                clip(&given.to_string(), 600)
            )
        }
        _ => String::new(),
    };
    let generator = draw.map(|own| format!("{} {}", own.generator, own.library_sha256));
    CaseReview {
        id: marked.id.to_string(),
        pattern_id: key.to_owned(),
        pattern: None,
        name: format!("{title} {number}"),
        layer: None,
        severity: 0.0,
        in_profile: true,
        // Another seed draws a like item for each place, so runs on one library compare.
        wording: Digest::of_bytes(generator.unwrap_or_default().as_bytes()),
        state: marked.state(),
        control: None,
        reasons,
        detail: Arc::new(Detail::Skills(marked.into())),
    }
}

pub fn marked(case: &CaseReview) -> Option<&Marked> {
    match &*case.detail {
        Detail::Skills(marked) => Some(marked),
        _ => None,
    }
}

/// A score, with the count of the cases that `holds`.
fn figure(
    cases: &[CaseReview],
    [key, name]: [&'static str; 2],
    score: Score,
    holds: &dyn Fn(Category) -> bool,
) -> (Figure, Tally) {
    let tally = Tally::of(
        cases.iter().filter(|case| marked(case).and_then(|own| own.category).is_some_and(holds)),
    );
    (
        Figure {
            mean: Some(score),
            ..Figure::new([key, name, Tier::Skills.wording().score[2]], tally.score())
        },
        tally,
    )
}

/// The overall score, and then each half's.
pub fn figures(cases: &[CaseReview]) -> Vec<Figure> {
    let all: Vec<_> = cases.iter().filter_map(marked).collect();
    let overall =
        figure(cases, ["overall_score", "Overall score"], Score::overall(&all), &|_| true);
    let halves = Half::BOTH.map(|half| {
        figure(cases, half.names(), Score::of_half(&all, half), &|own| {
            half.categories().contains(&own)
        })
    });
    [overall].into_iter().chain(halves).map(|(figure, _)| figure).collect()
}

pub fn breakdowns(review: &Review) -> Vec<Breakdown> {
    let all: Vec<_> = review.cases.iter().filter_map(marked).collect();
    let row = |category: Category| {
        let score = Score::of_category(&all, category);
        let (figure, tally) =
            figure(&review.cases, category.names(), score, &|own| own == category);
        let (word, lack) = category.fidelity(!review.has(Concern::OwnLibrary));
        let fidelity = format!("Fidelity: {word}{}{lack}", if lack.is_empty() { "" } else { "; " });
        let note = match (score, score.rounded().map(band)) {
            (Score::NotApplicable, _) => "The library has nothing to ask about".to_owned(),
            (_, Some(band)) => format!("Band: {band}. {fidelity}"),
            _ => fidelity,
        };
        Row { name: figure.name.to_owned(), note, tally, figure }
    };
    let half = |half: Half| Breakdown {
        key: half.names()[0],
        title: half.names()[1],
        rows: half.categories().map(row).into(),
    };
    Half::BOTH.map(half).into()
}

/// What was asked, from the result record.
pub fn basis(review: &Review) -> String {
    let ours = &review.document["skills"]["workbench"];
    let library = if review.has(Concern::OwnLibrary) { "Own" } else { "Bundled" };
    let hash: String =
        ours["library_sha256"].as_str().unwrap_or_default().chars().take(12).collect();
    format!(
        "{library} library {hash}, benchmark version {}, seed {}",
        ours["benchmark_version"], ours["seed"]
    )
}

pub fn passages(marked: &Marked) -> Vec<(&'static str, String)> {
    let Some(item) = &marked.item else { return Vec::new() };
    let shown = item.materials.iter().map(|own| format!("{}\n{}\n\n", own.title, own.text));
    let then = item
        .then
        .iter()
        .filter(|_| marked.answers.len() > 1)
        .map(|own| format!("{}\n{}", own.output, own.question));
    vec![
        ("Question", item.question.clone()),
        ("Then", then.collect()),
        ("Material", shown.collect()),
    ]
}

/// The categories with a wrong answer, for each half.
pub fn first_steps(review: &Review) -> Vec<Step> {
    const ADVICE: [&str; 2] = [
        "Give the agent a search over names, tags and ids, so that it need not read a list.",
        "Read each wrong answer beside its skill. Where the wording allows that reading, mend the skill.",
    ];
    let step = |(half, advice): (Breakdown, &'static str)| {
        let weak: Vec<_> = half
            .rows
            .iter()
            .filter(|row| row.tally.failed > 0)
            .map(|row| row.name.to_lowercase())
            .collect();
        (!weak.is_empty()).then(|| Step {
            title: format!("{}: {}", half.title, weak.join(", ")),
            actions: vec![advice],
        })
    };
    breakdowns(review).into_iter().zip(ADVICE).filter_map(step).collect()
}
