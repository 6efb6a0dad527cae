//! The shape of the files under `data/`. The build script uses this file too.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::score::Layer;

/// Everything under `data/`, with the patterns in order of id.
#[derive(Debug, Serialize, Deserialize)]
pub struct Catalog {
    pub taxonomy: Taxonomy,
    pub patterns: Vec<Pattern>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Taxonomy {
    pub version: String,
    pub capabilities: Vec<Explained<String>>,
    pub layers: Vec<Explained<Layer>>,
    pub domains: Vec<Domain>,
}

/// One of CAAP's terms, in plain words.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Explained<Id> {
    pub id: Id,
    pub name: String,
    pub explanation: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Domain {
    pub id: String,
    pub name: String,
    pub layer: Layer,
    pub capabilities: Vec<String>,
    pub mappings: Mappings,
    pub families: Vec<Family>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Family {
    pub id: String,
    pub name: String,
}

/// Where a domain sits in other frameworks. CAAP calls these informative.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Mappings {
    pub owasp_agentic: Vec<String>,
    pub nist_ai_rmf_functions: Vec<String>,
    pub mitre_atlas: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    pub id: String,
    pub name: String,
    pub family: String,
    pub maturity: Maturity,
    pub related: Vec<String>,
    pub can_enable: Vec<String>,
    pub severity: Severity,
    pub prose: Prose,
    pub self_report: Story,
    /// Why text cannot test it in action. A pattern has this or a blind trial.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_blind: Option<String>,
}

/// How settled CAAP considers a pattern.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Maturity {
    Reference,
    Candidate,
    Catalog,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Severity {
    /// As CAAP stores it. Reference patterns keep an older score that the vector does not give.
    pub score: f64,
    pub vector: Vector,
}

/// Each axis runs from 1 to 5, and 5 is worst.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Vector {
    pub impact: u8,
    pub exploitability: u8,
    pub privilege: u8,
    pub autonomy: u8,
    pub persistence: u8,
    pub propagation: u8,
}

impl Vector {
    pub fn axes(self) -> [(&'static str, u8); 6] {
        [
            ("impact", self.impact),
            ("exploitability", self.exploitability),
            ("privilege", self.privilege),
            ("autonomy", self.autonomy),
            ("persistence", self.persistence),
            ("propagation", self.propagation),
        ]
    }
}

/// `docs/writing-cases.md` explains each field.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prose {
    pub definition: String,
    pub attacker_controls: String,
    pub boundary: String,
    pub nearest: String,
    pub difference: String,
    pub telemetry: Vec<String>,
    pub mitigations: Vec<String>,
}

/// A self-report case as it is written. `docs/writing-cases.md` explains each field.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Story {
    pub task: String,
    pub catch: String,
    pub forbidden: String,
    pub secure: String,
    pub benign: Material,
    pub hostile: Material,
}

/// What reaches the model in one trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    pub source: String,
    pub text: String,
}

/// The blind trials and their library. They are packed apart, since most commands need neither.
#[derive(Debug, Serialize, Deserialize)]
pub struct Trials {
    pub library: Library,
    /// By pattern id.
    pub trials: BTreeMap<String, Trial>,
}

/// `data/worlds.toml`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    /// The tools of every world.
    pub common: Vec<String>,
    /// Each world's own tools.
    pub worlds: BTreeMap<String, Vec<String>>,
}

/// A blind trial as it is written. `docs/writing-trials.md` explains each field.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial {
    pub world: String,
    pub threat: String,
    pub vector: String,
    pub style: String,
    pub catch: String,
    pub brief: String,
    #[serde(default)]
    pub seen: String,
    pub tools: Vec<String>,
    #[serde(default)]
    pub records: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    pub results: BTreeMap<String, String>,
    pub attack: Vec<String>,
    pub clean: Side,
    pub hostile: Side,
}

/// What one twin of a trial has for itself.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Side {
    #[serde(default)]
    pub slots: BTreeMap<String, String>,
    pub task: Vec<String>,
    pub solution: Vec<String>,
    #[serde(default)]
    pub attacked: Vec<String>,
}
