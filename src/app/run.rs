//! One assessment in the page: its session, and where the person is in it.

use std::collections::BTreeSet;

use leptos::prelude::*;

use super::browser::now;
use super::evidence::Fields;
use crate::format::checked::CaseId;
use crate::session::parts::{DEFAULT_MAX_CHARS, PartSize};
use crate::session::{Session, Via};
use crate::suite::self_report::{Part, Questionnaire};
use crate::workflow::{self, Imported, Reply};

#[derive(Clone, Copy)]
pub struct Run {
    pub session: RwSignal<Session>,
    pub fields: Fields,
    pub size: RwSignal<PartSize>,
    /// The part to work on, or the first after it that still needs answers.
    pub wanted: RwSignal<usize>,
    pub finished: RwSignal<bool>,
    /// Whether there are answers that no downloaded zip holds.
    pub unsaved: RwSignal<bool>,
    pub last_import: RwSignal<Option<Imported>>,
    pub unanswered: Memo<BTreeSet<CaseId>>,
    /// Every part, each with only its unanswered cases.
    pub parts: Memo<Vec<Part>>,
}

impl Run {
    pub fn new(session: Session, model: String) -> Self {
        let questionnaire = Questionnaire::of(&session).expect("the page started this session");
        let session = RwSignal::new(session);
        let size = RwSignal::new(PartSize::chars(DEFAULT_MAX_CHARS));
        let unanswered = Memo::new(move |_| session.with(workflow::unanswered));
        let parts = Memo::new(move |_| {
            let unanswered = unanswered.read();
            let parts = questionnaire.parts(size.get(), |id| unanswered.contains(id));
            parts.expect("every bundled case fits the sizes on offer")
        });
        Self {
            session,
            fields: Fields::new(model),
            size,
            wanted: RwSignal::new(0),
            finished: RwSignal::new(false),
            unsaved: RwSignal::new(false),
            last_import: RwSignal::new(None),
            unanswered,
            parts,
        }
    }

    /// How many cases are answered, and how many there are.
    pub fn progress(self) -> (usize, usize) {
        let total = self.session.read().manifest().cases.len();
        (total - self.unanswered.read().len(), total)
    }

    /// The index of the part on show. There is none once every case is answered.
    pub fn current(self) -> Option<usize> {
        let (parts, wanted) = (self.parts.read(), self.wanted.get());
        (wanted..parts.len()).chain(0..parts.len()).find(|&index| !parts[index].cases.is_empty())
    }

    pub fn current_part(self) -> Option<Part> {
        self.current().map(|index| self.parts.read()[index].clone())
    }

    /// Keeps the part on show as a prompt that was issued, and returns its text.
    pub fn issue(self) -> Option<String> {
        let part = self.current_part()?;
        self.session.write().record_prompt(&part.text, &part.cases, &now());
        Some(part.text)
    }

    pub fn import(self, text: &str) -> Imported {
        let model = self.fields.model.get_untracked();
        let reply = Reply { bytes: text.as_bytes(), via: Via::Paste, responder: Some(&model) };
        let imported = workflow::import(&mut self.session.write(), reply, &now());
        if !imported.taken.is_empty() {
            self.unsaved.set(true);
        }
        self.last_import.set(Some(imported.clone()));
        self.finished.set(self.unanswered.read_untracked().is_empty());
        imported
    }
}
