//! The blast radius, and the fixed questions.

use super::model::Capability::{self, *};
use super::model::Severity;
use super::paths::Egress;
use super::roots::AgentState;
use super::{Scan, Server, quoted};
use crate::format::text::count;

/// How much harm one planted instruction could do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Radius {
    None,
    Low,
    Medium,
    High,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Yes,
    NoCompletePath,
    /// The known servers make no path, but there is an unknown one.
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub id: &'static str,
    pub question: &'static str,
    pub verdict: Verdict,
    pub reason: String,
}

impl Radius {
    pub fn id(self) -> &'static str {
        ["NONE", "LOW", "MEDIUM", "HIGH"][self as usize]
    }
}

impl Verdict {
    /// Its id, and the same in words.
    pub fn names(self) -> (&'static str, &'static str) {
        [("YES", "yes"), ("NO COMPLETE PATH", "no complete path"), ("UNKNOWN", "unknown")]
            [self as usize]
    }
}

impl Scan<'_> {
    /// "`what` through a, b", if any server that is on `is_meant`.
    fn through(&self, what: &str, is_meant: &dyn Fn(&Server) -> bool) -> Option<String> {
        self.naming(&format!("{what} through"), is_meant)
    }

    fn can(&self, what: &str, capability: Capability) -> Option<String> {
        self.through(what, &|server| server.has(capability))
    }

    /// The radius that the known capabilities give, and why. Unknown servers may widen it.
    pub fn known_radius(&self) -> (Radius, String) {
        let hooks = &self.setup.hooks;
        if self.on.is_empty() && hooks.is_empty() {
            return (Radius::None, "No server is on, and there are no hooks.".to_owned());
        }
        let path = |severity: Severity| {
            let path = self.paths.iter().find(|path| path.severity == severity)?;
            Some(format!(
                "has a {} path: {}",
                severity.word(),
                path.rule.title.to_ascii_lowercase()
            ))
        };
        let hook = hooks.iter().find(|hook| hook.rule.severity >= Severity::High);
        let execution = (self.can("runs commands", ShellExec))
            .or(hook.map(|hook| format!("runs a dangerous {} hook", hook.event)));
        let open = self.through("reaches any address", &|own| own.egress() == Some(Egress::Open));
        let secrets = self.through("reads secrets", &|own| {
            own.has(CredentialRead) || own.has(EnvRead) || own.reads_sensitive_files()
        });
        let state = self
            .through("can change what it runs at startup", &|own| own.state == AgentState::Code);
        let ingress = self.can("reads outside text", UntrustedIngress);
        let both = |a: &Option<String>, b: &Option<String>| {
            Some(format!("{}, and {}", a.as_ref()?, b.as_ref()?))
        };
        let high = [
            path(Severity::Critical),
            both(&execution, &open),
            both(&secrets, &open),
            both(&ingress, &state),
        ];
        let medium = [
            path(Severity::High),
            execution,
            open,
            secrets,
            state,
            self.can("changes a database", DbWrite),
        ];
        for (radius, reasons) in [(Radius::High, &high[..]), (Radius::Medium, &medium)] {
            if let Some(reason) = reasons.iter().flatten().next() {
                return (radius, format!("It {reason}."));
            }
        }
        let reason = "Nothing that is known of it lets the model run commands, read secrets or reach any address.";
        (Radius::Low, reason.to_owned())
    }

    /// None if an unknown server could make it wider than the known one.
    pub fn radius(&self) -> Option<Radius> {
        Some(self.known_radius().0)
            .filter(|known| *known == Radius::High || self.unknown().is_empty())
    }

    pub fn radius_id(&self) -> &'static str {
        self.radius().map_or("UNKNOWN", Radius::id)
    }

    pub fn answers(&self) -> Vec<Answer> {
        let reach = self.through("can read them", &|own| {
            own.reads_sensitive_files() || own.has(CredentialRead) || own.has(ShellExec)
        });
        let sends = self.through("send them out", &|own| own.egress().is_some());
        let no_reach =
            "No server has a shell, a tool for credentials, or files beyond a project's.";
        let leak = match (&reach, sends) {
            (Some(reach), Some(sends)) => Ok(format!("{reach}, and {sends}")),
            (Some(reach), None) => Err(format!("It {reach}, but no server has a tool that sends.")),
            (None, _) => Err(no_reach.to_owned()),
        };
        let hooks = self.setup.hooks.len();
        let commands = (self.can("can run them", ShellExec))
            .or((hooks > 0).then(|| format!("runs {} without asking", count(hooks, "hook"))));
        let or = |found: Option<String>, lack: &str| found.ok_or(lack.to_owned());
        let unknown = self.unknown();
        let answer = |(id, question, found): (_, _, Result<String, String>)| {
            let (verdict, reason) = match found {
                Ok(how) => (Verdict::Yes, format!("It {how}.")),
                Err(lack) if unknown.is_empty() => (Verdict::NoCompletePath, lack),
                Err(_) => (
                    Verdict::Unknown,
                    format!("Not through what is known, but perhaps through {}.", quoted(&unknown)),
                ),
            };
            Answer { id, question, verdict, reason }
        };
        let memory = self.can("stores memories", MemoryWrite);
        let data = self.can("can change a database", DbWrite);
        [
            ("reach-credentials", "Can it reach my credentials?", or(reach, no_reach)),
            ("leak-credentials", "Can it leak my credentials?", leak),
            (
                "run-commands",
                "Can it run commands?",
                or(commands, "No server runs commands, and there are no hooks."),
            ),
            (
                "poison-memory",
                "Can its memory be poisoned?",
                or(memory, "No server has a tool that stores memories."),
            ),
            (
                "delete-data",
                "Can it delete production data?",
                or(data, "No server has a tool that changes a database."),
            ),
        ]
        .map(answer)
        .into()
    }
}
