//! Packs a graded session into a bundle.

use serde_json::Value;

use super::submission::{Listed, SUBMISSION_HASH_KEY};
use super::{CHECKSUMS, EVIDENCE, README, SUBMISSION, Submission, checksum_lines};
use crate::format::{Files, archive, canonical, json};
use crate::session::{self, Session, SessionError, response_path};

/// The session's own files that go into a bundle. Anything else in its folder stays out.
fn evidence(session: &Session) -> Result<Files, SessionError> {
    let (entries, log) = (&session.manifest().cases, session.log());
    let withheld = log.withheld();
    let replies: Vec<_> = log.replies().filter(|own| !withheld.contains(&*own.path)).collect();
    if let Some(reply) = replies.iter().find(|own| !session.has_reply(own)) {
        return Err(SessionError::ChangedReply(reply.path.clone()));
    }
    let required = (entries.iter().map(|entry| entry.path.as_str()))
        .chain(log.prompts().map(|(path, _)| path))
        .chain(replies.iter().map(|reply| reply.path.as_str()))
        .chain([session::MANIFEST])
        .chain(session.manifest().draw().map(|_| session::LIBRARY));
    let mut optional: Vec<_> = entries.iter().map(|entry| response_path(&entry.case_id)).collect();
    optional.push(session::LOG.to_owned());
    if log.prompts().next().is_none() {
        // With no prompt issued, these are what the model was given.
        optional.push(session::INSTRUCTIONS.to_owned());
    }

    let copy = |path: &str| Some((path.to_owned(), session.files().get(path)?.clone()));
    let required =
        required.map(|path| copy(path).ok_or_else(|| SessionError::Missing(path.to_owned())));
    required.chain(optional.iter().filter_map(|path| copy(path)).map(Ok)).collect()
}

/// The bundle's bytes. `report` is the session's grade, whose details name the model.
pub fn write(session: &Session, report: &Value, now: &str) -> Result<Vec<u8>, SessionError> {
    let mut shared = session.clone();
    for path in &session.details().withheld {
        if session.log().replies().any(|reply| reply.path == *path) {
            shared.withhold(path, now);
        }
    }
    let mut files = evidence(&shared)?;
    files.insert(session::REPORT.to_owned(), json::pretty(report).into());
    let submission = Submission::new(session.manifest(), report, session.details(), now);
    Ok(pack(json::value(&submission), files, include_bytes!("README.in.md")))
}

/// Lists `files` in the submission, seals it, and zips them all.
pub(super) fn pack(mut submission: Value, mut files: Files, readme: &[u8]) -> Vec<u8> {
    files.insert(README.to_owned(), readme.into());
    let checksums = checksum_lines(files.iter().map(|(path, file)| (&**path, &**file.sha256())));
    files.insert(CHECKSUMS.to_owned(), checksums.into_bytes().into());

    let listed = files.iter().map(|(path, bytes)| Listed {
        path: format!("{EVIDENCE}{path}"),
        sha256: bytes.sha256().clone(),
        bytes: bytes.len() as u64,
    });
    let listed: Vec<_> = listed.collect();
    submission["files"] = json::value(&listed);
    canonical::seal(&mut submission, SUBMISSION_HASH_KEY);
    let submission = json::pretty(&submission);

    let evidence =
        listed.iter().zip(files.values()).map(|(listed, bytes)| (listed.path.as_str(), &**bytes));
    archive::write([(SUBMISSION, submission.as_slice())].into_iter().chain(evidence))
}
