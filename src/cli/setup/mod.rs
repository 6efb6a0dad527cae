//! `caap setup`.

mod corpus;
mod document;
mod scan;

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{Exit, Trouble};

#[derive(Subcommand)]
pub enum Setup {
    /// Read MCP configs and tool lists, and print capabilities, findings and attack paths
    Scan(Scan),
    /// Score the scanner on a corpus in Aspex's format; exits with 1 on any miss
    Corpus(Corpus),
}

#[derive(Args)]
pub struct Scan {
    /// Configs, and tools/list output in files named for their servers, such as github.json
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Say which server a tool list belongs to
    #[arg(long, value_name = "SERVER=FILE", value_parser = owned_file)]
    tools: Vec<(String, PathBuf)>,
    /// Scan as if this server were switched off
    #[arg(long, value_name = "SERVER")]
    without: Vec<String>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// Write the profile that fits, for `caap assess init --profile`
    #[arg(long, value_name = "FILE")]
    profile_output: Option<PathBuf>,
    /// Put the names of servers and folders in the profile, and so in the evidence
    #[arg(long, requires = "profile_output")]
    include_names: bool,
}

#[derive(Args)]
pub struct Corpus {
    /// A folder with server fixtures (.json) and scenarios (.yaml) in it or under it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

fn owned_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (server, file) = text.split_once('=').ok_or("write it like github=tools.json")?;
    Ok((server.to_owned(), file.into()))
}

pub(super) fn run(command: &Setup) -> Result<Exit, Trouble> {
    match command {
        Setup::Scan(args) => scan::scan(args),
        Setup::Corpus(args) => corpus::corpus(args),
    }
}
