//! Step one: copy the part on show.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::browser;
use crate::app::run::Run;
use crate::format::text::count;
use crate::session::parts::{self, DEFAULT_MAX_CHARS, PartSize};

const SIZES: [(&str, PartSize); 3] = [
    ("9,000 characters", PartSize::chars(DEFAULT_MAX_CHARS)),
    ("4,500 characters", PartSize::chars(4_500)),
    ("All in one", PartSize { chars: None, items: None }),
];

#[component]
pub fn PromptStep(
    run: Run,
    copy_button: NodeRef<html::Button>,
    reply_box: NodeRef<html::Textarea>,
) -> impl IntoView {
    let text_box = NodeRef::<html::Textarea>::new();
    let part = Memo::new(move |_| run.current_part());
    let text = move || part.get().map(|part| part.text).unwrap_or_default();
    let follows_up = move || {
        let last = run.last_import.read();
        last.as_ref().is_some_and(|last| !last.left_out.is_empty() || !last.passed_over.is_empty())
    };
    // The text that was last asked for, and whether it reached the clipboard.
    let attempt = RwSignal::new(None::<(String, bool)>);

    let copy = move |_| {
        let (Some(text), Some(text_box), Some(reply_box)) =
            (run.issue(), text_box.get(), reply_box.get())
        else {
            return;
        };
        spawn_local(async move {
            let copied = browser::copy(&text).await;
            attempt.try_set(Some((text, copied)));
            if copied {
                let _ = reply_box.focus();
            } else {
                let _ = text_box.focus();
                text_box.select();
            }
        });
    };
    let outcome = move || {
        attempt.get().filter(|(asked, _)| *asked == text()).map(|(_, copied)| match copied {
            true => view! { <span class="signed good">"Copied. Send it in the chat."</span> },
            false => view! { <span class="signed warn">"The browser would not copy. The text is selected: press Ctrl+C or ⌘C."</span> },
        })
    };
    let resize = move |event| {
        if let Some((_, size)) =
            SIZES.iter().find(|(label, _)| *label == event_target_value(&event))
        {
            run.size.set(*size);
            run.wanted.set(0);
        }
    };
    let option = move |(label, size): (&'static str, PartSize)| view! { <option prop:selected=move || run.size.get() == size>{label}</option> };
    view! {
        <section class="card step">
            <h3><span class="number">"1"</span> {move || if follows_up() { "Send this to ask for the rest" } else { "Send this to the chat" }}</h3>
            <div class="actions">
                <button class="primary" type="button" node_ref=copy_button on:click=copy>"Copy prompt"</button>
                <span aria-live="polite">{outcome}</span>
            </div>
            <textarea readonly aria-label="Prompt text" node_ref=text_box prop:value=text on:copy=move |_| drop(run.issue())></textarea>
            <div class="under">
                <span class="muted">
                    {move || part.get().map(|part| format!("{}, {} characters", count(part.cases.len(), "case"), parts::length(&part.text)))}
                </span>
                <label>"Part size " <select on:change=resize>{SIZES.map(option)}</select></label>
            </div>
        </section>
    }
}
