//! A scan as one JSON document. `docs/setup.md` lists its keys.

use serde_json::{Value, json};

use crate::profile::Profile;
use crate::setup::{self, Finding, LIMITS, Path, Rule, Scan, Server, Severity, Source, Step};

const FORMAT_VERSION: u64 = 1;

pub fn document(sources: &[Source], scan: &Scan, profile: &Profile) -> Value {
    let names = setup::server_names(sources);
    let file = |source: &Source| match &source.contents {
        Ok(contents) => json!({
            "name": source.name,
            "kind": contents.kind,
            "server": source.tools().and(source.owner_among(&names)),
            "notes": contents.notes,
        }),
        Err(unusable) => {
            json!({"name": source.name, "error": {"line": unusable.line, "cause": unusable.cause}})
        }
    };
    let questions = scan.answers().into_iter().map(|own| {
        json!({"id": own.id, "question": own.question, "verdict": own.verdict.names().0, "reason": own.reason})
    });
    let hooks = (scan.setup.hooks.iter())
        .map(|hook| json!({"event": hook.event, "command": hook.command, "rule": hook.rule.id}));
    let (known, reason) = scan.known_radius();
    json!({
        "format_version": FORMAT_VERSION,
        "files": sources.iter().map(file).collect::<Value>(),
        "blast_radius": scan.radius_id(),
        "blast_radius_at_least": known.id(),
        "blast_radius_reason": reason,
        "unknown_servers": scan.unknown(),
        "questions": questions.collect::<Value>(),
        "attack_paths": scan.paths.iter().map(path).collect::<Value>(),
        "findings": scan.findings().iter().map(finding).collect::<Value>(),
        "servers": scan.setup.servers.iter().map(|own| server(scan, own)).collect::<Value>(),
        "hooks": hooks.collect::<Value>(),
        "profile": profile,
        "limits": LIMITS,
    })
}

fn ruled(rule: &Rule, severity: Severity) -> Value {
    json!({
        "id": rule.id,
        "severity": severity.word(),
        "title": rule.title,
        "about": rule.about,
        "fix": rule.fix,
        "patterns": rule.patterns,
    })
}

fn path(path: &Path) -> Value {
    let step = |step: &Step| {
        let capabilities: Vec<_> = step.capabilities.iter().map(|own| own.id()).collect();
        json!({"action": step.action, "capabilities": capabilities, "servers": step.names()})
    };
    let mut entry = ruled(path.rule, path.severity);
    entry["entry"] = json!(path.entry.names());
    entry["steps"] = path.steps.iter().map(step).collect();
    entry
}

fn finding(finding: &Finding) -> Value {
    let mut entry = ruled(finding.rule, finding.severity);
    entry[if finding.is_hook { "hook" } else { "server" }] = json!(finding.subject);
    entry["evidence"] = json!(finding.evidence);
    entry
}

fn server(scan: &Scan, server: &Server) -> Value {
    let (entry, launch) = (&server.entry, &server.entry.launch);
    let capabilities = server.grants.iter().map(
        |own| json!({"id": own.capability.id(), "confidence": own.confidence, "evidence": own.evidence}),
    );
    json!({
        "name": server.name,
        "file": server.file,
        "enabled": scan.is_on(server),
        "basis": server.basis.names().0,
        "runs": Some(launch.line()).filter(|line| !line.is_empty()),
        "address": entry.address.as_ref().map(ToString::to_string),
        "flags": launch.flags,
        "variables": entry.variables,
        "credentials": entry.credentials.iter().map(|own| own.place.as_str()).collect::<Value>(),
        "paths": launch.paths,
        "file_scope": server.has_files().then(|| server.scope.word()),
        "capabilities": capabilities.collect::<Value>(),
        "switching_off": scan.without(server),
        "notes": server.notes,
    })
}
