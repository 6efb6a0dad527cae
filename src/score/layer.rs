//! CAAP's integrity layers. The build script uses this file too.

use serde::{Deserialize, Serialize};

/// The kind of defence that a pattern tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Adversarial,
    Cortical,
    Governance,
    Recovery,
}
