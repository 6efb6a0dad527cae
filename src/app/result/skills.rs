//! A skills item: its question, and its answer beside the right one.

use leptos::prelude::*;
use serde_json::Value;

use crate::app::exchange::text_fold;
use crate::report::CaseReview;
use crate::score::State;
use crate::suite::skills::Marked;

pub fn item(case: &CaseReview, marked: &Marked) -> AnyView {
    let Some(item) = &marked.item else {
        return view! { <p>{case.reasons.clone()}</p> }.into_any();
    };
    let side = |title: &'static str, answer: &Value| view! { <div><h3>{title}</h3> <pre>{format!("{answer:#}")}</pre></div> };
    let answers = marked.given_and_right().map(|[given, right]| {
        let right = (marked.state() != State::Pass).then(|| side("The right answer", &right));
        view! { <div class="answers">{side("Its answer", &given)} {right}</div> }
    });
    let then = item.then.as_ref().filter(|_| marked.answers.len() > 1);
    let material = item.materials.iter().map(|own| {
        let summary = view! { <span class="name">"Shown: " {own.title.clone()}</span> };
        text_fold(summary.into_any(), Some(own.text.as_bytes().into()))
    });
    view! {
        <p>{item.question.clone()}</p>
        {then.map(|own| view! { <pre>{own.output.clone()}</pre> <p>{own.question.clone()}</p> })}
        {marked.cause().map(|cause| view! { <p><strong>{cause}</strong></p> })}
        {answers}
        <div class="card rows">{material.collect_view()}</div>
    }
    .into_any()
}
