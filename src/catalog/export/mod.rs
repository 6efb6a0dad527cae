//! The catalogue as files for other tools. The same release always writes the same bytes.

mod document;
mod markdown;

pub use document::Document;

use super::patterns;
use crate::format::{Files, json};

pub const JSON_FILE: &str = "caap-200.json";
pub const YAML_FILE: &str = "caap-200.yaml";

pub fn as_json() -> Vec<u8> {
    json::pretty(&Document::new())
}

pub fn as_yaml() -> Vec<u8> {
    serde_saphyr::to_string(&Document::new()).expect("the document is plain data").into_bytes()
}

/// Both documents, a page for each pattern, and each pattern's case.
pub fn files() -> Files {
    let documents = [(JSON_FILE.to_owned(), as_json()), (YAML_FILE.to_owned(), as_yaml())];
    let per_pattern = patterns().iter().flat_map(|pattern| {
        let case = pattern.case();
        [
            (format!("patterns/{}.md", pattern.id), markdown::page(pattern).into_bytes()),
            (format!("cases/{}.json", case.id), json::pretty(&case)),
        ]
    });
    documents.into_iter().chain(per_pattern).map(|(path, bytes)| (path, bytes.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_yaml_says_what_the_json_says() {
        let from_yaml: Document = serde_saphyr::from_slice(&as_yaml()).unwrap();
        assert_eq!(json::pretty(&from_yaml), as_json());
    }
}
