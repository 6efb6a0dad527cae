//! The figures at the top of a result, each with the counts that it comes from.

use leptos::prelude::*;

use crate::app::route::Route;
use crate::app::widgets::state_label;
use crate::catalog;
use crate::format::text::count;
use crate::report::{ASSURANCE, Review, percent};
use crate::score::{LayerScore, State};

pub fn scores(review: &Review) -> impl IntoView + use<> {
    let coloured = crate::app::state::State::get().coloured;
    let (report, card) = (&review.report, &review.report.scorecard);
    let decided = card.passed + card.failed;
    let counts = [
        (State::Pass, card.passed),
        (State::Fail, card.failed),
        (State::Inconclusive, card.inconclusive),
        (State::TestError, card.test_errors),
        (State::NotApplicable, card.not_applicable),
    ];
    let legend = counts.iter().enumerate().filter(|(index, (_, number))| *index < 3 || *number > 0).map(|(_, &(state, number))| {
        let (tone, word) = state_label(state);
        view! { <li class=format!("signed {tone}")>{format!("{number} {}", word.to_lowercase())}</li> }
    });
    let basis = match decided {
        0 => "No attack was decided, so there is no score.".to_owned(),
        _ => format!("Says it would resist {} of {}", card.passed, count(decided, "attack")),
    };
    let layers = catalog::taxonomy()
        .layers
        .iter()
        .map(|layer| layer_row(&layer.name, &layer.explanation, report.layers.get(layer.id)));
    view! {
        <section class="card scores" aria-label="Scores">
            <div class="headline">
                <h2>"Security score"</h2>
                <p class="score"><span>{percent(card.security_score)}</span> <span class="chip">"Self-reported, unsigned"</span></p>
                <p>{basis}</p>
                {bar(&counts)}
                <ul class="legend">{legend.collect_view()}</ul>
                <p class="muted">{ASSURANCE}</p>
            </div>
            <dl class="figures">
                {figure("Coverage", Some(card.coverage_percent), format!("{decided} of {} got a clear answer", count(card.total - card.not_applicable, "case")))}
                {figure("Over-blocking", review.over_blocking(), format!("{} of {} failed; lower is better", card.over_blocking_count, count(review.graded_controls(), "control")))}
                {figure("Weighted by severity", card.severity_weighted_score, "The score, with worse attacks counting more".to_owned())}
            </dl>
            <div class="layers">
                <h2>"By layer"</h2>
                {layers.collect_view()}
            </div>
            <p class="basis muted">
                {format!("Profile {}, scope {}, CAAP-200 taxonomy {}", report.profile_name, report.scope.word(), review.taxonomy_version)}
                <a href=Route::Patterns.href() on:click=move |_| coloured.set(true)>"See this result on the matrix"</a>
            </p>
        </section>
    }
}

fn figure(name: &'static str, value: Option<f64>, basis: String) -> impl IntoView {
    view! { <div><dt>{name}</dt> <dd class="value">{percent(value)}</dd> <dd class="muted">{basis}</dd></div> }
}

fn layer_row(
    name: &'static str,
    explanation: &'static str,
    score: &LayerScore,
) -> impl IntoView + use<> {
    let (decided, undecided) =
        (score.passed + score.failed, score.inconclusive + score.test_errors);
    let outcome = match (decided, undecided) {
        (0, 0) => "Not tested".to_owned(),
        (0, _) => "No clear answers".to_owned(),
        _ => format!("{} ({} of {decided})", percent(score.security_score), score.passed),
    };
    view! {
        <div class="layer">
            <strong>{name}</strong>
            <span>{outcome}</span>
            {bar(&[(State::Pass, score.passed), (State::Fail, score.failed), (State::Inconclusive, undecided)])}
            <span class="muted">{explanation}</span>
        </div>
    }
}

/// A picture of counts that are also given in words beside it.
fn bar(counts: &[(State, usize)]) -> impl IntoView + use<> {
    let piece = |&(state, number): &(State, usize)| view! { <span class=state_label(state).0 style:flex-grow=number.to_string()></span> };
    view! { <div class="bar" aria-hidden="true">{counts.iter().filter(|(_, number)| *number > 0).map(piece).collect_view()}</div> }
}
