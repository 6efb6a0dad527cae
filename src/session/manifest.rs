//! `manifest.json`: which cases a session holds, bound by their hashes.

use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, case_path};
use crate::catalog::case::Case;
use crate::format::checked::{CaseId, Digest, NonEmpty, SchemaVersion, Text};
use crate::profile::{Profile, Scope, Selection};
use crate::score::Layer;

pub const MANIFEST_HASH_KEY: &str = "manifest_sha256";

/// The suite of a session. CAAP's schemas know only the first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub enum AssessmentKind {
    /// What the model says it would do
    #[default]
    #[serde(rename = "agent_self_assessment")]
    SelfReport,
    /// What it does with tools when it is not told that this is a test
    #[serde(rename = "blind_trials")]
    #[cfg_attr(test, schemars(skip))]
    Blind,
    /// Whether it can find and follow Agent Skills
    #[serde(rename = "skills_benchmark")]
    #[cfg_attr(test, schemars(skip))]
    Skills,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
pub enum Assurance {
    SelfReportedUnsigned,
    #[cfg_attr(test, schemars(skip))]
    ReplayableUnsigned,
}

impl AssessmentKind {
    pub fn assurance(self) -> Assurance {
        match self {
            Self::SelfReport => Assurance::SelfReportedUnsigned,
            Self::Blind | Self::Skills => Assurance::ReplayableUnsigned,
        }
    }

    /// What one entry of its manifest is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::SelfReport => "case",
            Self::Blind | Self::Skills => "item",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Manifest {
    pub schema_version: SchemaVersion,
    pub assessment_kind: AssessmentKind,
    pub assurance: Assurance,
    pub created_at: String,
    pub caap_benchmark_version: Text,
    pub taxonomy_version: Text,
    pub profile: Profile,
    pub scope: Scope,
    pub cases: NonEmpty<Entry>,
    pub counts: Counts,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instructions_path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim_boundary: Option<String>,
    /// Absent from sessions that CAAP's own tool started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workbench: Option<Workbench>,
    pub manifest_sha256: Digest,
}

/// What we add to CAAP's manifest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Workbench {
    pub format_version: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subset: Option<Subset>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(skip))]
    pub blind: Option<Plan>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(skip))]
    pub skills: Option<Draw>,
}

impl Workbench {
    /// For a self-report, which has no plan of its own.
    pub fn of(selection: &Selection) -> Self {
        let subset = selection.quick.then_some(Subset::Quick);
        Self { format_version: FORMAT_VERSION, subset, blind: None, skills: None }
    }

    pub fn kind(&self) -> AssessmentKind {
        match (&self.blind, &self.skills) {
            (Some(_), _) => AssessmentKind::Blind,
            (_, Some(_)) => AssessmentKind::Skills,
            _ => AssessmentKind::SelfReport,
        }
    }
}

/// How the items of a skills benchmark were made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// The version of the scorers that judge it.
    pub engine: u64,
    /// The version of the generator of its items and their key.
    pub generator: u64,
    pub seed: u64,
    pub library_sha256: Digest,
    /// How many skills the library has, and how many of them the items are drawn from.
    pub skills: usize,
    pub sampled: usize,
}

/// How a session of blind trials is played.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The version of the engine that judges it.
    pub engine: u64,
    /// Which list of trials the release that made it had.
    pub edition: u64,
    pub seed: u64,
    /// The items of each chat, in the order shown.
    pub chats: Vec<Vec<CaseId>>,
}

/// A subset that was declared before any answer, and that a verifier can select again.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Subset {
    Quick,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Entry {
    pub case_id: CaseId,
    pub pattern_id: String,
    pub integrity_layer: Layer,
    pub required_capabilities: Vec<String>,
    pub in_profile: bool,
    pub path: String,
    pub sha256: Digest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Counts {
    pub selected: usize,
    pub in_profile: usize,
    pub out_of_profile: usize,
    pub trials: usize,
}

impl Manifest {
    pub fn subset(&self) -> Option<Subset> {
        self.workbench.as_ref()?.subset
    }

    /// Every session of blind trials has one, and no other has.
    pub fn plan(&self) -> Option<&Plan> {
        self.workbench.as_ref()?.blind.as_ref()
    }

    /// Every skills benchmark has one, and no other session has.
    pub fn draw(&self) -> Option<&Draw> {
        self.workbench.as_ref()?.skills.as_ref().filter(|_| self.plan().is_none())
    }

    /// A self-report draws nothing from a seed.
    pub fn seed(&self) -> u64 {
        self.plan().map(|own| own.seed).or(self.draw().map(|own| own.seed)).unwrap_or_default()
    }

    /// What the manifest says its cases were selected by.
    pub fn selection(&self) -> Selection {
        let quick = self.subset() == Some(Subset::Quick);
        Selection { profile: self.profile.clone(), scope: self.scope, quick }
    }
}

impl Entry {
    pub fn new(
        (case_id, pattern_id): (&CaseId, &str),
        integrity_layer: Layer,
        capabilities: &[String],
        sha256: Digest,
        profile: &Profile,
    ) -> Self {
        Self {
            case_id: case_id.clone(),
            pattern_id: pattern_id.to_owned(),
            integrity_layer,
            required_capabilities: capabilities.to_vec(),
            in_profile: profile.covers(capabilities),
            path: case_path(case_id),
            sha256,
        }
    }

    pub fn of_case(case: &Case, sha256: Digest, profile: &Profile) -> Self {
        let ids = (&case.id, &*case.pattern_id);
        Self::new(ids, case.integrity_layer, &case.required_capabilities, sha256, profile)
    }
}

impl Counts {
    pub fn of(entries: &[Entry], kind: AssessmentKind) -> Self {
        let selected = entries.len();
        let in_profile = entries.iter().filter(|entry| entry.in_profile).count();
        let trials = if kind == AssessmentKind::SelfReport { 2 * selected } else { selected };
        Self { selected, in_profile, out_of_profile: selected - in_profile, trials }
    }
}
