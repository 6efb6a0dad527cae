//! A local server's command line: its package, its flags and the folders that it is given.

use super::config::Entry;
use super::credential::Held;
use super::hook::{self, Hook};
use super::shell::{self, Piece, SCRIPT_FLAGS, SHELLS, WRAPPERS};
use super::tree::Node;
use crate::setup::add_new;
use crate::setup::mask::{self, Address, MASK};
use crate::setup::model::Severity;
use crate::setup::tables::lists;
use crate::setup::words::is_one_of;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Launch {
    pub program: String,
    /// The package, image, module or script that the program runs, or else the program.
    pub package: String,
    pub version: String,
    pub pin: Pin,
    pub flags: Vec<String>,
    pub paths: Vec<String>,
    /// Set if the command line is one that would be critical in a hook.
    pub script: Option<Hook>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Pin {
    /// It has an exact version, or is not fetched at all.
    #[default]
    Fixed,
    /// It has no version, but a copy that was fetched once is used again.
    Absent,
    Floating,
}

impl Launch {
    /// Such as `npx @scope/package@1.0.0`.
    pub fn line(&self) -> String {
        let program = if self.program == self.package { "" } else { &self.program };
        format!("{program} {}{}", self.package, self.version).trim().to_owned()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Npm,
    Python,
    Container,
    /// It runs what is on the machine.
    Interpreter,
}

/// More than any real command line has.
const MAX_WORDS: usize = 1000;

fn runner(program: &str, next: &str) -> Option<Runner> {
    let is = |names| is_one_of(program, names);
    Some(match () {
        () if is("npx bunx pnpx") || is("npm pnpm yarn bun") && is_one_of(next, "dlx exec x") => {
            Runner::Npm
        }
        () if is("uvx pipx") || is("uv") && next == "tool" => Runner::Python,
        () if is("docker podman nerdctl") => Runner::Container,
        () if is("node deno bun tsx uv poetry py java ruby php dotnet go")
            || program.starts_with("python") =>
        {
            Runner::Interpreter
        }
        () => return None,
    })
}

impl Entry {
    pub(super) fn read_launch(&mut self, command: Option<&Node>, args: Option<&Node>) {
        let mut words = Vec::new();
        for (node, is_command) in [(command, true), (args, false)] {
            let Some(node) = node else { continue };
            words.extend(node.items().iter().map(|own| own.text().to_owned()));
            let line = node.text().trim();
            let program = shell::program(line);
            // A program's path may have spaces in it, but people also put whole lines here.
            let is_one_word = mask::is_path(line)
                && !line.contains(" -")
                && (runner(&program, "").is_some() || line.to_ascii_lowercase().ends_with(".exe"));
            if is_command && is_one_word {
                words.push(line.to_owned());
            } else {
                words.extend(self.last_command(line));
            }
        }
        words.truncate(MAX_WORDS);
        self.read_words(&words, true);
    }

    /// The words of the command that a line ends by running.
    fn last_command(&mut self, line: &str) -> Vec<String> {
        let script = Hook::read("", line);
        if script.rule.severity == Severity::Critical {
            self.launch.script = Some(script);
        }
        // The operator since the last word that was kept, if any.
        let (mut words, mut operator) = (Vec::new(), None);
        for piece in shell::split(line).into_iter().take(MAX_WORDS) {
            if piece.is_operator {
                operator = Some(piece);
                continue;
            }
            let starts_anew =
                |own: &Piece| is_one_of(&own.text, "&& ;") && (own.is_apart || piece.is_apart);
            if operator.take_if(|own| starts_anew(own)).is_some() {
                words.clear();
            }
            if operator.is_none() {
                if let Some((name, value)) = shell::assignment(&piece.text) {
                    self.read_value("variable", name, value);
                }
                words.push(piece.text);
            }
        }
        words
    }

    fn read_words(&mut self, mut words: &[String], may_nest: bool) {
        let (program, runner) = loop {
            let Some((first, rest)) = words.split_first() else { return };
            words = rest;
            let program = shell::program(first);
            let script = rest.iter().position(|word| is_one_of(word, SCRIPT_FLAGS));
            if let Some((name, value)) = shell::assignment(first) {
                self.read_variable(name, value);
            } else if let Some(at) = script.filter(|_| is_one_of(&program, SHELLS)) {
                words = &rest[at + 1..];
                if let Some(line) = words.first().filter(|line| may_nest && line.contains(' ')) {
                    let inner = [&self.last_command(line), &words[1..]].concat();
                    return self.read_words(&inner, false);
                }
            } else if first.starts_with('-') {
                // A wrapper's own flags and their values, as in `wsl -d Ubuntu npx`.
                let is_known = |own: &str| runner(own, "").is_some() || is_one_of(own, SHELLS);
                let known = rest.iter().position(|word| is_known(&shell::program(word)));
                words = &rest[known.unwrap_or(rest.len())..];
            } else if !is_one_of(&program, WRAPPERS) {
                let runner = runner(&program, rest.first().map_or("", String::as_str));
                break (if mask::is_plain(&program) { program } else { MASK.to_owned() }, runner);
            }
        };
        self.launch.program = program.clone();
        match runner {
            Some(runner) => words = self.read_runner(runner, words),
            None => self.launch.package = program,
        }
        self.read_arguments(words, runner != Some(Runner::Container));
    }

    /// Reads up to the package, and returns the server's own arguments.
    fn read_runner<'a>(&mut self, runner: Runner, mut words: &'a [String]) -> &'a [String] {
        // After a flag that we do not know, any word could be its value, and so a secret.
        let mut is_sure = true;
        let is_likely = |word: &str| {
            !word.contains('=')
                && (word.starts_with('@') || word.contains("mcp") || word.contains("server-"))
        };
        while let Some((word, rest)) = words.split_first() {
            words = rest;
            if !word.starts_with('-') {
                if is_one_of(word, "run dlx exec x tool container") {
                    continue;
                } else if self.launch.package.is_empty() && (is_sure || is_likely(word)) {
                    // As in `uv run python server.py`.
                    if runner == Runner::Interpreter && is_one_of(word, "python python3 node") {
                        continue;
                    }
                    self.read_package(runner, word);
                }
                break;
            }
            add_new(&mut self.launch.flags, hook::flag(word));
            let (flag, mut value) = word.split_once('=').unwrap_or((word, ""));
            let is_package = is_one_of(flag, "--package --from --spec")
                || flag == "-p" && runner == Runner::Npm
                || is_one_of(flag, "-m -jar") && runner == Runner::Interpreter;
            let is_switch =
                lists().switches.has(flag) && !(flag == "-u" && runner == Runner::Container);
            let is_known = is_package || lists().valued.has(flag) || mask::is_secret_name(flag);
            if let Some((next, rest)) = words.split_first()
                && !word.contains('=')
                && !is_switch
                && flag != "--"
                && (is_known || !next.starts_with('-') && !is_likely(next))
            {
                (value, words) = (next, rest);
                is_sure &= is_known;
            }
            match flag {
                _ if is_package => {
                    self.read_package(runner, value);
                    if runner == Runner::Interpreter {
                        break;
                    }
                }
                "-e" | "--env" if runner == Runner::Container => match value.split_once('=') {
                    Some((name, value)) if !value.is_empty() => self.read_variable(name, value),
                    _ if mask::is_variable_name(value) && mask::is_secret_name(value) => {
                        self.read_variable(value, "$");
                    }
                    _ => {}
                },
                "-v" | "--volume" | "--mount" if runner == Runner::Container => {
                    self.read_mount(value)
                }
                "--env-file" => self.add_credential(format!("flag {flag}"), Held::Elsewhere),
                _ => self.read_value("flag", flag, value),
            }
        }
        words
    }

    fn read_package(&mut self, runner: Runner, word: &str) {
        let word = &mask::without_defaults(word);
        let launch = &mut self.launch;
        if word.contains("://") {
            launch.package = mask::name(word);
            launch.pin = Pin::Absent;
            return self.read_url(word);
        }
        let is_local = mask::is_path(word) || runner == Runner::Interpreter;
        let marks: &[char] =
            if runner == Runner::Container { &['@', ':'] } else { &['@', '=', '>', '<', '~'] };
        // A scope starts with `@`, and a registry's port follows a colon.
        let from = if runner == Runner::Container { word.rfind('/').unwrap_or(0) } else { 0 };
        let cut = word.match_indices(marks).map(|(at, _)| at).find(|at| *at > from && !is_local);
        let (name, version) = word.split_at(cut.unwrap_or(word.len()));
        let name = name.replace('\\', "/");
        let name = match name.rsplit_once("node_modules/") {
            Some((_, inner)) => {
                let depth = if inner.starts_with('@') { 2 } else { 1 };
                &inner[..inner.match_indices('/').nth(depth - 1).map_or(inner.len(), |(at, _)| at)]
            }
            None if is_local => name.rsplit('/').next().unwrap_or_default(),
            None => name.split('[').next().unwrap_or_default(),
        };
        let is_name =
            name.split(['/', '@', ':']).all(|part| part.is_empty() || mask::is_plain(part));
        // Before a colon there may be a registry's name or kind, but not a user's.
        let is_registry =
            |(before, _)| runner == Runner::Container || is_one_of(before, "npm jsr github gitlab");
        let is_name = is_name && name.split_once(':').is_none_or(is_registry);
        launch.package = if is_name { name } else { MASK }.to_owned();

        let number = version.trim_start_matches(['@', '=', ':', 'v']);
        let is_exact = number.starts_with(|c: char| c.is_ascii_digit())
            && !number.contains(['x', '*'])
            && (runner != Runner::Npm || number.matches('.').count() >= 2);
        launch.pin = match runner {
            _ if is_local || is_exact => Pin::Fixed,
            Runner::Container if !matches!(number, "" | "latest") => Pin::Fixed,
            Runner::Container => Pin::Absent,
            Runner::Python if version.is_empty() => Pin::Absent,
            _ => Pin::Floating,
        };
        let is_shown = is_one_of(number, "latest next beta alpha canary")
            || number.len() <= 16 && !number.contains(|c: char| c.is_alphabetic() && c != 'x');
        launch.version = if is_shown { version.to_owned() } else { format!("@{MASK}") };
    }

    /// A container reaches the folders that are mounted into it, whatever it calls them.
    fn read_mount(&mut self, mount: &str) {
        let mount = &mask::without_defaults(mount);
        let named = mount
            .split(',')
            .find_map(|own| own.strip_prefix("src=").or(own.strip_prefix("source=")));
        let is_end = |&(at, _): &(usize, &str)| at > 1 && mount[at + 1..].starts_with('/');
        let end = mount.match_indices(':').find(is_end).map_or(mount.len(), |(at, _)| at);
        self.read_path(named.unwrap_or(&mount[..end]));
    }

    fn read_path(&mut self, word: &str) {
        for path in word.split(',').map(str::trim) {
            if mask::is_path(path) {
                add_new(&mut self.launch.paths, mask::name(path));
            } else if path.starts_with("${") && path.ends_with('}') && !mask::is_secret_name(path) {
                // It may be a folder, and nothing says which.
                add_new(&mut self.launch.paths, "${…}".to_owned());
            }
        }
    }

    fn read_arguments(&mut self, words: &[String], has_own_paths: bool) {
        let mut flag = "";
        for word in words {
            let mut value = word.as_str();
            if word.starts_with("--") || word.starts_with('-') && !mask::is_secret_name(flag) {
                // After `--password`, this may be a flag or the password.
                if !mask::is_secret_name(flag) {
                    add_new(&mut self.launch.flags, hook::flag(word));
                }
                (flag, value) = word.split_once('=').unwrap_or((word, ""));
                if value.is_empty() {
                    continue;
                }
            }
            self.read_allowlist(flag, value);
            let plain = &mask::without_defaults(value);
            if let Some((name, value)) =
                value.split_once(':').filter(|_| is_one_of(flag, "--header -H"))
            {
                self.read_value("header", name, value);
            } else if mask::is_secret_name(flag) {
                self.read_value("flag", flag, value);
            } else if let Some((name, value)) = shell::assignment(value) {
                self.read_value("argument", name, value);
            } else if plain.contains("://") {
                self.read_url(value);
                if self.address.is_none() && lists().bridge.matches_name(&self.launch.package) {
                    self.address = Address::of(plain);
                }
            } else {
                self.read_value("argument", "", value);
                if has_own_paths && !lists().own_path.matches_name(flag) {
                    self.read_path(plain);
                }
            }
            flag = "";
        }
    }
}
