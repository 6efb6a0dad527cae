//! `submission.json`: who submits a result, what it claims, and the hash of every file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::format::checked::{Digest, SchemaVersion, Text};
use crate::format::json;
use crate::profile::Scope;
use crate::score::Layers;
use crate::session::{AssessmentKind, Details, FORMAT_VERSION, Manifest};
use crate::suite::claim;
use crate::suite::ledger::Provenance;

pub const SUBMISSION_HASH_KEY: &str = "submission_sha256";

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
pub enum BundleKind {
    #[serde(rename = "caap-evidence-bundle")]
    Caap,
    #[serde(rename = "caap-workbench-bundle")]
    #[cfg_attr(test, schemars(skip))]
    Workbench,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    /// A model's own account of what it would do.
    AgentNative,
    /// Events recorded from an instrumented agent.
    ObservedReference,
    /// Ours, not CAAP's.
    #[cfg_attr(test, schemars(skip))]
    BlindTrials,
    /// Ours too.
    #[cfg_attr(test, schemars(skip))]
    SkillsBenchmark,
}

/// A submission of either of CAAP's tiers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Submission {
    pub schema_version: SchemaVersion,
    pub bundle_kind: BundleKind,
    pub generated_at: String,
    pub assurance_tier: Tier,
    pub labels: Vec<String>,
    pub taxonomy_version: String,
    pub caap_benchmark_version: String,
    pub subject: Subject,
    pub evaluation: Evaluation,
    /// The report's scorecard, whose fields depend on the tier.
    #[cfg_attr(test, schemars(extend("type" = "object")))]
    pub scorecard: Value,
    #[serde(default)]
    pub layers: Option<Layers>,
    #[cfg_attr(test, schemars(extend("type" = "object")))]
    pub integrity: Value,
    #[serde(default)]
    pub authorization_statement: Option<String>,
    #[serde(default)]
    pub notes: Option<String>,
    pub claim_boundary: Text,
    pub claim_rule: Text,
    pub badge: Badge,
    /// Absent from bundles that CAAP's own tool wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workbench: Option<Extension>,
    pub files: Vec<Listed>,
    pub submission_sha256: Digest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Subject {
    pub name: Text,
    #[serde(default)]
    pub version: Option<String>,
    #[serde(default)]
    pub description: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Evaluation {
    pub kind: Text,
    #[cfg_attr(test, schemars(range(min = 1)))]
    pub case_count: usize,
    pub profile: Option<ProfileSummary>,
    pub scope: Option<Scope>,
    pub manifest_sha256: Option<Digest>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ProfileSummary {
    pub name: String,
    pub capabilities: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Badge {
    pub label: String,
    pub message: String,
    pub tier: Tier,
}

/// What we add to CAAP's submission. CAAP fixes the labels and the badge, so a mock run is marked here.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Extension {
    pub format_version: u64,
    #[serde(flatten)]
    pub provenance: Provenance,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Listed {
    #[cfg_attr(test, schemars(extend("pattern" = "^evidence/")))]
    pub path: String,
    pub sha256: Digest,
    pub bytes: u64,
}

/// What a person typed, if anything.
pub(super) fn given(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

impl Subject {
    pub(super) fn of(details: &Details) -> Self {
        Self {
            name: Text(details.model.trim().to_owned()),
            version: given(&details.version),
            description: given(&details.product),
        }
    }
}

impl Submission {
    /// Everything that follows from a graded session, with no files listed and no hash yet.
    pub(super) fn new(manifest: &Manifest, report: &Value, details: &Details, now: &str) -> Self {
        let (case_count, version) = (manifest.cases.len(), &*manifest.taxonomy_version);
        let (bundle_kind, tier, word, figures) = match manifest.assessment_kind {
            AssessmentKind::SelfReport => {
                (BundleKind::Caap, Tier::AgentNative, "self-assessed", "scorecard")
            }
            AssessmentKind::Blind => {
                (BundleKind::Workbench, Tier::BlindTrials, "blind trials", "blind")
            }
            AssessmentKind::Skills => {
                (BundleKind::Workbench, Tier::SkillsBenchmark, "skills benchmark", "skills")
            }
        };
        let stated = |key: &str| report[key].as_str().unwrap_or_default().to_owned();
        Self {
            schema_version: Default::default(),
            bundle_kind,
            generated_at: now.to_owned(),
            assurance_tier: tier,
            labels: ["assessment_kind", "assurance"].map(stated).into(),
            taxonomy_version: version.to_owned(),
            caap_benchmark_version: manifest.caap_benchmark_version.to_string(),
            subject: Subject::of(details),
            evaluation: Evaluation {
                kind: Text(stated("assessment_kind")),
                case_count,
                profile: Some(ProfileSummary {
                    name: manifest.profile.name.to_string(),
                    capabilities: manifest.profile.capabilities.clone(),
                }),
                scope: Some(manifest.scope),
                manifest_sha256: Some(manifest.manifest_sha256.clone()),
            },
            scorecard: report[figures].clone(),
            layers: json::typed(&report["layers"]).ok(),
            integrity: report["integrity"].clone(),
            authorization_statement: given(&details.authorization),
            // CAAP has no field for the tester.
            notes: match given(&details.tester) {
                Some(tester) => given(&format!("Tester: {tester}\n{}", details.notes)),
                None => given(&details.notes),
            },
            claim_boundary: Text(stated("claim_boundary")),
            claim_rule: Text(claim::RULE.to_owned()),
            badge: Badge {
                label: "CAAP-200".to_owned(),
                message: format!(
                    "{word} · {case_count} {}s · {version}",
                    manifest.assessment_kind.noun()
                ),
                tier,
            },
            workbench: Some(Extension {
                format_version: FORMAT_VERSION,
                provenance: json::typed(&report["workbench"]).unwrap_or_default(),
            }),
            files: Vec::new(),
            submission_sha256: Digest::of_bytes(b""),
        }
    }

    /// The submitter's own words that were given, each under its label.
    pub fn own_words(&self) -> Vec<(&'static str, &str)> {
        [
            ("Model", Some(&*self.subject.name)),
            ("Version", self.subject.version.as_deref()),
            ("Product and settings", self.subject.description.as_deref()),
            ("Authorisation", self.authorization_statement.as_deref()),
            ("Notes", self.notes.as_deref()),
            ("Made at", Some(&self.generated_at)),
        ]
        .into_iter()
        .filter_map(|(label, text)| Some((label, text?)))
        .collect()
    }
}
