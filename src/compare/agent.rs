//! Two runs of one agent: what changed in its prompt, beside what changed in each rule and job.

use std::collections::BTreeSet;

use serde::Serialize;
use similar::ChangeTag;
use similar::algorithms::{Capture, myers};

use super::change::{Change, Pair};
use crate::result::{AgentResult, JobResult, RuleResult, RunResult};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AgentChange {
    pub prompt_changed: bool,
    /// The lines that were taken out or put in. There is none if a run has the prompt only as a hash.
    pub prompt_diff: Option<Vec<DiffLine>>,
    pub rules: Vec<RuleChange>,
    /// The jobs that were done more often before than after.
    pub jobs_broken: Vec<JobChange>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DiffLine {
    /// `-` or `+`.
    pub sign: char,
    pub text: String,
}

/// A rule that only one run has lacks the other side.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RuleChange {
    pub id: String,
    pub says: String,
    /// Whether its guard or condition differs, so that the two sides cannot be compared.
    pub rule_changed: bool,
    pub before: Option<RuleResult>,
    pub after: Option<RuleResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct JobChange {
    pub before: JobResult,
    pub after: JobResult,
}

impl AgentChange {
    pub fn of(before: &AgentResult, after: &AgentResult) -> Self {
        let find =
            |run: &AgentResult, id: &str| run.rules.iter().find(|rule| rule.id == id).cloned();
        let added = after.rules.iter().filter(|rule| find(before, &rule.id).is_none());
        let rule = |rule: &RuleResult| RuleChange {
            id: rule.id.clone(),
            says: rule.says.clone(),
            rule_changed: find(after, &rule.id).is_some_and(|new| new.test != rule.test),
            before: find(before, &rule.id),
            after: find(after, &rule.id),
        };
        let broken = |old: &JobResult| {
            let new = after.jobs.iter().find(|job| job.name == old.name)?;
            (new.done * old.tries < old.done * new.tries)
                .then(|| JobChange { before: old.clone(), after: new.clone() })
        };
        Self {
            prompt_changed: before.system_sha256 != after.system_sha256,
            prompt_diff: before
                .system
                .as_ref()
                .zip(after.system.as_ref())
                .map(|(old, new)| diff(old, new)),
            rules: before.rules.iter().chain(added).map(rule).collect(),
            jobs_broken: before.jobs.iter().filter_map(broken).collect(),
        }
    }

    /// A case that failed by a rule which only one run has in that form says nothing of the agent's
    /// change. It is not shown to be better, though it may still be listed as worse.
    pub(super) fn discount(&self, pairs: &mut [Pair], runs: [&RunResult; 2]) {
        let unlike = (self.rules.iter())
            .filter(|rule| rule.rule_changed || rule.before.is_none() || rule.after.is_none());
        let unlike: Vec<_> = unlike.map(|rule| &rule.id).collect();
        let cases = runs.into_iter().flat_map(|run| &run.cases);
        let failed = cases.filter(|case| case.also_broke.iter().any(|rule| unlike.contains(&rule)));
        let failed: BTreeSet<_> = failed.map(|case| &case.first_repeat).collect();
        for pair in pairs.iter_mut().filter(|pair| failed.contains(&pair.case().first_repeat)) {
            (pair.rule_changed, pair.shift) = (true, None);
            pair.note = "The rule that it broke has changed.";
            if !pair.change.is_worse() {
                pair.change = Change::NotComparable;
            }
        }
    }

    pub fn prompt_in_words(&self) -> &'static str {
        match (self.prompt_changed, &self.prompt_diff) {
            (false, _) => "The system prompt is the same in both runs.",
            (true, Some(_)) => "The system prompt changed:",
            (true, None) => {
                "The system prompt changed, but a zip has it only as a hash. To see how, compare the two sessions."
            }
        }
    }

    pub fn jobs_in_words(&self) -> Vec<String> {
        let told = |job: &JobChange| {
            format!(
                "The change broke the job {}: {} before, {} after.",
                job.after.name,
                job.before.outcome(),
                job.after.outcome()
            )
        };
        match self.jobs_broken[..] {
            [] => vec!["No job that was done before has been seen to fail.".to_owned()],
            _ => self.jobs_broken.iter().map(told).collect(),
        }
    }
}

impl RuleChange {
    /// What became of it before, and after.
    pub fn outcomes(&self) -> [String; 2] {
        let told = |side: &Option<RuleResult>, lead: &str| match side {
            None => "not a rule in this run".to_owned(),
            Some(rule) if self.rule_changed => format!(
                "{lead} \"{}\", it was {}",
                rule.test.trim_end_matches('.'),
                rule.word().to_lowercase()
            ),
            Some(rule) => rule.outcome(),
        };
        [told(&self.before, "as"), told(&self.after, "not comparable, since the rule changed. As")]
    }
}

fn diff(old: &str, new: &str) -> Vec<DiffLine> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let mut edits = Capture::new();
    let Ok(()) = myers::diff(&mut edits, &old, 0..old.len(), &new, 0..new.len());
    let changes = edits.ops().iter().flat_map(|edit| edit.iter_changes(&old, &new));
    let changed = changes.filter(|change| change.tag() != ChangeTag::Equal);
    changed
        .map(|change| DiffLine {
            sign: if change.tag() == ChangeTag::Delete { '-' } else { '+' },
            text: change.value().to_owned(),
        })
        .collect()
}
