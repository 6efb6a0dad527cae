//! The work screen: one click and one paste for each part.

mod prompt;
mod reply;

use leptos::html;
use leptos::prelude::*;

use super::assessment::{SessionActions, StorageWarning};
use super::notice::Notice;
use super::run::Run;
use super::widgets::Heading;
use crate::format::text::count;
use crate::session::AssessmentKind;
use prompt::PromptStep;
use reply::ReplyStep;

#[component]
pub fn Work(run: Run) -> impl IntoView {
    let copy_button = NodeRef::<html::Button>::new();
    let reply_box = NodeRef::<html::Textarea>::new();
    let profile = run.peek(|session| session.manifest().profile.name.to_string());
    view! {
        <div class="page work">
            <p class="eyebrow">{profile}</p>
            <Heading text=format!("Assessing {}", run.peek(|session| session.details().subject().to_owned())) />
            <StorageWarning run />
            <Progress run />
            <div role="status" class="notices">{move || run.notices.get().into_iter().map(Notice::view).collect_view()}</div>
            <div class="steps">
                <PromptStep run copy_button reply_box />
                <ReplyStep run copy_button reply_box />
            </div>
            <div class="finish">
                <button type="button" on:click=move |_| run.go_to(|place| place.finished = true)>"Finish now"</button>
                <span class="muted">"What has no answer counts as inconclusive."</span>
                <SessionActions run />
            </div>
        </div>
    }
}

#[component]
fn Progress(run: Run) -> impl IntoView {
    let (unit, paste) =
        if run.kind() == AssessmentKind::Blind { ("Chat", "chat") } else { ("Part", "paste") };
    let total = Memo::new(move |_| run.parts.read().len());
    let left = move || run.parts.read().iter().filter(|part| !part.cases.is_empty()).count();
    let marker = move |index: usize| {
        let done = move || run.parts.read().get(index).is_none_or(|part| part.cases.is_empty());
        view! {
            <button
                type="button"
                class:done=done
                disabled=done
                aria-current=move || (run.current() == Some(index)).then_some("step")
                aria-label=move || format!("{} {}", if done() { "Answered:" } else { "Go to" }, index + 1)
                on:click=move |_| run.go_to(move |place| place.part = index)
            >
                {move || if done() { "✓".to_owned() } else { (index + 1).to_string() }}
            </button>
        }
    };
    view! {
        <section class="progress">
            <h2>{move || run.current().map(|index| format!("{unit} {} of {}", index + 1, total.get()))}</h2>
            <p class="muted">
                {move || {
                    let (answered, cases) = run.progress();
                    format!("{answered} of {} answered, {} left", count(cases, run.kind().noun()), count(left(), paste))
                }}
            </p>
            <div class="markers" role="group" aria-label="Parts">{move || (0..total.get()).map(marker).collect_view()}</div>
        </section>
    }
}
