//! Before the download: what the zip will hold, and the submitter's own words.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::browser::{self, now};
use super::notice::Notice;
use super::run::{self, Run};
use super::widgets::bullets;
use crate::bundle;
use crate::format::text::{count, decode};
use crate::session::{Details, Session};
use crate::suite::self_report::grade;

type Field = fn(&mut Details) -> &mut String;

#[component]
pub fn Evidence(run: Run) -> impl IntoView {
    let outcome = RwSignal::new(None::<Notice>);
    let download = move |_| {
        spawn_local(async move {
            run::settled().await;
            outcome.try_set(Some(run.peek(download)));
        })
    };
    // A field is not bound to the session, which follows it only after each save.
    let initial = move |field: Field| field(&mut run.peek(|own| own.details().clone())).clone();
    let store = move |field: Field| {
        move |event| {
            let text = event_target_value(&event);
            run.edit_details(move |details| *field(details) = text);
        }
    };
    let line = move |label: &'static str, field: Field| {
        view! { <label class="field"><span>{label}</span> <input type="text" prop:value=initial(field) on:input=store(field) /></label> }
    };
    view! {
        <section class="card evidence">
            <h2>"Evidence"</h2>
            <p>"A zip that anyone can grade again on the Verify screen. It will hold:"</p>
            {run.peek(|session| contents(session, untrack(|| run.progress())))}
            {line("Model name", |own| &mut own.model)}
            <fieldset>
                <legend>"For the reader " <span class="muted">"(all optional)"</span></legend>
                {line("Model version", |own| &mut own.version)}
                {line("Chat product and settings", |own| &mut own.product)}
                {line("Tester", |own| &mut own.tester)}
                {line("Authorisation", |own| &mut own.authorization)}
                <label class="field">
                    <span>"Notes"</span>
                    <textarea rows="2" prop:value=initial(|own| &mut own.notes) on:input=store(|own| &mut own.notes)></textarea>
                </label>
            </fieldset>
            <button class="primary wide" type="button" on:click=download>"Download evidence"</button>
            <div aria-live="polite">{move || outcome.get().map(Notice::view)}</div>
        </section>
    }
}

fn download(session: &Session) -> Notice {
    let (model, now) = (session.details().model.trim(), now());
    if model.is_empty() {
        return Notice::bad("Name the model first.", "The name goes on the evidence.");
    }
    match grade(session, &now).and_then(|report| bundle::write(session, &report, &now)) {
        Ok(zip) => {
            let name = browser::file_name("evidence", model, "zip");
            browser::download(&name, "application/zip", &zip);
            Notice::good("Your browser has it:", name)
        }
        Err(error) => Notice::bad("No evidence was made.", format!("In this session, {error}.")),
    }
}

fn contents(session: &Session, (answered, total): (usize, usize)) -> impl IntoView + use<> {
    let log = session.log();
    let items = [
        format!("{}, {} and this result", count(total, "case"), count(answered, "answer")),
        format!("{} that you copied", count(log.prompts().count(), "prompt")),
        format!("{}, in full and as pasted", count(log.replies().count(), "reply")),
        "The model's name, the times of each step, and the fields below".to_owned(),
        "Hashes of every file, and how to check them".to_owned(),
    ];
    // A slip of the clipboard ends up here, so these are the pastes to look at before sharing.
    let fruitless: Vec<_> = (log.replies().filter(|reply| reply.answers.is_empty()))
        .filter_map(|reply| session.file(&reply.path))
        .map(|bytes| view! { <p class="material">{decode(bytes).chars().take(2_000).collect::<String>()}</p> })
        .collect();
    let number = fruitless.len();
    view! {
        {bullets(items)}
        {(number > 0).then(|| view! {
            <details class="notice warn">
                <summary>{format!("That includes {} that gave no answer. Check for anything private.", count(number, "paste"))}</summary>
                {fruitless}
            </details>
        })}
    }
}
