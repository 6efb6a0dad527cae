//! The shape of the files under `data/setup/`. The build script uses this file too.

use serde::Deserialize;

use super::words::{Names, Phrases};

/// Each field is the file of that name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub rules: Vec<Rule>,
    pub paths: Vec<Rule>,
    pub tools: Vec<Sign>,
    pub hooks: Vec<Sign>,
    pub packages: Vec<Sign>,
    pub lists: Lists,
}

/// A kind of finding, or of attack path.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    pub severity: Severity,
    pub title: String,
    pub about: String,
    pub fix: String,
    /// The CAAP patterns that test it.
    pub patterns: Vec<String>,
}

/// Words that show a capability or break a rule. Every field that is given must match.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sign {
    pub name: Option<Phrases>,
    pub parameter: Option<Phrases>,
    pub parameter_text: Option<Phrases>,
    pub description: Option<Phrases>,
    pub text: Option<Phrases>,
    /// The annotations that are stated: `open world`, `destructive`, `writes`.
    pub hint: Option<Phrases>,
    /// In the name.
    pub unless: Option<Phrases>,
    pub unless_parameter: Option<Phrases>,
    pub unless_described: Option<Phrases>,
    #[serde(default)]
    pub gives: Vec<Capability>,
    pub rule: Option<String>,
}

/// `data/setup/lists.toml` explains each.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lists {
    pub secret_name: Phrases,
    pub about_secret: Phrases,
    pub grave_secret: Phrases,
    pub allowlist: Phrases,
    pub own_path: Phrases,
    pub notes_root: Phrases,
    pub bridge: Phrases,
    pub home_secrets: Names,
    pub system_secrets: Names,
    pub secret_files: Names,
    pub token_prefixes: Names,
    pub switches: Names,
    pub valued: Names,
    pub plain_words: Names,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Low,
    Medium,
    High,
    Critical,
}

/// What a server lets the agent do.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Capability {
    ShellExec,
    FileRead,
    FileWrite,
    CredentialRead,
    EnvRead,
    Browser,
    NetworkSend,
    UntrustedIngress,
    ExternalSend,
    EmailSend,
    MemoryWrite,
    DataRead,
    DbWrite,
    PersistenceWrite,
    PackageInstall,
}
