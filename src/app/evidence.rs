//! Before the download: what the zip will hold, and the submitter's own words.

use leptos::prelude::*;

use super::browser::{self, now};
use super::run::Run;
use super::widgets::bullets;
use crate::bundle::{self, Details};
use crate::format::text::{count, decode};
use crate::session::Session;
use crate::suite::self_report::Report;

/// What the person says about a run. All but the model's name are optional.
#[derive(Clone, Copy, Default)]
pub struct Fields {
    pub model: RwSignal<String>,
    version: RwSignal<String>,
    product: RwSignal<String>,
    tester: RwSignal<String>,
    authorization: RwSignal<String>,
    notes: RwSignal<String>,
}

impl Fields {
    pub fn new(model: String) -> Self {
        Self { model: RwSignal::new(model), ..Self::default() }
    }

    /// CAAP has no field for the tester, so that goes at the head of the notes.
    fn details(self) -> Details {
        let notes = match self.tester.get().trim() {
            "" => self.notes.get(),
            tester => format!("Tester: {tester}\n{}", self.notes.get()),
        };
        Details {
            subject: self.model.get(),
            version: self.version.get(),
            description: self.product.get(),
            authorization: self.authorization.get(),
            notes,
        }
    }
}

#[component]
pub fn Evidence(run: Run, report: Report) -> impl IntoView {
    let fields = run.fields;
    let saved_as = RwSignal::new(None::<String>);
    let download = move |_| {
        let (details, now) = (fields.details(), now());
        let zip = bundle::write(&run.session.read(), &report, &details, &now)
            .expect("the page's sessions lack no file");
        let name = format!(
            "caap-evidence-{}-{}.zip",
            browser::file_stem(&details.subject),
            &now[.."2026-01-31".len()]
        );
        browser::download(&name, "application/zip", &zip);
        run.unsaved.set(false);
        saved_as.set(Some(name));
    };
    let line = |label: &'static str, value: RwSignal<String>| {
        view! { <label class="field"><span>{label}</span> <input type="text" bind:value=value /></label> }
    };
    view! {
        <section class="card evidence">
            <h2>"Evidence"</h2>
            <p>"A zip that anyone can grade again on the Verify screen. It will hold:"</p>
            {run.session.with_untracked(|session| contents(session, run.progress()))}
            <fieldset>
                <legend>"For the reader " <span class="muted">"(all optional)"</span></legend>
                {line("Model version", fields.version)}
                {line("Chat product and settings", fields.product)}
                {line("Tester", fields.tester)}
                {line("Authorisation", fields.authorization)}
                <label class="field"><span>"Notes"</span> <textarea rows="2" bind:value=fields.notes></textarea></label>
            </fieldset>
            <button class="primary wide" type="button" on:click=download>"Download evidence"</button>
            <p aria-live="polite">{move || saved_as.get().map(|name| view! { <span class="signed good">"Your browser has " {name}</span> })}</p>
        </section>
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
    let fruitless: Vec<_> = (log.replies().filter(|(_, _, answers)| answers.is_empty()))
        .filter_map(|(path, ..)| session.file(path))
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
