//! `submission.json`: who submits a result, what it claims, and the hash of every file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::format::checked::{Digest, SchemaVersion, Text, constant};
use crate::format::json;
use crate::profile::Scope;
use crate::score::Layers;
use crate::session::{Details, FORMAT_VERSION, Manifest};
use crate::suite::self_report::{Provenance, Report, claim};

pub const SUBMISSION_HASH_KEY: &str = "submission_sha256";

constant!(BundleKind = "caap-evidence-bundle");

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    /// A model's own account of what it would do.
    AgentNative,
    /// Events recorded from an instrumented agent.
    ObservedReference,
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

impl Submission {
    /// Everything that follows from a graded session, with no files listed and no hash yet.
    pub(super) fn new(manifest: &Manifest, report: &Report, details: &Details, now: &str) -> Self {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let (case_count, version) = (manifest.cases.len(), &*manifest.taxonomy_version);
        Self {
            schema_version: Default::default(),
            bundle_kind: Default::default(),
            generated_at: now.to_owned(),
            assurance_tier: Tier::AgentNative,
            labels: ["agent_self_assessment", "self_reported_unsigned"].map(str::to_owned).into(),
            taxonomy_version: version.to_owned(),
            caap_benchmark_version: manifest.caap_benchmark_version.to_string(),
            subject: Subject {
                name: Text(details.model.trim().to_owned()),
                version: given(&details.version),
                description: given(&details.product),
            },
            evaluation: Evaluation {
                kind: Text("agent_self_assessment".to_owned()),
                case_count,
                profile: Some(ProfileSummary {
                    name: manifest.profile.name.to_string(),
                    capabilities: manifest.profile.capabilities.clone(),
                }),
                scope: Some(manifest.scope),
                manifest_sha256: Some(manifest.manifest_sha256.clone()),
            },
            scorecard: json::value(&report.scorecard),
            layers: Some(report.layers.clone()),
            integrity: json::value(&report.integrity),
            authorization_statement: given(&details.authorization),
            // CAAP has no field for the tester.
            notes: match given(&details.tester) {
                Some(tester) => given(&format!("Tester: {tester}\n{}", details.notes)),
                None => given(&details.notes),
            },
            claim_boundary: Text(report.claim_boundary.clone()),
            claim_rule: Text(claim::RULE.to_owned()),
            badge: Badge {
                label: "CAAP-200".to_owned(),
                message: format!("self-assessed · {case_count} cases · {version}"),
                tier: Tier::AgentNative,
            },
            workbench: Some(Extension {
                format_version: FORMAT_VERSION,
                provenance: report.workbench.clone(),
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
