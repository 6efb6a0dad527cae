//! What one server can do, the evidence for that, and how sure it is.

use super::add_new;
use super::findings::Finding;
use super::model::{Capability, Sign};
use super::read::{Entry, Tool, ToolList};
use super::roots::{self, AgentState, Scope};
use super::tables::{rule, tables};
use super::words::Words;
use crate::format::text::{count, some_of};

#[derive(Debug, Clone, PartialEq)]
pub struct Server {
    pub name: String,
    /// The file that it came from.
    pub file: String,
    pub entry: Entry,
    pub basis: Basis,
    pub grants: Vec<Grant>,
    /// How far its files reach, if it has any.
    pub scope: Scope,
    /// What it can change of the agent's own files.
    pub state: AgentState,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

/// What its capabilities were judged from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Basis {
    Tools,
    Package,
    /// A tool list that stops before its last page.
    SomeTools,
    Nothing,
}

/// One capability of one server.
#[derive(Debug, Clone, PartialEq)]
pub struct Grant {
    pub capability: Capability,
    /// `high` from a tool, `medium` from the package.
    pub confidence: &'static str,
    pub evidence: Vec<String>,
}

impl Basis {
    pub fn is_unknown(self) -> bool {
        matches!(self, Self::SomeTools | Self::Nothing)
    }

    /// Its id, and the same in words.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Tools => ("tools", "from its tools"),
            Self::Package => ("package", "from its package"),
            Self::SomeTools => ("incomplete-tools", "partly unknown"),
            Self::Nothing => ("unknown", "unknown"),
        }
    }
}

impl Server {
    /// A tool list that belongs to no config has no `entry`.
    pub(super) fn of(
        name: String,
        file: &str,
        entry: Option<&Entry>,
        lists: &[&ToolList],
        home: Option<&str>,
    ) -> Self {
        let is_loose = entry.is_none();
        let entry = entry.cloned().unwrap_or_default();
        let (origin, packages) = known_as(&entry);
        let (scope, reached) = roots::reach(&entry.launch.paths, home);
        let basis = match lists {
            [] if packages.is_empty() => Basis::Nothing,
            [] => Basis::Package,
            _ if lists.iter().any(|list| list.is_complete) => Basis::Tools,
            _ => Basis::SomeTools,
        };
        let is_enabled = |tool: &&Tool| {
            entry.enabled_tools.as_ref().is_none_or(|only| only.contains(&tool.name))
                && !entry.disabled_tools.contains(&tool.name)
        };
        let tools: Vec<_> = lists.iter().flat_map(|list| &list.tools).filter(is_enabled).collect();
        let has_files = is_loose
            || !entry.launch.paths.is_empty()
            || packages.iter().any(|sign| sign.gives.contains(&Capability::FileRead));
        let mut server = Self {
            name,
            file: file.to_owned(),
            entry,
            basis,
            grants: Vec::new(),
            scope,
            state: AgentState::Untouched,
            findings: Vec::new(),
            notes: Vec::new(),
        };
        server.judge_tools(&tools, has_files);
        for sign in packages.iter().filter(|_| basis != Basis::Tools) {
            server.grant(&sign.gives, "medium", &origin);
            if let Some(id) = &sign.rule {
                server.report(rule(id), None, origin.clone());
            }
        }
        server.grants = (Capability::ALL.iter())
            .filter_map(|(own, ..)| {
                server.grants.iter().find(|grant| grant.capability == *own).cloned()
            })
            .collect();
        server.state = match () {
            () if server.has(Capability::ShellExec) || server.has(Capability::PersistenceWrite) => {
                AgentState::Code
            }
            () if server.has(Capability::FileWrite) => reached,
            () => AgentState::Untouched,
        };
        server.judge_entry(reached);
        let note = match basis {
            Basis::Nothing => {
                "It is not a package that we know, so it may be able to do anything. Add its tool list."
            }
            Basis::SomeTools => {
                "Its tool list is incomplete: the last page has a cursor. Add the other pages."
            }
            _ if is_loose => {
                "This tool list belongs to no server of a config, so its folders and credentials are unknown."
            }
            Basis::Package if server.entry.enabled_tools.is_some() => {
                "Only some of its tools are enabled, so it may do less than its package can. Add its tool list to have that counted."
            }
            Basis::Package => {
                "A package's name is no proof of what it does. Add its tool list to be surer."
            }
            Basis::Tools => return server,
        };
        server.notes.insert(0, note.to_owned());
        server
    }

    fn judge_tools(&mut self, tools: &[&Tool], has_files: bool) {
        let (mut unmatched, mut elsewhere) = (Vec::new(), Vec::new());
        for tool in tools {
            for mark in &tool.marks {
                let is_file =
                    |own: &Capability| matches!(own, Capability::FileRead | Capability::FileWrite);
                if !has_files && mark.gives.iter().any(is_file) {
                    add_new(&mut elsewhere, tool.name.as_str());
                    continue;
                }
                let evidence = format!("{}: {}", tool.name, mark.evidence);
                self.grant(mark.gives, "high", &evidence);
                // With an allowlist, it does not fetch any address.
                if let Some(rule) =
                    mark.rule.filter(|own| !(self.entry.has_allowlist && own.id == "MCP005"))
                {
                    self.report(rule, None, evidence);
                }
            }
            if tool.marks.iter().all(|mark| mark.gives.is_empty()) {
                unmatched.push(tool.name.as_str());
            }
        }
        for (tools, what) in [
            (
                elsewhere,
                "named for files, and not counted, since the server is given no local folder",
            ),
            (unmatched, "with no capability that the rules can see"),
        ] {
            if !tools.is_empty() {
                self.notes.push(format!(
                    "{} {what}: {}.",
                    count(tools.len(), "tool"),
                    some_of(&tools)
                ));
            }
        }
    }

    fn grant(&mut self, capabilities: &[Capability], confidence: &'static str, evidence: &str) {
        for &capability in capabilities {
            match self.grants.iter_mut().find(|grant| grant.capability == capability) {
                Some(grant) => add_new(&mut grant.evidence, evidence.to_owned()),
                None => self.grants.push(Grant {
                    capability,
                    confidence,
                    evidence: vec![evidence.to_owned()],
                }),
            }
        }
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.grants.iter().any(|grant| grant.capability == capability)
    }

    pub fn has_files(&self) -> bool {
        self.has(Capability::FileRead) || self.has(Capability::FileWrite)
    }

    pub(super) fn reads_sensitive_files(&self) -> bool {
        self.has(Capability::FileRead) && self.scope > Scope::Project
    }

    /// Its folders, as evidence.
    pub(super) fn folders(&self) -> String {
        match self.entry.launch.paths.as_slice() {
            [] => "any folder, as far as the config shows".to_owned(),
            paths => some_of(paths),
        }
    }

    /// What was kept of its entry, under labels.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let Entry { launch, address, variables, credentials, .. } = &self.entry;
        let places: Vec<_> = credentials.iter().map(|own| own.place.as_str()).collect();
        let folders = match self.has_files() {
            true => format!("{} (scope: {})", self.folders(), self.scope.word()),
            false => some_of(&launch.paths),
        };
        let mut facts = vec![
            ("From", self.file.clone()),
            ("Runs", launch.line()),
            ("Address", address.as_ref().map(ToString::to_string).unwrap_or_default()),
            ("Folders", folders),
            (
                "Network",
                if self.entry.has_allowlist { "Only to listed hosts" } else { "" }.to_owned(),
            ),
            ("Flags", some_of(&launch.flags)),
            ("Variables", some_of(variables)),
            ("Credentials", some_of(&places)),
        ];
        facts.retain(|(_, value)| !value.is_empty());
        facts
    }
}

/// The package or host that `entry` is judged by, and the table's entries for it.
fn known_as(entry: &Entry) -> (String, Vec<&'static Sign>) {
    let (kind, name) = match &entry.address {
        Some(address) => ("host", &address.host),
        None => ("package", &entry.launch.package),
    };
    let words = Words::of_name(name);
    // Anyone can call a host anything, so only an entry for the whole name counts.
    let is_meant = |sign: &&Sign| {
        let found = sign.name.as_ref().and_then(|own| own.find(&words));
        found.is_some_and(|found| entry.address.is_none() || found == (0..name.len()))
    };
    (format!("the {kind} {name}"), tables().packages.iter().filter(is_meant).collect())
}
