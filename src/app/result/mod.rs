//! A result, as its maker and its verifier both see it.

mod cases;
mod scores;
mod setup;
mod share;
mod skills;

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::assessment::{SessionActions, StorageWarning};
use super::browser::{now, paced, pause};
use super::evidence::Evidence;
use super::notice::Notice;
use super::patterns::Overlay;
use super::run::Run;
use super::state::State;
use super::storage::Kept;
use super::widgets::{Heading, frame_by_frame};
use crate::format::text::count;
use crate::report::{Review, Tier};
use crate::session::{AssessmentKind, Session};
use crate::workflow::{self, Asker};

/// The figures and the cases, with `aside` next to them. The cases of a `run` can be answered again.
/// `names` are the model's name and version, if they can still be typed.
pub fn result(
    review: Review,
    names: Signal<[String; 2]>,
    run: Option<Run>,
    aside: AnyView,
) -> AnyView {
    if review.tier != Tier::Skills {
        State::get().overlay.set(Some(Arc::new(Overlay::of(&review))));
    }
    let (mut leading, review) = (review.breakdowns(), Arc::new(review));
    let others = leading.split_off(review.leading_breakdowns());
    let scores = scores::scores(&review, &leading);
    let findings = cases::groups(&review, true, run);
    let paths = setup::paths(&review);
    // What lies further down follows in frames of its own.
    let (frames, own) = (frame_by_frame(0, 2), review.clone());
    let later = move |frame: usize, build: Box<dyn Fn(&Review) -> AnyView + Send>| {
        let (is_due, review) = (Memo::new(move |_| frames.get() >= frame), own.clone());
        move || is_due.get().then(|| build(&review))
    };
    let breakdowns = move |review: &Review| {
        (!others.is_empty())
            .then(|| scores::breakdowns(&others, review.tier.wording().score[2]))
            .into_any()
    };
    let rest = view! {
        {later(1, Box::new(breakdowns))}
        {later(2, Box::new(move |review| (cases::first_steps(review), cases::groups(review, false, run)).into_any()))}
    };
    let latest = Signal::derive(move || match names.get() {
        [model, _] if model.is_empty() => review.clone(),
        names => Arc::new(Review::clone(&review).named(names)),
    });
    view! {
        {scores}
        <div class="result-columns">
            <div>{paths} {findings}</div>
            <aside>{aside} {share::share(latest)}</aside>
            <div>{rest}</div>
        </div>
    }
    .into_any()
}

#[component]
pub fn AssessmentResult(run: Run) -> impl IntoView {
    let name = run.peek(|session| session.details().subject().to_owned());
    let go_back =
        move || {
            let needed = run.needs.read().len();
            (needed > 0).then(|| view! {
            <button type="button" on:click=move |_| run.go_to(|place| place.finished = false)>
                {format!("Answer the other {}", count(needed, run.kind().noun()))}
            </button>
        })
        };
    let accept_zeros = move || {
        let is_owed = |session: &Session| {
            run.needs.read().keys().any(|id| !session.log().forfeited().contains(id))
        };
        let accept =
            move |_| spawn_local(run.change(|session, _| workflow::accept_zeros(session, &now())));
        (run.kind() == AssessmentKind::Skills && is_owed(&run.kept.read().session)).then(
            || view! { <button type="button" on:click=accept>"Score the unanswered as 0"</button> },
        )
    };
    // The reply that ended the work may have had more to say than "taken".
    let notices = move || {
        run.notices
            .get()
            .into_iter()
            .filter(|own| own.tone != "good")
            .map(Notice::view)
            .collect_view()
    };
    let names = Memo::new(move |_| {
        run.kept.with(|kept| {
            let details = kept.session.details();
            [&details.model, &details.version].map(|own| own.trim().to_owned())
        })
    });
    let review = RwSignal::new(None);
    Effect::new(move || {
        let version = run.history.get();
        spawn_local(async move {
            pause().await;
            let Some(kept) = run.kept.try_get_untracked() else { return };
            let graded = paced(workflow::finish_in_steps(&kept.session, &now())).await;
            // A later change may have been graded first.
            if run.history.try_get_untracked() == Some(version) {
                review.try_set(Some(graded.expect("a run's cases have been read")));
            }
        });
    });
    let graded = move || {
        let review = review.get()?;
        let evidence = view! { <Evidence run /> }.into_any();
        Some(result(review, names.into(), Some(run).filter(|run| !run.is_example), evidence))
    };
    view! {
        <div class="page">
            <div class="title-row">
                <Heading text=format!("Result for {name}") described_by="headline" />
                {go_back}
                {accept_zeros}
                {(!run.is_example).then(|| view! { <SessionActions run /> })}
            </div>
            <StorageWarning run />
            <div role="status" class="notices">{notices}</div>
            {graded}
        </div>
    }
}

/// A real session, graded by the real grader, whose answers are a mock's.
#[component]
pub fn Example() -> impl IntoView {
    let session = workflow::example(&now());
    let asker = Asker::of(&session).expect("its cases are ours");
    let run = Run::new(Kept::new(session), asker, true);
    view! { <AssessmentResult run /> }
}
