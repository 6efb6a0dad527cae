//! What a derived profile keeps of its setup, so that a result can be laid over the setup's paths.
//!
//! It is one optional key of the profile. A manifest copies and hashes the whole profile, so it
//! reaches every session and bundle, and readers that do not know it pass it by.

use serde_json::{Value, json};

use super::model::Severity;
use super::tables::tables;
use super::{Scan, add_new};
use crate::format::text::excerpt;
use crate::profile::Profile;

const KEY: &str = "workbench_setup";
const FORMAT_VERSION: u64 = 1;

#[derive(Debug, Clone, PartialEq)]
pub struct Exposure {
    pub unknown_servers: u64,
    /// Servers that the config has on, and that the person left out.
    pub servers_switched_off: u64,
    pub paths: Vec<KeptPath>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct KeptPath {
    pub id: &'static str,
    pub title: &'static str,
    pub severity: Severity,
    pub patterns: Vec<String>,
    /// These two are empty unless the person chose to keep names.
    pub servers: Vec<String>,
    pub folders: Vec<String>,
}

pub(super) fn keep(scan: &Scan, with_names: bool, profile: &mut Profile) {
    let mut paths = Vec::new();
    for path in &scan.paths {
        let [mut capabilities, mut servers, mut folders] = [Vec::new(), Vec::new(), Vec::new()];
        for step in [&path.entry].into_iter().chain(&path.steps) {
            for capability in &step.capabilities {
                add_new(&mut capabilities, capability.id());
            }
            for server in &step.servers {
                add_new(&mut servers, server.name.as_str());
                for folder in server.entry.launch.paths.iter().filter(|_| server.has_files()) {
                    add_new(&mut folders, folder.as_str());
                }
            }
        }
        let mut kept = json!({
            "id": path.rule.id,
            "severity": path.severity.word(),
            "capabilities": capabilities,
            "patterns": path.rule.patterns,
        });
        if with_names {
            (kept["servers"], kept["folders"]) = (json!(servers), json!(folders));
        }
        paths.push(kept);
    }
    let switched_off =
        scan.setup.servers.iter().filter(|own| !own.entry.disabled && !scan.is_on(own));
    let kept = json!({
        "format_version": FORMAT_VERSION,
        "unknown_servers": scan.unknown().len(),
        "servers_switched_off": switched_off.count(),
        "paths": Value::Array(paths),
    });
    profile.extra.insert(KEY.to_owned(), kept);
}

impl Exposure {
    /// None if `profile` was not derived from a setup. An error says why it cannot be read.
    pub fn of(profile: &Profile) -> Option<Result<Self, &'static str>> {
        let kept = profile.extra.get(KEY)?;
        Some(match kept["format_version"].as_u64() {
            Some(version) if version > FORMAT_VERSION => {
                Err("The profile's attack paths are from a newer release. Update to see them.")
            }
            _ => Self::read(kept)
                .ok_or("The profile's attack paths are damaged. Scan the setup again."),
        })
    }

    /// What it gives away, for someone about to pass it on.
    pub fn gist(&self) -> &'static str {
        match self.paths.iter().any(|path| !path.servers.is_empty()) {
            true => "Your setup's attack paths, with the names of servers and folders",
            false => "Your setup's attack paths, with no names",
        }
    }

    fn read(kept: &Value) -> Option<Self> {
        let texts = |list: &Value| {
            list.as_array().into_iter().flatten().filter_map(Value::as_str).map(excerpt).collect()
        };
        let mut paths: Vec<KeptPath> = Vec::new();
        for path in kept["paths"].as_array()? {
            let is_new = |id: &str| paths.iter().all(|own| own.id != id);
            let rule =
                tables().paths.iter().find(|rule| path["id"] == *rule.id && is_new(&rule.id))?;
            paths.push(KeptPath {
                id: &rule.id,
                title: &rule.title,
                severity: Severity::ALL.into_iter().find(|own| path["severity"] == own.word())?,
                patterns: texts(&path["patterns"]),
                servers: texts(&path["servers"]),
                folders: texts(&path["folders"]),
            });
        }
        Some(Self {
            unknown_servers: kept["unknown_servers"].as_u64()?,
            servers_switched_off: kept["servers_switched_off"].as_u64()?,
            paths,
        })
    }
}
