//! Step two: paste the model's reply.

use leptos::prelude::*;
use leptos::{ev, html};

use crate::app::run::Run;
use crate::suite::self_report::ReplyFault;

#[component]
pub fn ReplyStep(
    run: Run,
    copy_button: NodeRef<html::Button>,
    reply_box: NodeRef<html::Textarea>,
) -> impl IntoView {
    let editing = StoredValue::new(false);

    let import = move |text: String| {
        let (Some(reply_box), Some(copy_button)) = (reply_box.get(), copy_button.get()) else {
            return;
        };
        editing.set_value(false);
        let imported = run.import(&text);
        // What was not taken stays in the box, to be read or mended.
        let mendable = (imported.taken.is_empty() || !imported.left_out.is_empty())
            && imported.fault != Some(ReplyFault::TooLarge);
        reply_box.set_value(if mendable { &text } else { "" });
        if !imported.taken.is_empty() {
            let _ = copy_button.focus();
        }
    };
    let paste = move |event: ev::ClipboardEvent| {
        let Some(text) = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok())
        else {
            return;
        };
        // A few words pasted while mending a reply are part of the mending, not a new reply.
        if !editing.get_value() || text.contains('{') {
            event.prevent_default();
            import(text);
        }
    };
    view! {
        <section class="card step">
            <h3><span class="number">"2"</span> <label for="reply">"Model reply"</label></h3>
            <p class="actions muted" id="reply-help">"Paste the whole reply. It is read at once."</p>
            <textarea
                id="reply"
                aria-describedby="reply-help"
                spellcheck="false"
                placeholder="Paste here"
                node_ref=reply_box
                on:paste=paste
                on:input=move |event| editing.set_value(!event_target_value(&event).is_empty())
            ></textarea>
            <div class="under">
                <span class="muted">"If you typed or edited it:"</span>
                <button type="button" on:click=move |_| import(reply_box.get().map(|own| own.value()).unwrap_or_default())>
                    "Import reply"
                </button>
            </div>
        </section>
    }
}
