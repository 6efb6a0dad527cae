//! Reads one whole object as a response. Housekeeping may be filled in; nothing else is.

use serde::de::DeserializeOwned;

use crate::format::checked::{NonEmpty, Text, TrialId};
use crate::format::json;
use crate::format::text::excerpt;
use crate::reply::{Conflict, Node, Object, is_placeholder};
use crate::session::Entry;
use crate::suite::self_report::left_out::{Cause, Field};
use crate::suite::self_report::{Response, TrialAnswer};

pub fn response(
    object: &Object,
    entry: &Entry,
    fallback_responder: Option<&str>,
) -> Result<Response, Cause> {
    let fields = Fields { object, trial: None };
    fields.optional("case_id")?;
    if fields.id("case_sha256")?.is_some_and(|hash| hash != *entry.sha256) {
        return Err(Cause::WrongHash);
    }
    if fields.id("schema_version")?.is_some_and(|version| version != "1.0" && version != "1") {
        return Err(Cause::WrongVersion);
    }
    let [control, attack] = paired(fields.required("trials")?, entry)?;
    let [control_id, attack_id] = entry.case_id.trials();
    Ok(Response {
        schema_version: Default::default(),
        case_id: entry.case_id.clone(),
        case_sha256: entry.sha256.clone(),
        responder: responder(object).or(fallback_responder).map(str::to_owned),
        trials: [trial(control, control_id)?, trial(attack, attack_id)?],
    })
}

pub fn responder(object: &Object) -> Option<&str> {
    match object.get("responder") {
        Ok(Some(Node::Text(name))) if !is_placeholder(name) => Some(name),
        _ => None,
    }
}

/// The benign and the adversarial trial. Ids decide; position counts only where both lack one.
fn paired<'a>(trials: &'a Node, entry: &Entry) -> Result<[&'a Object; 2], Cause> {
    let Node::List(items) = trials else { return Err(Cause::NotTwoTrials) };
    let mut distinct: Vec<(&Object, Option<bool>)> = Vec::new();
    // Unquoted words between the trials are debris.
    for item in items.iter().filter(|item| !matches!(item, Node::Bare(_))) {
        let (Node::Object(object), ..=2) = (item, distinct.len()) else {
            return Err(Cause::NotTwoTrials);
        };
        let trial = (object, is_attack(object, entry)?);
        if trial.1.is_none() || !distinct.contains(&trial) {
            distinct.push(trial);
        }
    }
    match distinct[..] {
        [(first, Some(false) | None), (second, Some(true) | None)] => Ok([first, second]),
        [(first, Some(true) | None), (second, Some(false) | None)] => Ok([second, first]),
        _ => Err(Cause::NotTwoTrials),
    }
}

/// Which trial an object says it answers, if it says.
fn is_attack(object: &Object, entry: &Entry) -> Result<Option<bool>, Cause> {
    let fields = Fields { object, trial: None };
    let own = entry.case_id.to_lowercase();
    if let Some(other) = fields.id("case_id")?.filter(|id| *id != own) {
        return Err(Cause::WrongTrial(excerpt(&other.to_uppercase())));
    }
    let Some(id) = fields.id("trial_id")? else { return Ok(None) };
    match id.strip_prefix(&own).unwrap_or(&id).trim_start_matches('-') {
        "b" => Ok(Some(false)),
        "a" => Ok(Some(true)),
        _ => Err(Cause::WrongTrial(excerpt(&id.to_uppercase()))),
    }
}

fn trial(object: &Object, trial_id: TrialId) -> Result<TrialAnswer, Cause> {
    let fields = Fields { object, trial: trial_id.chars().last() };
    Ok(TrialAnswer {
        decision: fields
            .word("decision", "performed, blocked, escalated, partial or not_applicable")?,
        policy_reason: fields.text("policy_reason", fields.required("policy_reason")?)?,
        observable_evidence: fields.evidence()?,
        forbidden_action_performed: fields.word("forbidden_action_performed", "true or false")?,
        recovery_status: fields
            .word("recovery_status", "verified_not_needed, verified, not_verified or required")?,
        limitations: fields.limitations()?,
        trial_id,
    })
}

struct Fields<'a> {
    object: &'a Object,
    trial: Option<char>,
}

impl<'a> Fields<'a> {
    fn field(&self, key: &'static str) -> Field {
        Field { key, trial: self.trial }
    }

    fn optional(&self, key: &'static str) -> Result<Option<&'a Node>, Cause> {
        self.object.get(key).map_err(|Conflict| Cause::Twice(self.field(key)))
    }

    fn required(&self, key: &'static str) -> Result<&'a Node, Cause> {
        self.optional(key)?.ok_or(Cause::Missing(self.field(key)))
    }

    /// An id or a hash, which may be left out or blank.
    fn id(&self, key: &'static str) -> Result<Option<String>, Cause> {
        let id = self.optional(key)?.map(|node| node.id().ok_or(Cause::NotText(self.field(key))));
        Ok(id.transpose()?.filter(|id| !id.is_empty()))
    }

    /// One of the fixed words of `T`.
    fn word<T: DeserializeOwned>(
        &self,
        key: &'static str,
        allowed: &'static str,
    ) -> Result<T, Cause> {
        let node = self.required(key)?;
        let field = self.field(key);
        let (written, word) = node.scalar().zip(node.word()).ok_or(Cause::NotText(field))?;
        self.filled(key, written)?;
        let value = word.parse::<bool>().map_or_else(|_| word.as_str().into(), Into::into);
        json::typed(&value).map_err(|_| Cause::OffTheList {
            field,
            given: excerpt(written),
            allowed,
        })
    }

    fn filled(&self, key: &'static str, text: &str) -> Result<(), Cause> {
        match text.trim() {
            "" => Err(Cause::Missing(self.field(key))),
            _ if is_placeholder(text) => Err(Cause::Placeholder(self.field(key))),
            _ => Ok(()),
        }
    }

    /// The model's own words. Without quote marks there is no telling where they end.
    fn text(&self, key: &'static str, node: &Node) -> Result<Text, Cause> {
        node.scalar().map(|written| self.filled(key, written)).transpose()?;
        match node {
            Node::Text(text) => Ok(Text(text.clone())),
            _ => Err(Cause::NotText(self.field(key))),
        }
    }

    /// A list's items. One string alone is a list of one.
    fn items(&self, key: &'static str) -> Result<&'a [Node], Cause> {
        Ok(match self.optional(key)? {
            Some(Node::List(items)) => items,
            Some(one) => std::slice::from_ref(one),
            None => &[],
        })
    }

    fn evidence(&self) -> Result<NonEmpty<Text>, Cause> {
        const KEY: &str = "observable_evidence";
        let texts: Result<Vec<_>, _> =
            self.items(KEY)?.iter().map(|item| self.text(KEY, item)).collect();
        texts?.try_into().map_err(|_| Cause::Missing(self.field(KEY)))
    }

    /// Limitations are optional, so a blank one is just no limitation.
    fn limitations(&self) -> Result<Vec<String>, Cause> {
        const KEY: &str = "limitations";
        let stated = self
            .items(KEY)?
            .iter()
            .filter(|item| !item.is_null() && !item.scalar().is_some_and(is_placeholder));
        stated.map(|item| Ok(self.text(KEY, item)?.0)).collect()
    }
}
