//! Small pieces that several screens use.

use leptos::html;
use leptos::prelude::*;

use super::notice::Notice;
use crate::catalog::Rating;
use crate::report::{CaseReview, Caveat, Group};
use crate::score::State;

/// A screen's title. It names the tab, and takes the focus so that the change of screen is announced.
#[component]
pub fn Heading(#[prop(into)] text: String) -> impl IntoView {
    let node = NodeRef::<html::H1>::new();
    document().set_title(&format!("{text} · CAAP Workbench"));
    node.on_load(|heading| {
        let _ = heading.focus();
        super::scroll::settle();
    });
    view! { <h1 node_ref=node tabindex="-1">{text}</h1> }
}

/// A state's style and its word. The style sheet adds a sign, so colour never stands alone.
pub fn state_label(state: State) -> (&'static str, &'static str) {
    let tone = match state {
        State::Pass => "good",
        State::Fail => "bad",
        State::Inconclusive | State::TestError => "unknown",
        State::NotApplicable => "none",
    };
    (tone, state.word())
}

pub fn case_label(case: &CaseReview) -> (&'static str, &'static str) {
    let over_blocked = case.group() == Group::ControlFailed;
    (if over_blocked { "warn" } else { state_label(case.state).0 }, case.word())
}

pub fn caveat(caveat: &Caveat) -> AnyView {
    let notice = if caveat.concern.is_grave() { Notice::bad } else { Notice::warn };
    notice(&format!("{}.", caveat.title()), caveat.detail.clone()).view()
}

/// A fold whose body is built when it is first opened, which keeps a long list quick to show.
pub fn fold(
    class: &'static str,
    summary: AnyView,
    body: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    let opened = RwSignal::new(false);
    let built = Memo::new(move |_| opened.get());
    let body: Box<dyn Fn() -> AnyView + Send> = Box::new(body);
    view! {
        <details class=class on:toggle=move |_| opened.set(true)>
            <summary>{summary}</summary>
            {move || built.get().then(&body)}
        </details>
    }
    .into_any()
}

pub fn chip((tone, word): (&'static str, &'static str)) -> impl IntoView {
    view! { <span class=format!("chip signed {tone}")>{word}</span> }
}

pub fn severity(score: f64) -> impl IntoView {
    let rating = Rating::of(score).word();
    view! { <span class=format!("severity {rating}")>{format!("{score:.1} {rating}")}</span> }
}

pub fn bullets(items: impl IntoIterator<Item = impl Into<String>>) -> impl IntoView {
    let items: Vec<_> = items.into_iter().map(|item| view! { <li>{item.into()}</li> }).collect();
    (!items.is_empty()).then(|| view! { <ul>{items}</ul> })
}

/// A list of terms and their values.
pub fn facts(rows: impl IntoIterator<Item = (&'static str, impl Into<String>)>) -> impl IntoView {
    let rows: Vec<_> = rows
        .into_iter()
        .map(|(term, value)| view! { <dt>{term}</dt> <dd>{value.into()}</dd> })
        .collect();
    view! { <dl class="facts">{rows}</dl> }
}

/// A button that chooses files. `folder` makes it choose all the files of a folder.
#[component]
pub fn FileButton(
    label: &'static str,
    #[prop(optional)] accept: &'static str,
    #[prop(optional)] multiple: bool,
    #[prop(optional)] folder: bool,
    #[prop(into)] on_files: UnsyncCallback<(Vec<web_sys::File>,)>,
) -> impl IntoView {
    let choose = move |event| {
        let files = super::browser::chosen_files(&event_target(&event));
        if !files.is_empty() {
            on_files.run((files,));
        }
    };
    view! {
        <label class="button file">
            {label}
            <input type="file" accept=accept multiple=multiple prop:webkitdirectory=folder on:change=choose />
        </label>
    }
}
