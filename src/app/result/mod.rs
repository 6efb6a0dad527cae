//! A result, as its maker and its verifier both see it.

mod cases;
mod scores;

use std::sync::Arc;

use leptos::prelude::*;

use super::browser::now;
use super::evidence::Evidence;
use super::patterns::Overlay;
use super::run::Run;
use super::state::State;
use super::widgets::{Heading, import_notice};
use crate::format::text::count;
use crate::report::{Caveat, Review};
use crate::workflow;

/// The figures and the cases, with `aside` next to them.
pub fn result(subject: &str, review: Review, aside: AnyView) -> impl IntoView + use<> {
    State::get().overlay.set(Some(Arc::new(Overlay::of(subject, &review))));
    let caveat = |caveat: &Caveat| {
        view! { <p class="notice warn"><strong class="signed warn">{caveat.title} ". "</strong> {caveat.detail.clone()}</p> }
    };
    view! {
        {review.caveats.iter().map(caveat).collect_view()}
        {scores::scores(&review)}
        <div class="result-columns">
            <div>{cases::cases(review.cases)}</div>
            <aside>{aside}</aside>
        </div>
    }
}

#[component]
pub fn AssessmentResult(run: Run) -> impl IntoView {
    let review = workflow::finish(&run.session.read_untracked(), &now())
        .expect("the page started this session");
    let unanswered = run.unanswered.read_untracked().len();
    // The reply that ended the work may have had more to say than "taken".
    let notice = run
        .last_import
        .get_untracked()
        .filter(|last| unanswered == 0 && (last.fault.is_some() || !last.notes().is_empty()));
    let go_back = (unanswered > 0).then(|| {
        view! {
            <button type="button" on:click=move |_| run.finished.set(false)>
                {format!("Answer the other {}", count(unanswered, "case"))}
            </button>
        }
    });
    let evidence = view! { <Evidence run report=review.report.clone() /> }.into_any();
    view! {
        <div class="page">
            <div class="title-row">
                <Heading text=format!("Result for {}", run.fields.model.get_untracked()) />
                {go_back}
            </div>
            {notice.as_ref().map(import_notice)}
            {result(&run.fields.model.get_untracked(), review, evidence)}
        </div>
    }
}

/// A real session, graded by the real grader, whose answers are a mock's.
#[component]
pub fn Example() -> impl IntoView {
    let run = Run::new(workflow::example(&now()), "a mock model (example)".to_owned());
    view! { <AssessmentResult run /> }
}
