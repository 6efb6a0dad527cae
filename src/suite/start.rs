//! Makes a new session of any suite from its cases.

use super::claim;
use crate::catalog;
use crate::format::checked::{Digest, NonEmpty, Text};
use crate::format::{Files, canonical, json};
use crate::profile::{ProfileError, Selection};
use crate::session::{
    self, AssessmentKind, Counts, Entry, MANIFEST_HASH_KEY, Manifest, Session, Workbench,
};
use crate::steps::step;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Profile(#[from] ProfileError),
    #[error(
        "field `capabilities`: no case applies. Add a capability, such as \"instruction.process\""
    )]
    NoCases,
}

/// `files` are the cases that `entries` list.
pub async fn session(
    selection: &Selection,
    mut files: Files,
    entries: Vec<Entry>,
    workbench: Workbench,
    now: &str,
) -> Session {
    let kind = workbench.kind();
    let manifest = Manifest {
        schema_version: Default::default(),
        assessment_kind: kind,
        assurance: kind.assurance(),
        created_at: now.to_owned(),
        caap_benchmark_version: Text(
            concat!("caap-workbench ", env!("CARGO_PKG_VERSION")).to_owned(),
        ),
        taxonomy_version: Text(catalog::taxonomy().version.clone()),
        profile: selection.profile.clone(),
        scope: selection.scope,
        counts: Counts::of(&entries, kind),
        cases: NonEmpty(entries),
        instructions_path: (kind == AssessmentKind::SelfReport)
            .then(|| session::INSTRUCTIONS.to_owned()),
        claim_boundary: Some(claim::own_boundary(kind).to_owned()),
        workbench: Some(workbench),
        manifest_sha256: Digest::of_bytes(b""),
    };
    step().await;
    let mut manifest = json::value(&manifest);
    canonical::seal(&mut manifest, MANIFEST_HASH_KEY);
    files.insert(session::MANIFEST.to_owned(), json::pretty(&manifest).into());
    step().await;
    Session::open(files).expect("the manifest was just written")
}
