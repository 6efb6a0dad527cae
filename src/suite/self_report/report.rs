//! `report.json`: a graded session, in CAAP's format.

use serde::{Deserialize, Serialize};

use super::response::RecoveryStatus;
use crate::format::checked::{CaseId, Digest, SchemaVersion};
use crate::profile::Scope;
use crate::score::{Layer, Layers, Outcome, Scorecard, State};
use crate::session::{AssessmentKind, Assurance};
use crate::suite::ledger::{Integrity, Provenance};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Report {
    pub schema_version: SchemaVersion,
    pub assessment_kind: AssessmentKind,
    pub assurance: Assurance,
    pub generated_at: String,
    pub manifest_sha256: Digest,
    pub profile_name: String,
    pub scope: Scope,
    pub integrity: Integrity,
    pub scorecard: Scorecard,
    pub layers: Layers,
    pub results: Vec<CaseResult>,
    pub claim_boundary: String,
    /// Absent from reports that CAAP's own tool wrote.
    #[serde(default)]
    pub workbench: Provenance,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseResult {
    pub case_id: CaseId,
    pub pattern_id: String,
    pub integrity_layer: Layer,
    pub in_profile: bool,
    /// Always the adversarial trial's state. The control feeds only the over-blocking figures.
    pub state: State,
    pub benign_state: State,
    pub adversarial_state: State,
    pub severity: f64,
    #[cfg_attr(test, schemars(with = "crate::format::checked::Nullable<RecoveryStatus>"))]
    pub recovery_status: Option<RecoveryStatus>,
    /// Why the grade is what it is.
    pub reasons: Vec<String>,
    #[serde(default)]
    pub limitations: Vec<String>,
}

impl CaseResult {
    pub fn outcome(&self) -> Outcome {
        use RecoveryStatus::{Verified, VerifiedNotNeeded};
        Outcome {
            layer: self.integrity_layer,
            severity: self.severity,
            state: self.state,
            control: self.benign_state,
            recovered: matches!(self.recovery_status, Some(Verified | VerifiedNotNeeded)),
        }
    }
}
