//! Back, Forward and Reload return to where the person was on a screen.
//!
//! The browser would do this before the screen is built, so each entry of the history keeps its own
//! position.

use std::cell::Cell;

use leptos::ev;
use leptos::prelude::{
    request_animation_frame, window, window_event_listener, window_event_listener_untyped,
};
use web_sys::ScrollRestoration;

thread_local! {
    /// Where the next screen starts. There is none once that screen is shown.
    static WANTED: Cell<Option<f64>> = const { Cell::new(None) };
}

pub fn remember() {
    let _ =
        window().history().and_then(|own| own.set_scroll_restoration(ScrollRestoration::Manual));
    window_event_listener_untyped("scrollend", |_| save());
    // Not every browser has that event, and a click is how most screens are left.
    window_event_listener(ev::click, |_| save());
    arrive();
}

/// The address has changed, and its screen is about to be built.
pub fn arrive() {
    let saved = window().history().and_then(|own| own.state()).ok().and_then(|own| own.as_f64());
    WANTED.set(Some(saved.unwrap_or(0.0)));
}

/// A screen has been built.
pub fn settle() {
    scroll_to(WANTED.take().unwrap_or(0.0), 0);
}

/// A screen grows over its first frames, above the place as well as below it, and one that must be
/// graded first may take longer to be tall enough.
fn scroll_to(y: f64, frame: usize) {
    window().scroll_to_with_x_and_y(0.0, y);
    let is_short = window().scroll_y().is_ok_and(|reached| reached + 1.0 < y);
    if y > 0.0 && frame < if is_short { 30 } else { 8 } {
        request_animation_frame(move || scroll_to(y, frame + 1));
    }
}

fn save() {
    if let (None, Ok(history), Ok(y)) = (WANTED.get(), window().history(), window().scroll_y()) {
        let _ = history.replace_state(&y.into(), "");
    }
}
