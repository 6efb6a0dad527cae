//! The shapes in which clients list their servers and hooks.

use super::credential::{Credential, Held};
use super::hook::Hook;
use super::launch::Launch;
use super::tree::{Fault, Node};
use super::{Contents, MAX_ENTRIES, line_at};
use crate::setup::add_new;
use crate::setup::mask::{self, Address};
use crate::setup::tables::lists;

/// What is kept of a server's entry.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    pub name: String,
    pub disabled: bool,
    pub launch: Launch,
    /// Where a remote server is.
    pub address: Option<Address>,
    pub variables: Vec<String>,
    pub credentials: Vec<Credential>,
    /// Whether it declares which hosts it may reach.
    pub has_allowlist: bool,
    pub enabled_tools: Option<Vec<String>>,
    pub disabled_tools: Vec<String>,
}

const SHAPES: [(&str, &str); 5] = [
    ("mcpServers", "Claude, Cursor or Windsurf config"),
    ("servers", "VS Code config"),
    ("mcp.servers", "VS Code config"),
    ("context_servers", "Zed settings"),
    ("mcp_servers", "Codex config"),
];
const CLAUDE_CODE: &str = "Claude Code config";
const URL_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];

/// Adds what `root` holds. `contents.kind` stays empty if it is no config.
pub fn read(root: &Node, text: &str, contents: &mut Contents) -> Result<(), Fault> {
    servers(root, text, contents)?;
    // VS Code nests them in its settings, in a workspace and in a dev container.
    for keys in ["mcp", "settings mcp", "customizations vscode mcp"] {
        if let Some(inner) = keys.split(' ').try_fold(root, Node::get) {
            servers(inner, text, contents)?;
        }
    }
    let mut with_servers = 0;
    for project in root.children_of("projects").iter().filter(|own| own.get("mcpServers").is_some())
    {
        servers(project, text, contents)?;
        with_servers += usize::from(!project.children_of("mcpServers").is_empty());
        contents.kind = CLAUDE_CODE;
    }
    if with_servers > 1 {
        contents.notes.push(format!(
            "The servers of {with_servers} projects are taken together. Switch off those that never share a session."
        ));
    }
    hooks(root, contents)
}

fn servers(parent: &Node, text: &str, contents: &mut Contents) -> Result<(), Fault> {
    let is_server = |own: &Node| own.get("command").is_some() || url(own).is_some();
    for table in parent.fields() {
        let shape = SHAPES.iter().find(|(key, _)| table.key.eq_ignore_ascii_case(key));
        let Some(&(key, kind)) = shape else { continue };
        let entries = table.fields();
        // Many other files have a `servers`.
        if key == "servers"
            && !(table.is_table() && entries.is_empty() || entries.iter().any(is_server))
        {
            continue;
        } else if !table.items().is_empty() || !table.text().is_empty() {
            return Err((table.at, format!("{key} must map each server's name to its entry")));
        }
        contents.kind = kind;
        for node in entries {
            let mut entry = Entry::read(node, parent);
            if !is_server(node) {
                if key == "context_servers" && node.is_table() {
                    entry.launch.package = entry.name.clone();
                } else {
                    let line = line_at(text, node.at);
                    contents
                        .notes
                        .push(format!("Line {line}: {} has no command and no URL.", entry.name));
                }
            }
            add_new(&mut contents.servers, entry);
            if contents.servers.len() + contents.notes.len() > MAX_ENTRIES {
                return Err(too_many(node));
            }
        }
    }
    Ok(())
}

fn too_many(node: &Node) -> Fault {
    (node.at, format!("it has more than {MAX_ENTRIES} servers or hooks. Split it"))
}

fn url<'a>(entry: &'a Node) -> Option<&'a str> {
    URL_KEYS.iter().map(|key| entry.text_of(key)).find(|url| !url.is_empty())
}

fn hooks(root: &Node, contents: &mut Contents) -> Result<(), Fault> {
    let Some(events) = root.get("hooks").filter(|own| own.is_table()) else { return Ok(()) };
    let (mut nodes, before) = (Vec::new(), contents.hooks.len());
    for event in events.fields() {
        event.walk(&mut |node| nodes.push((&event.key, node)));
    }
    for (event, node) in nodes {
        let hook = match (node.text_of("command"), url(node)) {
            ("", Some(url)) => Hook::read(event, url),
            ("", None) => continue,
            (command, _) => Hook::read(event, command),
        };
        add_new(&mut contents.hooks, hook);
        if contents.hooks.len() > MAX_ENTRIES {
            return Err(too_many(node));
        }
    }
    if contents.hooks.len() > before || events.fields().iter().all(Node::is_list) {
        contents.kind = if contents.kind.is_empty() { CLAUDE_CODE } else { contents.kind };
    }
    Ok(())
}

impl Entry {
    fn read(node: &Node, parent: &Node) -> Self {
        let names = |list: &Node| list.items().iter().map(|own| mask::name(own.text())).collect();
        let is_listed = |key| parent.children_of(key).iter().any(|own| own.text() == node.key);
        let mut entry = Self {
            name: mask::name(&node.key),
            disabled: node.text_of("enabled") == "false"
                || node.text_of("disabled") == "true"
                || is_listed("disabledMcpServers"),
            enabled_tools: node.get("enabled_tools").filter(|own| own.is_list()).map(names),
            disabled_tools: (node.get("disabled_tools").or(node.get("disabledTools")))
                .map(names)
                .unwrap_or_default(),
            ..Self::default()
        };
        // Zed once kept these three in a table under `command`.
        let local = node.get("command").filter(|own| own.is_table()).unwrap_or(node);
        entry.read_launch(local.get("command").or(local.get("path")), local.get("args"));
        for variable in local.children_of("env") {
            match variable.text().split_once('=').filter(|_| variable.key.is_empty()) {
                Some((name, value)) => entry.read_variable(name, value),
                None => entry.read_variable(&variable.key, variable.text()),
            }
        }
        if let Some(url) = url(node) {
            entry.address = Address::of(&mask::without_defaults(url));
            entry.read_url(url);
        }
        entry.read_access(node);
        let sandbox =
            node.get("sandbox").or(parent.get("sandbox")).and_then(|own| own.get("network"));
        if let Some(network) = sandbox.filter(|_| node.text_of("sandboxEnabled") == "true") {
            let domains = network.children_of("allowedDomains");
            entry.has_allowlist |=
                !domains.is_empty() && domains.iter().all(|own| own.text() != "*");
        }
        entry
    }

    /// The ways to give a server a credential, other than `env` and its arguments.
    fn read_access(&mut self, node: &Node) {
        for key in ["headers", "http_headers"] {
            for header in node.children_of(key) {
                self.read_value("header", &header.key, header.text());
            }
        }
        for header in node.children_of("env_http_headers") {
            self.read_value("header", &header.key, "$");
        }
        for variable in node.children_of("env_vars") {
            self.read_variable(variable.get("name").unwrap_or(variable).text(), "$");
        }
        for key in ["oauth", "auth", "settings", "bearer_token"] {
            if let Some(settings) = node.get(key) {
                settings.walk(&mut |own| self.read_value("setting", &own.key, own.text()));
            }
        }
        for key in ["oauth", "auth", "bearer_token_env_var", "envFile", "headersHelper"] {
            if node
                .get(key)
                .is_some_and(|own| own.is_table() || !matches!(own.text(), "" | "false"))
            {
                self.add_credential(format!("setting {key}"), Held::Elsewhere);
            }
        }
    }

    pub(super) fn read_variable(&mut self, name: &str, value: &str) {
        if mask::is_plain(name) {
            add_new(&mut self.variables, name.to_owned());
        }
        self.read_allowlist(name, value);
        self.read_value("variable", name, value);
    }

    pub(super) fn read_allowlist(&mut self, name: &str, hosts: &str) {
        let is_open = |host: &str| matches!(host.trim(), "*" | "false");
        self.has_allowlist |= !hosts.trim().is_empty()
            && !hosts.split([',', ';']).any(is_open)
            && lists().allowlist.matches_name(name);
    }
}
