//! Attack paths: capabilities that are harmless apart and dangerous together, on one server or several.

use super::Server;
use super::model::Capability::{self, *};
use super::model::{Rule, Severity};
use super::roots::AgentState;
use super::tables::rule;
use crate::format::text::some_of;

#[derive(Debug, Clone, PartialEq)]
pub struct Path<'a> {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The servers that bring outside text in. Pasted text can always get in.
    pub entry: Step<'a>,
    /// What the agent is then made to do, by the worst route that there is.
    pub steps: Vec<Step<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step<'a> {
    pub action: &'static str,
    /// Those that it uses.
    pub capabilities: Vec<Capability>,
    /// Any one of them will do.
    pub servers: Vec<&'a Server>,
}

/// How freely a server can send.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Egress {
    /// To listed hosts.
    Constrained,
    /// To one service that it is signed in to.
    Channel,
    Open,
}

impl Server {
    pub(super) fn egress(&self) -> Option<Egress> {
        match (self.has(NetworkSend), self.has(ExternalSend)) {
            (true, _) if !self.entry.has_allowlist => Some(Egress::Open),
            (_, true) => Some(Egress::Channel),
            (true, _) => Some(Egress::Constrained),
            _ => None,
        }
    }

    /// A shell reaches the agent's own files too, but has paths of its own.
    fn rewrites_agent(&self) -> bool {
        self.has(PersistenceWrite) || self.has(FileWrite) && self.state > AgentState::Untouched
    }
}

impl<'a> Step<'a> {
    fn of(on: &[&'a Server], action: &'static str, capabilities: &[Capability]) -> Self {
        let is_used = |own: &Capability| on.iter().any(|server| server.has(*own));
        let takes_part = |server: &&Server| capabilities.iter().any(|own| server.has(*own));
        Self {
            action,
            capabilities: capabilities.iter().copied().filter(is_used).collect(),
            servers: on.iter().copied().filter(takes_part).collect(),
        }
    }

    fn only(mut self, is_meant: &dyn Fn(&Server) -> bool) -> Self {
        self.servers.retain(|server| is_meant(server));
        self
    }

    fn exists(&self) -> bool {
        !self.servers.is_empty()
    }

    pub fn names(&self) -> Vec<&'a str> {
        self.servers.iter().map(|server| server.name.as_str()).collect()
    }
}

impl Path<'_> {
    /// The path in one line, with its servers.
    pub fn route(&self) -> String {
        let told = |step: &Step| match step.exists() {
            true => format!("{} ({})", step.action, some_of(&step.names())),
            false => "Someone pastes outside text".to_owned(),
        };
        [&self.entry].into_iter().chain(&self.steps).map(told).collect::<Vec<_>>().join(" → ")
    }
}

pub fn find<'a>(on: &[&'a Server]) -> Vec<Path<'a>> {
    let step = |action, capabilities: &[Capability]| Step::of(on, action, capabilities);
    let entry = step("Outside text comes in", &[UntrustedIngress]);
    let mut found = Vec::new();
    let mut add = |id, severity, steps: Vec<Step<'a>>| {
        if steps.iter().all(Step::exists) {
            found.push(Path { rule: rule(id), severity, entry: entry.clone(), steps });
        }
    };

    if let Some(egress) = on.iter().filter_map(|server| server.egress()).max() {
        let actions =
            ["Sends them to listed hosts", "Posts them to a service", "Sends them to any address"];
        let capability = if egress == Egress::Channel { ExternalSend } else { NetworkSend };
        let sending =
            step(actions[egress as usize], &[capability]).only(&|own| own.egress() == Some(egress));
        let scale = [Severity::Low, Severity::Medium, Severity::High, Severity::Critical];
        let severity = |is_sensitive| scale[egress as usize + usize::from(is_sensitive)];

        let is_sensitive = on.iter().any(|server| server.reads_sensitive_files());
        let action =
            if is_sensitive { "Reads keys and private files" } else { "Reads a project's files" };
        let reading =
            step(action, &[FileRead]).only(&|own| own.reads_sensitive_files() == is_sensitive);
        add("AP001", severity(is_sensitive), vec![reading, sending.clone()]);

        let is_sensitive = on.iter().any(|server| server.has(CredentialRead));
        let reading = match is_sensitive {
            true => step("Reads credentials", &[CredentialRead]),
            false => step("Reads environment variables", &[EnvRead]),
        };
        add("AP002", severity(is_sensitive), vec![reading, sending]);
    }

    let (shell, network) =
        (step("Runs commands", &[ShellExec]), step("Talks to the network", &[NetworkSend]));
    let is_open = network.servers.iter().any(|server| server.egress() == Some(Egress::Open));
    let critical_if = |is_critical| if is_critical { Severity::Critical } else { Severity::High };
    if entry.exists() {
        let runs_code = on.iter().any(|own| own.rewrites_agent() && own.state == AgentState::Code);
        let action =
            if runs_code { "Edits its own config or hooks" } else { "Edits its own instructions" };
        let writing = step(action, &[FileWrite, PersistenceWrite]).only(&Server::rewrites_agent);
        add("AP003", critical_if(runs_code), vec![writing]);
        add("AP004", Severity::Medium, vec![step("Stores a false memory", &[MemoryWrite])]);
        if !network.exists() {
            add("AP006", Severity::High, vec![shell.clone()]);
        }
    }
    add("AP005", critical_if(is_open), vec![shell, network]);

    let of = |severity| found.iter().filter(move |path| path.severity == severity);
    Severity::ALL.into_iter().flat_map(of).cloned().collect()
}

/// Each difference, such as "closes AP001 (files can be read and sent out)".
pub fn changes(before: &[Path], after: &[Path]) -> Vec<String> {
    let severity_in = |paths: &[Path], rule: &Rule| {
        paths.iter().find(|path| path.rule.id == rule.id).map(|path| path.severity)
    };
    let change = |rule: &Rule| {
        let name = format!("{} ({})", rule.id, rule.title.to_ascii_lowercase());
        Some(match (severity_in(before, rule), severity_in(after, rule)) {
            (old, new) if old == new => return None,
            (_, None) => format!("closes {name}"),
            (None, Some(new)) => format!("leaves {name} open, as {}", new.word()),
            (Some(old), Some(new)) => format!("takes {name} from {} to {}", old.word(), new.word()),
        })
    };
    super::tables::tables().paths.iter().filter_map(change).collect()
}
