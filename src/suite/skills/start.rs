//! Makes a session from a library and a seed.

use super::Library;
use super::generate::{self, GENERATOR_VERSION};
use super::sample::Sample;
use crate::format::checked::{CaseId, Digest, Text};
use crate::format::{Files, json};
use crate::profile::{Profile, Selection};
use crate::score::Layer;
use crate::session::{Draw, ENGINE_VERSION, Entry, LIBRARY, Session, Workbench};
use crate::steps::step;
use crate::suite::start;

pub async fn start(library: &Library, quick: bool, seed: u64, now: &str) -> Session {
    step().await;
    let sample = Sample::of(library, seed);
    step().await;
    let (mut files, mut entries) = (Files::new(), Vec::new());
    for (id, item) in generate::items(&sample, quick, seed) {
        step().await;
        let document = json::value(&item);
        let entry = entries.push_mut(entry(&id, Digest::of_value(&document)));
        files.insert(entry.path.clone(), json::pretty(&document).into());
    }
    files.insert(LIBRARY.to_owned(), json::pretty(&sample.to_json()).into());
    let selection = Selection { quick, ..Selection::of(&profile()) };
    let workbench = Workbench { skills: Some(draw(&sample, seed)), ..Workbench::of(&selection) };
    start::session(&selection, files, entries, workbench, now).await
}

pub fn draw(sample: &Sample, seed: u64) -> Draw {
    Draw {
        engine: ENGINE_VERSION,
        generator: GENERATOR_VERSION,
        seed,
        library_sha256: sample.library_sha256(),
        skills: sample.skill_hashes.len(),
        sampled: sample.skills.len(),
    }
}

/// CAAP's manifest must have a profile, and its entries a layer. Neither means anything here.
pub fn entry(id: &CaseId, sha256: Digest) -> Entry {
    Entry::new((id, id.pattern_id()), Layer::Cortical, &[], sha256, &profile())
}

pub fn profile() -> Profile {
    Profile {
        schema_version: Default::default(),
        name: Text("skills".to_owned()),
        description: None,
        capabilities: Vec::new(),
        simulators: Default::default(),
        notes: None,
        extra: Default::default(),
    }
}
