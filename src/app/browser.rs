//! What the page asks of the browser: the time, the clipboard, files in and files out.

use std::time::Duration;

use leptos::prelude::{document, set_timeout, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlAnchorElement, HtmlInputElement};

pub fn now() -> String {
    js_sys::Date::new_0().to_iso_string().into()
}

/// Whether the text reached the clipboard. Browsers offer none on a plain `http://` address.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

pub fn download(name: &str, media_type: &str, bytes: &[u8]) {
    let url =
        gloo_file::ObjectUrl::from(gloo_file::Blob::new_with_options(bytes, Some(media_type)));
    let link: HtmlAnchorElement =
        document().create_element("a").expect("a is an element").unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    // The browser reads the address after the click, perhaps after asking where to save.
    set_timeout(move || drop(url), Duration::from_secs(600));
}

/// Someone's name for a thing, as part of a file name.
pub fn file_stem(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(40).collect()
}

/// The file that was chosen. The input is cleared, so that choosing it again is a change too.
pub fn chosen_file(input: &HtmlInputElement) -> Option<File> {
    let file = input.files()?.get(0);
    input.set_value("");
    file
}

pub async fn read_file(file: File) -> Result<Vec<u8>, String> {
    let read = gloo_file::futures::read_as_bytes(&gloo_file::File::from(file)).await;
    read.map_err(|_| "the browser could not read it. Choose a file, not a folder.".to_owned())
}
