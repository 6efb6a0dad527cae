//! What is wrong with a server, a tool or a hook.

use super::model::{Capability, Rule, Severity};
use super::read::{Held, Pin};
use super::roots::{AgentState, Scope};
use super::tables::rule;
use super::words::is_one_of;
use super::{Scan, Server, add_new};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The server's name, or the hook's event.
    pub subject: String,
    pub is_hook: bool,
    /// The offending text, with its values masked.
    pub evidence: Vec<String>,
}

impl Finding {
    /// Such as "server files" or "hook PostToolUse".
    pub fn place(&self) -> String {
        format!("{} {}", if self.is_hook { "hook" } else { "server" }, self.subject)
    }
}

impl Server {
    /// Without a `severity`, it has the rule's.
    pub(super) fn report(
        &mut self,
        rule: &'static Rule,
        severity: Option<Severity>,
        evidence: String,
    ) {
        let severity = severity.unwrap_or(rule.severity);
        match self
            .findings
            .iter_mut()
            .find(|own| own.rule.id == rule.id && own.severity == severity)
        {
            Some(finding) => add_new(&mut finding.evidence, evidence),
            None => self.findings.push(Finding {
                rule,
                severity,
                subject: self.name.clone(),
                is_hook: false,
                evidence: vec![evidence],
            }),
        }
    }

    /// The rules that need no tool list. Its folders reach `state`.
    pub(super) fn judge_entry(&mut self, state: AgentState) {
        let entry = self.entry.clone();
        for credential in &entry.credentials {
            let evidence = format!("the {} holds one, which was not kept", credential.place);
            match credential.held {
                Held::Literal { grave } => {
                    self.report(rule("MCP006"), grave.then_some(Severity::Critical), evidence)
                }
                Held::Default => self.report(rule("SET001"), None, evidence),
                Held::Elsewhere => {}
            }
        }
        match entry.launch.pin {
            Pin::Floating => self.report(rule("MCP007"), None, entry.launch.line()),
            Pin::Absent => self.report(rule("SET002"), None, entry.launch.line()),
            Pin::Fixed => {}
        }
        if let Some(script) = entry.launch.script {
            self.report(script.rule, None, script.command);
        }
        if let Some(address) = entry.address.filter(|own| !own.is_local()) {
            if is_one_of(&address.scheme, "http ws") {
                self.report(rule("MCP021"), None, address.to_string());
            }
            if entry.credentials.is_empty() {
                self.report(rule("MCP010"), None, address.to_string());
            }
        }
        let mut writes = Vec::new();
        if self.has(Capability::FileWrite) && state > AgentState::Untouched {
            let (severity, what) = match (state, self.scope) {
                (AgentState::Notes, _) => (Severity::Low, "instructions or memories"),
                (_, Scope::Project) => {
                    (Severity::Medium, "a project's .mcp.json, hooks and CLAUDE.md")
                }
                _ => {
                    (Severity::High, "the agent's config and hooks, and the shell's startup files")
                }
            };
            writes.push((
                severity,
                format!("it writes under {}, which reaches {what}", self.folders()),
            ));
        }
        for (capability, severity) in [
            (Capability::PersistenceWrite, Severity::High),
            (Capability::MemoryWrite, Severity::Low),
        ] {
            let grants = self.grants.iter().filter(|grant| grant.capability == capability);
            writes.extend(
                grants.flat_map(|grant| &grant.evidence).map(|own| (severity, own.clone())),
            );
        }
        for (severity, evidence) in writes {
            self.report(rule("MCP200"), Some(severity), evidence);
        }
    }
}

impl Scan<'_> {
    /// The gravest first. A secret stays in its file when its server is off, and so stays here.
    pub fn findings(&self) -> Vec<Finding> {
        let mut all = Vec::new();
        for server in &self.setup.servers {
            let is_on = self.is_on(server);
            let stands = |own: &&Finding| is_on || is_one_of(&own.rule.id, "MCP006 SET001");
            all.extend(server.findings.iter().filter(stands).cloned());
        }
        all.extend(self.setup.hooks.iter().map(|hook| Finding {
            rule: hook.rule,
            severity: hook.rule.severity,
            subject: hook.event.clone(),
            is_hook: true,
            evidence: vec![hook.command.clone()],
        }));
        let of = |severity| all.iter().filter(move |own| own.severity == severity);
        Severity::ALL.into_iter().flat_map(of).cloned().collect()
    }
}
