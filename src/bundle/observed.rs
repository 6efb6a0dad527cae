//! The bundle of an observed run: its report as it was written, and each case as a file.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::format::json::text;
use crate::format::{canonical, json};
use crate::session::FORMAT_VERSION;
use crate::suite::ledger::Provenance;
use crate::suite::observed::{self, CaseResult, Report};

const TIER: &str = "observed_reference";

/// All of a submission that follows from its report, which was read from `stated`. CAAP's earlier
/// reports state no versions, which then come from `fallback`.
pub(super) fn claims(report: &Report, stated: &Value, fallback: &Value) -> Value {
    let (results, total) = (&report.results, report.results.len());
    let [taxonomy, release] = ["taxonomy_version", "caap_benchmark_version"]
        .map(|key| stated.get(key).unwrap_or(&fallback[key]));
    let adapters: BTreeSet<_> = results.iter().map(|result| &result.adapter).collect();
    let workbench = super::submission::Extension {
        format_version: FORMAT_VERSION,
        provenance: Provenance { mock_answers: report.mocked(), ..Provenance::default() },
    };
    json!({
        "bundle_kind": "caap-evidence-bundle",
        "assurance_tier": TIER,
        "labels": [TIER, "reproducible_unsigned"],
        "taxonomy_version": taxonomy,
        "caap_benchmark_version": release,
        "evaluation": {"kind": TIER, "case_count": total, "adapters": adapters},
        "scorecard": report.scorecard(),
        "layers": null,
        "integrity": {"results": total, "results_with_evidence_digest": total},
        "badge": {
            "label": "CAAP-200",
            "message": format!("observed · {total} cases · {}", text(taxonomy)),
            "tier": TIER,
        },
        "workbench": json::value(&workbench),
    })
}

/// A case's id can be any text, so one that would not do as a file's name is hashed.
pub(super) fn case_path(CaseResult { test_id: id, .. }: &CaseResult) -> String {
    let is_plain =
        id.len() <= 100 && id.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c));
    format!("cases/{}.json", if is_plain { id.clone() } else { canonical::sha256(id.as_bytes()) })
}

/// Packs the report in `bytes`, ours or CAAP's. `details` has the submitter's own words.
#[cfg(feature = "cli")]
pub fn write(
    bytes: &[u8],
    details: &crate::session::Details,
    now: &str,
) -> Result<Vec<u8>, json::JsonError> {
    use super::submission::{Subject, given};

    let stated = json::parse(bytes)?;
    let report = json::typed::<Report>(&stated)?.filled(&stated);
    let held = report.results.iter().filter(|own| !own.case.is_null());
    let mut files: crate::format::Files =
        held.map(|own| (case_path(own), json::pretty(&own.case).into())).collect();
    // CAAP's verifier reads only UTF-8.
    let text = crate::format::text::decode(bytes);
    files.insert(crate::session::REPORT.to_owned(), text.as_bytes().into());

    let versions = json!({
        "taxonomy_version": crate::catalog::taxonomy().version,
        "caap_benchmark_version": env!("CARGO_PKG_VERSION"),
    });
    let boundary = given(&details.claim_boundary).unwrap_or(observed::BOUNDARY.to_owned());
    let mut document = claims(&report, &stated, &versions);
    for (key, value) in [
        ("schema_version", json!("1.0")),
        ("generated_at", json!(now)),
        ("subject", json::value(&Subject::of(details))),
        ("authorization_statement", json!(given(&details.authorization))),
        ("notes", json!(given(&details.notes))),
        ("claim_boundary", json!(boundary)),
        ("claim_rule", json!(crate::suite::claim::RULE)),
    ] {
        document[key] = value;
    }
    Ok(super::write::pack(document, files, include_bytes!("README-observed.in.md")))
}
