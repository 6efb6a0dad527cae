//! The three files of a run.

use std::path::Path;

use askama::Template;
use serde_json::Value;

use crate::cli::{Trouble, disk, output};
use crate::format::json::{items, text};
use crate::format::{MAX_FILE_BYTES, MEGABYTE, canonical};
use crate::report::Review;
use crate::report::export::{self, Format};
use crate::score::State;

pub const JSON: &str = "caap-report.json";

/// CAAP's JUnit, which differs from that of `caap report`.
#[derive(Template)]
#[template(path = "run-junit.xml")]
struct Junit<'a> {
    review: &'a Review,
    results: &'a [Value],
}

fn joined(list: &Value) -> String {
    items(list).iter().map(text).collect::<Vec<_>>().join(", ")
}

fn seconds(result: &Value) -> String {
    format!("{:.3}", result["duration_ms"].as_f64().unwrap_or_default() / 1000.0)
}

pub fn write(folder: &Path, review: &Review) -> Result<(), Trouble> {
    let junit = Junit { review, results: items(&review.document["results"]) };
    let files = [
        (JSON, canonical::ascii(&format!("{:#}\n", review.document))),
        ("caap-junit.xml", junit.render().expect("writing to memory succeeds") + "\n"),
        ("caap-report.html", export::render(review, Format::Html)),
    ];
    if files[0].1.len() as u64 > MAX_FILE_BYTES {
        output::warning(format!(
            "{JSON} is over {} MB, so no bundle can hold it. Have the adapter report less",
            MAX_FILE_BYTES / MEGABYTE
        ));
    }
    files.iter().try_for_each(|(name, text)| disk::write(&folder.join(name), text.as_bytes()))
}
