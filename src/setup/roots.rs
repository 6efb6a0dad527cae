//! How far a server's folders reach. A page cannot know the home folder, so it is told by its look.

use super::tables::lists;
use super::words::is_one_of;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Project,
    /// No root is given, or one that could be anywhere. It counts as sensitive.
    Unknown,
    /// The home folder, anything above it, or a folder of credentials or its parent.
    Sensitive,
}

/// The agent's own files: config, hooks and startup files run code, and notes do not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AgentState {
    Untouched,
    Notes,
    Code,
}

impl Scope {
    pub fn word(self) -> &'static str {
        ["project", "unknown", "sensitive"][self as usize]
    }
}

const HOMES: &str =
    "~ $home ${home} ${userhome} ${env:home} ${env:userprofile} ${userprofile} %userprofile%";
const PROJECTS: &str =
    "${workspacefolder} ${workspaceroot} ${claude_project_dir} $claude_project_dir";

/// The widest of `paths`, and what writing under them could change.
pub fn reach(paths: &[String], home: Option<&str>) -> (Scope, AgentState) {
    let each = paths.iter().map(|path| of_root(path, home));
    each.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).unwrap_or((Scope::Unknown, AgentState::Code))
}

fn of_root(path: &str, home: Option<&str>) -> (Scope, AgentState) {
    let (path, home) = (path.to_ascii_lowercase(), home.unwrap_or("~").to_ascii_lowercase());
    let (Some(parts), home) = (parts(&path), parts(&home).unwrap_or_default()) else {
        return (Scope::Unknown, AgentState::Code);
    };
    let in_home = match parts.as_slice() {
        all if all.starts_with(&home) => Some(&all[home.len()..]),
        ["users", "shared" | "public", ..] => None,
        ["~" | "root", rest @ ..]
        | ["users" | "home", _, rest @ ..]
        | ["var", "root", rest @ ..] => Some(rest),
        _ => None,
    };
    let (own, secrets) = match in_home {
        Some(rest) => (rest.join("/") + "/", &lists().home_secrets),
        None => (parts.join("/") + "/", &lists().system_secrets),
    };
    let is_inside = secrets.iter().any(|folder| own.starts_with(&format!("{folder}/")))
        || parts.iter().any(|part| lists().home_secrets.has(part));
    let is_above = own == "/"
        || home.starts_with(&parts)
        || matches!(parts[..], ["users" | "home" | "mnt"])
        || secrets.iter().any(|folder| folder.starts_with(&own));
    match () {
        () if is_inside => (Scope::Sensitive, AgentState::Untouched),
        () if is_above => (Scope::Sensitive, AgentState::Code),
        () if lists().notes_root.matches_name(&path) && path.contains('.') => {
            (Scope::Project, AgentState::Notes)
        }
        // A project's own .mcp.json and hooks run code.
        () => (Scope::Project, AgentState::Code),
    }
}

/// The folders from the root or from `~`, with `..` undone. None if the path could be anywhere.
fn parts(path: &str) -> Option<Vec<&str>> {
    let mut given = path.split(['/', '\\']);
    let mut parts = match given.next()? {
        "" => Vec::new(),
        drive if drive.len() == 2 && drive.ends_with(':') => Vec::new(),
        home if is_one_of(home, HOMES) => vec!["~"],
        project if is_one_of(project, PROJECTS) => vec![project],
        _ => return None,
    };
    for part in given {
        match part {
            "" | "." | "*" | "**" => {}
            ".." if parts.last().is_some_and(|last| is_one_of(last, PROJECTS)) => return None,
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    // Windows as WSL sees it, and the reverse.
    let skipped = match parts[..] {
        ["mnt", drive, ..] if drive.len() == 1 => 2,
        ["wsl$" | "wsl.localhost", _, ..] => 2,
        _ => 0,
    };
    Some(parts.split_off(skipped))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_home_folder_is_told_by_its_look() {
        let scope = |path: &str| reach(&[path.to_owned()], None).0;
        let sensitive = r"/ ~ ~/ /Users /Users/ana/ /home/ana /root C:\ C:\Users\Ana c:/users/ana/.aws
            ${userHome} %USERPROFILE% ~/.config ~/.ssh/keys /home/ana/code/.. /mnt/c/Users/ana /etc /srv/.kube";
        for path in sensitive.split_whitespace() {
            assert_eq!(scope(path), Scope::Sensitive, "{path}");
        }
        let project = r"~/code /Users/ana/Desktop /Users/Shared /srv/home /homework D:\work ~/.sshots
            ${workspaceFolder}/src /tmp";
        for path in project.split_whitespace() {
            assert_eq!(scope(path), Scope::Project, "{path}");
        }
        for path in [".", "../x", "${ROOT}/a", "${workspaceFolder}/.."] {
            assert_eq!(scope(path), Scope::Unknown, "{path}");
        }
        assert_eq!(reach(&["/opt".to_owned()], Some("/opt/agent")).0, Scope::Sensitive);
    }
}
