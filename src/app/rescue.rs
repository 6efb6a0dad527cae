//! The screen after a crash: what happened, and the work as files.
//!
//! After a panic no signal or component can be trusted, so this keeps its own copy of each session
//! and builds plain elements.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use leptos::ev;
use leptos::prelude::{document, window_event_listener};
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::browser;
use super::storage::Kept;
use crate::format::{Files, archive};

thread_local! {
    /// The name and files of each session that this tab has open, by id.
    static HELD: RefCell<BTreeMap<String, (String, Files)>> = RefCell::default();
    static SHOWN: Cell<bool> = const { Cell::new(false) };
}

pub fn install() {
    std::panic::set_hook(Box::new(|info| {
        console_error_panic_hook::hook(info);
        show(&info.to_string());
    }));
    // Running out of memory, or an exception thrown through our code, stops it without a panic.
    window_event_listener(ev::error, |event| {
        let stack = js_sys::Reflect::get(&event.error(), &"stack".into());
        if stack
            .ok()
            .and_then(|stack| stack.as_string())
            .is_some_and(|own| own.contains("wasm-function"))
        {
            show(&event.message());
        }
    });
}

pub fn hold(kept: &Kept) {
    let copy = (kept.session.details().name().to_owned(), kept.session.files().clone());
    HELD.with_borrow_mut(|held| held.insert(kept.id.clone(), copy));
}

pub fn release(id: &str) {
    HELD.with_borrow_mut(|held| held.remove(id));
}

fn show(cause: &str) {
    if !SHOWN.replace(true) {
        // If even this fails, the console has the cause and the storage has the work.
        let _ = replace_page(cause);
    }
}

fn replace_page(cause: &str) -> Result<(), JsValue> {
    let body = document().body().ok_or(JsValue::NULL)?;
    body.set_text_content(None);
    let page = add(&add(&body, "main", "", "")?, "div", "page", "")?;
    page.set_attribute("role", "alert")?;
    add(&page, "h1", "", "Something went wrong")?;
    add(
        &page,
        "p",
        "lead",
        "The page met a fault of its own and stopped. Download your work, then reload. Whatever it had said was saved is still saved.",
    )?;
    let actions = add(&page, "p", "actions", "")?;
    let held = HELD.with(|held| held.try_borrow().map(|held| held.clone()).unwrap_or_default());
    for (name, files) in held.into_values() {
        let blob =
            gloo_file::Blob::new_with_options(&*archive::of(&files), Some("application/zip"));
        let link = add(&actions, "a", "button primary", &format!("Download your work: {name}"))?;
        link.set_attribute("href", &web_sys::Url::create_object_url_with_blob(blob.as_ref())?)?;
        link.set_attribute("download", &browser::file_name("session", &name, "zip"))?;
    }
    // A link to the page's own address, less its hash, loads it again without running our code.
    add(&actions, "a", "button", "Reload")?.set_attribute("href", "")?;
    add(&page, "p", "material", cause).map(drop)
}

fn add(parent: &Element, tag: &str, class: &str, text: &str) -> Result<Element, JsValue> {
    let element = document().create_element(tag)?;
    element.set_class_name(class);
    element.set_text_content(Some(text));
    parent.append_child(&element)?;
    Ok(element)
}
