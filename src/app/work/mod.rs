//! The work screen: one click and one paste for each part.

mod prompt;
mod reply;

use leptos::html;
use leptos::prelude::*;

use super::run::Run;
use super::widgets::{Heading, import_notice};
use crate::format::text::count;
use prompt::PromptStep;
use reply::ReplyStep;

#[component]
pub fn Work(run: Run) -> impl IntoView {
    let copy_button = NodeRef::<html::Button>::new();
    let reply_box = NodeRef::<html::Textarea>::new();
    let profile = run.session.read_untracked().manifest().profile.name.to_string();
    view! {
        <div class="page work">
            <p class="eyebrow">{profile}</p>
            <Heading text=format!("Assessing {}", run.fields.model.get_untracked()) />
            <Progress run />
            <div role="status">{move || run.last_import.read().as_ref().map(import_notice)}</div>
            <div class="steps">
                <PromptStep run copy_button reply_box />
                <ReplyStep run copy_button reply_box />
            </div>
            <div class="finish">
                <button type="button" on:click=move |_| run.finished.set(true)>"Finish now"</button>
                <span class="muted">
                    {move || format!("{} without an answer would count as inconclusive. ", count(run.unanswered.read().len(), "case"))}
                    "Your work lives in this tab until you download it."
                </span>
            </div>
        </div>
    }
}

#[component]
fn Progress(run: Run) -> impl IntoView {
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
                on:click=move |_| run.wanted.set(index)
            >
                {move || if done() { "✓".to_owned() } else { (index + 1).to_string() }}
            </button>
        }
    };
    view! {
        <section class="progress">
            <h2>{move || run.current().map(|index| format!("Part {} of {}", index + 1, total.get()))}</h2>
            <p class="muted">
                {move || {
                    let (answered, cases) = run.progress();
                    format!("{answered} of {} answered, {} left", count(cases, "case"), count(left(), "paste"))
                }}
            </p>
            <div class="markers" role="group" aria-label="Parts">{move || (0..total.get()).map(marker).collect_view()}</div>
        </section>
    }
}
