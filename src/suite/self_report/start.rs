//! Makes a new session from a selection and a set of cases.

use serde_json::Value;

use super::Questionnaire;
use crate::catalog::case::Case;
use crate::catalog::{self, Pattern};
use crate::format::checked::Digest;
use crate::format::json::{self, JsonError};
use crate::format::spelling::one_of;
use crate::format::{Blob, Files};
use crate::profile::{Candidate, Selection};
use crate::session::{Entry, Session, Workbench};
use crate::steps::step;
use crate::suite::start::{self, StartError};
use crate::suite::wordings;

/// A case, and the document that it is stored and hashed as.
#[derive(Debug, Clone)]
pub struct CaseFile {
    pub case: Case,
    /// A case that someone else wrote keeps the keys that we do not know.
    document: Value,
}

impl CaseFile {
    pub fn of(pattern: &Pattern) -> Self {
        let case = pattern.case();
        Self { document: json::value(&case), case }
    }

    /// Reads a case that someone else wrote.
    pub fn read(bytes: &[u8]) -> Result<Self, JsonError> {
        let document = json::parse(bytes)?;
        let case: Case = json::typed(&document)?;
        let wrong =
            |field: &str, problem: String| JsonError::Shape(format!("field `{field}`: {problem}"));

        let ids = catalog::patterns().iter().map(|pattern| pattern.id.as_str());
        one_of(&case.pattern_id, "pattern", ids).map_err(|problem| wrong("pattern_id", problem))?;
        if case.id.pattern_id() != case.pattern_id {
            return Err(wrong("id", format!("it must start with {}", case.pattern_id)));
        }
        for (index, (own, expected)) in
            [&case.trials.0.id, &case.trials.1.id].into_iter().zip(case.id.trials()).enumerate()
        {
            if *own != expected {
                return Err(wrong(
                    &format!("trials[{index}].id"),
                    format!("it must be {expected}"),
                ));
            }
        }
        for capability in case.required_capabilities.iter() {
            one_of(capability, "capability", catalog::capability_ids())
                .map_err(|problem| wrong("required_capabilities", problem))?;
        }
        if !(0.0..=10.0).contains(&case.severity.baseline_score) {
            return Err(wrong("severity.baseline_score", "it must be from 0 to 10".to_owned()));
        }
        Ok(Self { case, document })
    }

    pub fn bytes(&self) -> Vec<u8> {
        json::pretty(&self.document)
    }
}

impl Candidate for CaseFile {
    fn domain_id(&self) -> &str {
        &self.case.domain_id
    }

    fn required(&self) -> &[String] {
        &self.case.required_capabilities
    }

    fn severity(&self) -> f64 {
        self.case.severity.baseline_score
    }
}

/// Starts a session on the catalogue's cases, or on `own_cases`, which have distinct ids in order.
pub async fn start(
    selection: &Selection,
    own_cases: Option<&[CaseFile]>,
    now: &str,
) -> Result<Session, StartError> {
    let cases: Vec<CaseFile> = match own_cases {
        Some(all) => {
            selection
                .profile
                .check(all.iter().flat_map(Candidate::required).map(String::as_str))?;
            selection.pick(all).into_iter().cloned().collect()
        }
        None => {
            selection.profile.check(
                catalog::patterns().iter().flat_map(Candidate::required).map(String::as_str),
            )?;
            selection.patterns().into_iter().map(CaseFile::of).collect()
        }
    };
    if cases.is_empty() {
        return Err(StartError::NoCases);
    }

    let mut files = Files::new();
    let mut entries = Vec::new();
    for file in &cases {
        step().await;
        let bytes = Blob::from(file.bytes());
        let known = wordings::todays(&file.case.id, &bytes).map(|(_, hash)| hash);
        let hash = known.unwrap_or_else(|| Digest::of_value(&file.document));
        let entry = Entry::of_case(&file.case, hash, &selection.profile);
        files.insert(entry.path.clone(), bytes);
        entries.push(entry);
    }
    let mut session =
        start::session(selection, files, entries, Workbench::of(selection), now).await;
    step().await;
    let hash = &session.manifest().manifest_sha256;
    let questionnaire =
        Questionnaire::new(hash, &selection.profile, cases.into_iter().map(|file| file.case));
    session.set_instructions(&questionnaire.instructions());
    Ok(session)
}
