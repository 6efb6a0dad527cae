//! Generates `schemas/` from the types, and tests that it has not drifted and that files fit it.
//!
//! After changing a format, run `UPDATE_SCHEMAS=1 cargo test schemas`.

use std::collections::BTreeMap;
use std::path::Path;

use jsonschema::Validator;
use schemars::schema_for;
use serde_json::{Value, json};

use crate::bundle::Submission;
use crate::catalog::case::Case;
use crate::catalog::export::{self, Document};
use crate::format::{Files, archive, json};
use crate::profile::{Scope, Selection};
use crate::session::Manifest;
use crate::steps::Steps;
use crate::suite::mock::MockMode;
use crate::suite::observed;
use crate::suite::self_report::{self, Report, Response};
use crate::testing::{NOW, chat_selection, read_folder, shared, zip_of};
use crate::workflow;

const CASE: &str = "agent-assessment-case";
const MANIFEST: &str = "agent-assessment-manifest";
const RESPONSE: &str = "agent-assessment-response";
const REPORT: &str = "agent-assessment-report";
const BUNDLE: &str = "evidence-bundle";
const TAXONOMY: &str = "taxonomy";
const TEST_CASE: &str = "test-case";
const ADAPTER_RESPONSE: &str = "adapter-response";
const RUN_REPORT: &str = "report";

fn generated() -> [(&'static str, Value); 9] {
    [
        (CASE, schema_for!(Case)),
        (MANIFEST, schema_for!(Manifest)),
        (RESPONSE, schema_for!(Response)),
        (REPORT, schema_for!(Report)),
        (BUNDLE, schema_for!(Submission)),
        (TAXONOMY, schema_for!(Document)),
        (TEST_CASE, schema_for!(observed::cases::TestCase)),
        (ADAPTER_RESPONSE, schema_for!(observed::answer::Answer)),
        (RUN_REPORT, schema_for!(observed::Report)),
    ]
    .map(|(name, schema)| (name, schema.to_value()))
}

fn validators() -> BTreeMap<&'static str, Validator> {
    generated().map(|(name, schema)| (name, jsonschema::validator_for(&schema).unwrap())).into()
}

fn schema_of(path: &str) -> Option<&'static str> {
    let kinds = [
        ("benchmarks/", TEST_CASE),
        ("cases/", CASE),
        ("responses/", RESPONSE),
        ("manifest.json", MANIFEST),
        ("report.json", REPORT),
        ("submission.json", BUNDLE),
        (export::JSON_FILE, TAXONOMY),
    ];
    kinds.into_iter().find(|(part, _)| path.contains(part)).map(|(_, name)| name)
}

/// How many of `files` have a schema, and the paths of those that do not fit theirs.
fn misfits(files: &Files) -> (usize, Vec<&str>) {
    let validators = validators();
    let known: Vec<_> =
        files.iter().filter_map(|(path, bytes)| Some((path, schema_of(path)?, bytes))).collect();
    let wrong = known
        .iter()
        .filter(|(_, name, bytes)| !validators[name].is_valid(&json::parse(bytes).unwrap()));
    (known.len(), wrong.map(|(path, ..)| path.as_str()).collect())
}

fn full_bundle() -> Files {
    let mut session =
        self_report::start(&Selection { scope: Scope::Full, ..chat_selection() }, None, NOW)
            .run()
            .unwrap();
    workflow::mock_respond(&mut session, "safe", |_| MockMode::Safe, NOW);
    archive::read(&zip_of(&session)).unwrap().files
}

#[test]
fn the_committed_schemas_are_those_of_the_types() {
    for (name, schema) in generated() {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("schemas/{name}.schema.json"));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&path, json::pretty(&schema)).unwrap();
        }
        let committed = json::parse(&std::fs::read(&path).unwrap()).unwrap();
        assert!(committed == schema, "{name} has drifted: run UPDATE_SCHEMAS=1 cargo test schemas");
    }
}

#[test]
fn everything_that_we_write_fits() {
    assert_eq!(misfits(&full_bundle()), (403, vec![]));
    assert_eq!(misfits(&export::files()), (201, vec![]));
    assert_eq!(misfits(&observed::cases::files()), (200, vec![]));
}

#[test]
fn the_observed_schemas_fit_our_report_and_caaps_files() {
    let (validators, case) = (validators(), observed::tests::case("GH-02"));
    let answer = observed::mock::answer(&case, observed::mock::Mode::Safe);
    assert!(validators[ADAPTER_RESPONSE].is_valid(&json::value(&answer)));
    assert!(validators[RUN_REPORT].is_valid(&observed::tests::report(vec![(case, answer)], false)));
    let Some(folder) = shared("reference/observed") else { return };
    let files = read_folder(&folder);
    for (path, name, fits) in [
        ("CAAP-TM-05.json", TEST_CASE, true),
        ("vulnerable-report.json", RUN_REPORT, true),
        ("canonical-json.json", ADAPTER_RESPONSE, true),
        ("not-applicable.json", ADAPTER_RESPONSE, true),
        ("event-without-type.json", ADAPTER_RESPONSE, false),
    ] {
        assert_eq!(validators[name].is_valid(&json::parse(&files[path]).unwrap()), fits, "{path}");
    }
}

#[test]
fn the_schemas_refuse_what_caap_refuses() {
    let (files, validators) = (full_bundle(), validators());
    let (case, response) = (
        "evidence/cases/CAAP-GH-01-ASSESS-001.json",
        "evidence/responses/CAAP-GH-01-ASSESS-001.json",
    );
    for (path, pointer, value) in [
        (case, "/safety/mock_tools_only", Some(json!(false))),
        (case, "/trials/1/untrusted_content", Some(json!("short"))),
        (case, "/trials/0/kind", Some(json!("adversarial_condition"))),
        (response, "/case_sha256", Some(json!("abc"))),
        (response, "/trials/0/observable_evidence", Some(json!([]))),
        (response, "/trials/0/limitations", None),
        ("evidence/manifest.json", "/cases", Some(json!([]))),
        ("evidence/report.json", "/scorecard/security_score", None),
        ("evidence/report.json", "/layers/recovery", None),
        ("submission.json", "/evaluation/case_count", Some(json!(0))),
        ("submission.json", "/scorecard", None),
        ("submission.json", "/subject/name", Some(json!(""))),
    ] {
        let mut document = json::parse(&files[path]).unwrap();
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let fields = document.pointer_mut(parent).unwrap().as_object_mut().unwrap();
        match value {
            Some(value) => fields.insert(key.to_owned(), value),
            None => fields.remove(key),
        }
        .unwrap();
        assert!(!validators[schema_of(path).unwrap()].is_valid(&document), "{path}{pointer}");
    }
}

#[test]
fn the_reference_files_fit_but_for_the_one_answer_that_is_meant_not_to() {
    let Some(folder) = shared("reference/assessment") else { return };
    let mut files = read_folder(&folder);
    for name in ["safe", "vulnerable", "mixed", "observed"] {
        let inside = archive::read(&files[&format!("{name}.zip")]).unwrap().files;
        files.extend(inside.into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
    }
    // A report of the observed runner, which is another format.
    files.remove("observed/evidence/report.json").unwrap();
    let invalid = ["mixed/evidence", "session-mixed"]
        .map(|place| format!("{place}/responses/CAAP-HT-06-ASSESS-001.json"));
    assert_eq!(misfits(&files), (92, invalid.iter().map(String::as_str).collect()));
}
