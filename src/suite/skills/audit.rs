//! Derives a session's items and their key again, from the skills that it holds and its seed.

use super::generate::{self, GENERATOR_VERSION};
use super::sample::Sample;
use super::start;
use crate::format::checked::Digest;
use crate::format::json::{self, differences};
use crate::format::text::some_of;
use crate::session::{Draw, Entry, LIBRARY, Session};
use crate::suite::audit::Audit;

pub fn audit(session: &Session) -> Audit {
    let manifest = session.manifest();
    match manifest.draw() {
        Some(draw) if draw.generator != GENERATOR_VERSION => Audit {
            unknown: Some(format!(
                "Its items are of generator {}, which this release lacks. They are graded against their own key, which could not be derived again.",
                draw.generator
            )),
            reworded: manifest.cases.iter().map(|entry| entry.case_id.clone()).collect(),
            ..Audit::default()
        },
        draw => derive(session, draw)
            .unwrap_or_else(|problem| Audit { contradictions: vec![problem], ..Audit::default() }),
    }
}

fn derive(session: &Session, draw: Option<&Draw>) -> Result<Audit, String> {
    let (manifest, mut audit) = (session.manifest(), Audit::default());
    let document = session.document(LIBRARY).map_err(|error| error.to_string())?;
    let sample = Sample::read(&document).map_err(|problem| format!("{LIBRARY}: {problem}"))?;
    let expected = start::draw(&sample, manifest.seed());
    audit.contradictions = differences("skills", &json::value(&draw), &json::value(&expected));

    let items = generate::items(&sample, manifest.subset().is_some(), manifest.seed());
    let derived: Vec<Entry> = items
        .iter()
        .map(|(id, item)| start::entry(id, Digest::of_value(&json::value(item))))
        .collect();
    let other = manifest.cases.iter().filter(|entry| !derived.contains(entry));
    audit.reworded = other.map(|entry| entry.case_id.clone()).collect();
    if !audit.reworded.is_empty() {
        let ids = some_of(&audit.reworded);
        audit.contradictions.push(format!(
            "these items, or their keys, do not follow from {LIBRARY} and the seed: {ids}"
        ));
    }
    let ids = derived.iter().map(|entry| &entry.case_id);
    let absent: Vec<_> =
        ids.filter(|id| manifest.cases.iter().all(|own| own.case_id != **id)).collect();
    audit.absent = (!absent.is_empty()).then(|| {
        format!("It lacks items that could have been dropped after the fact: {}.", some_of(&absent))
    });
    Ok(audit)
}
