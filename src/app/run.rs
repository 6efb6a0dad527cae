//! One assessment in the page. Every change goes through here, and shows only once it is saved.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tokio::sync::Mutex;

use super::browser::{self, now};
use super::notice::Notice;
use super::route::Route;
use super::storage::{Kept, Place};
use super::{rescue, transfer};
use crate::format::checked::CaseId;
use crate::format::text::some_of;
use crate::session::parts::{self, Needs, Part, PartSize};
use crate::session::{AssessmentKind, Details, Session, Via};
use crate::workflow::{self, Asker, Imported, Reply};

/// Changes wait for this in the order that they were asked for.
static TURN: Mutex<()> = Mutex::const_new(());

/// Waits for every change that was asked for before.
pub async fn settled() {
    drop(TURN.lock().await);
}

#[derive(Clone, Copy)]
pub struct Run {
    pub kept: RwSignal<Arc<Kept>>,
    /// The example is never saved, and takes no answers.
    pub is_example: bool,
    /// What became of the last thing that the person did.
    pub notices: RwSignal<Vec<Notice>>,
    /// Changes when the log grows or another tab's work is taken, but not as details are typed.
    pub history: Memo<(usize, usize)>,
    pub needs: Memo<Needs>,
    /// Every part, each with only its cases that are needed.
    pub parts: Memo<Vec<Part>>,
}

impl Run {
    pub fn new(kept: Kept, asker: Asker, is_example: bool) -> Self {
        if !is_example {
            rescue::hold(&kept);
        }
        let kept = RwSignal::new(Arc::new(kept));
        let history =
            Memo::new(move |_| kept.with(|own| (own.session.log().events.len(), own.adoptions)));
        let needs =
            Memo::new(move |_| history.with(|_| workflow::needs(&kept.read_untracked().session)));
        let max_chars = Memo::new(move |_| kept.read().place.max_chars);
        let parts = Memo::new(move |_| {
            // A later turn can fall due while the same items are needed.
            history.with(|_| ());
            let (needs, kept) = (needs.read(), kept.read_untracked());
            // Someone else's case may be longer than the size that was chosen.
            parts::stretching(PartSize { chars: max_chars.get(), items: None }, |size| {
                asker.parts_in_place(&kept.session, size, &needs)
            })
        });
        Self { kept, is_example, notices: RwSignal::default(), history, needs, parts }
    }

    /// Looks at the session without following it.
    pub fn peek<T>(self, look: impl FnOnce(&Session) -> T) -> T {
        look(&self.kept.read_untracked().session)
    }

    pub fn id(self) -> String {
        self.kept.read_untracked().id.clone()
    }

    pub fn kind(self) -> AssessmentKind {
        self.peek(|session| session.manifest().assessment_kind)
    }

    pub fn shows_result(self) -> bool {
        self.kept.read().place.finished || self.needs.read().is_empty()
    }

    /// How many cases are answered, and how many there are.
    pub fn progress(self) -> (usize, usize) {
        let total = self.peek(|session| session.manifest().cases.len());
        (total - self.needs.read().len(), total)
    }

    /// The index of the part on show. There is none once every case is answered.
    pub fn current(self) -> Option<usize> {
        let (parts, wanted) = (self.parts.read(), self.kept.read().place.part);
        (wanted..parts.len()).chain(0..parts.len()).find(|&index| !parts[index].cases.is_empty())
    }

    pub fn current_part(self) -> Option<Part> {
        self.current().map(|index| self.parts.read()[index].clone())
    }

    /// Changes the session and saves it.
    pub async fn change<T>(self, edit: impl FnOnce(&mut Session, &mut Place) -> T) -> T {
        let _turn = TURN.lock().await;
        let mut kept = Kept::clone(&self.kept.get_untracked());
        let result = match self.is_example {
            true => edit(&mut kept.session, &mut kept.place),
            false => kept.change(edit).await,
        };
        self.show(kept);
        result
    }

    /// Takes what another tab has saved.
    pub async fn refresh(self) {
        let _turn = TURN.lock().await;
        let mut kept = Kept::clone(&self.kept.get_untracked());
        kept.refresh().await;
        self.show(kept);
    }

    fn show(self, kept: Kept) {
        if !self.is_example {
            rescue::hold(&kept);
        }
        if kept.id != self.id() && Route::current() == Route::Assessment(self.id()) {
            Route::Assessment(kept.id.clone()).show_in_address_bar();
        }
        self.kept.set(Arc::new(kept));
    }

    pub fn go_to(self, edit: impl FnOnce(&mut Place) + 'static) {
        spawn_local(self.change(|_, place| edit(place)));
    }

    pub fn edit_details(self, edit: impl FnOnce(&mut Details) + 'static) {
        spawn_local(self.change(|session, _| session.edit_details(edit)));
    }

    /// Keeps a part as a prompt that was issued.
    pub async fn issue(self, part: Part) {
        self.change(|session, _| session.record_prompt(&part.text, &part.cases, &now())).await;
    }

    async fn import(self, bytes: &[u8], via: Via) -> Imported {
        let model = self.peek(|session| session.details().model.clone());
        let responder = Some(model.as_str()).filter(|name| !name.trim().is_empty());
        let reply = Reply { bytes, via, responder };
        // Read before the change begins, so that the two do not block the page together.
        match self.peek(|session| reply.read(session.manifest())) {
            Ok(read) => {
                self.change(|session, _| workflow::take(session, reply, read, &now())).await
            }
            Err(fault) => fault.into(),
        }
    }

    pub async fn import_text(self, text: &str) -> Imported {
        let imported = self.import(text.as_bytes(), Via::Paste).await;
        self.notices.set(vec![Notice::of_import(&imported)]);
        imported
    }

    /// Each file is a reply of its own, and one that cannot be read costs only itself.
    pub async fn import_files(self, files: Vec<web_sys::File>) {
        let mut notices = Vec::new();
        for file in files {
            let name = file.name();
            let notice = match transfer::read_reply(file).await {
                Ok(bytes) => Notice::of_import(&self.import(&bytes, Via::File).await),
                Err(problem) => Notice::bad("No answers were taken.", problem),
            };
            notices.push(Notice { headline: format!("{name}: {}", notice.headline), ..notice });
        }
        self.notices.set(notices);
    }

    pub async fn undo(self) {
        let undone = self.change(|session, place| {
            place.finished = false;
            workflow::undo(session, &now())
        });
        let notice = undone.await.map(|sentence| Notice::good("Undone.", sentence));
        self.notices.set(notice.into_iter().collect());
    }

    pub async fn answer_again(self, ids: Vec<CaseId>) {
        self.change(|session, place| {
            place.finished = false;
            session.reopen(ids.clone(), &now());
        })
        .await;
        let asks = self
            .parts
            .read_untracked()
            .iter()
            .position(|part| ids.iter().any(|id| part.cases.contains(id)));
        self.change(|_, place| place.part = asks.unwrap_or(place.part)).await;
        self.notices.set(vec![Notice::good(
            &format!("{} will be asked again.", some_of(&ids)),
            "Its answer stands until a new one arrives. The result will count a changed answer.",
        )]);
    }

    pub async fn save_as_file(self) {
        settled().await;
        self.peek(|session| {
            let name = browser::file_name("session", session.details().name(), "zip");
            browser::download(
                &name,
                "application/zip",
                &crate::format::archive::of(session.files()),
            );
        });
    }
}
