//! Knows our own cases by their hashes, which `data/wordings.txt` lists for every release.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use crate::catalog::{self, Pattern};
use crate::format::Blob;
use crate::format::checked::{CaseId, Digest};

/// Each line's name and its two hashes, which the file's own heading explains. The build has cut
/// most of them to their first half.
fn lines() -> impl Iterator<Item = (&'static str, (&'static str, &'static str))> {
    include_str!(concat!(env!("OUT_DIR"), "/wordings.txt")).lines().filter_map(|line| {
        let (pattern, hashes) = line.split_once(' ')?;
        Some((pattern, hashes.split_once(' ')?))
    })
}

fn half(hash: &str) -> &str {
    &hash[..32]
}

static EVER: LazyLock<BTreeSet<&str>> =
    LazyLock::new(|| lines().flat_map(|(_, own)| [own.0, own.1].map(half)).collect());

/// Each pattern's last line, which a test holds to be today's case.
static TODAY: LazyLock<BTreeMap<&str, (&str, &str)>> = LazyLock::new(|| lines().collect());

/// Whether any of our releases has had the case with this canonical hash.
pub fn is_ours(case: &Digest) -> bool {
    EVER.contains(half(case))
}

/// The pattern and its case's canonical hash, if `file` is today's case of `id` byte for byte.
/// Parsing and hashing 200 cases would otherwise be a third of the time that verifying takes.
pub fn todays(id: &CaseId, file: &Blob) -> Option<(&'static Pattern, Digest)> {
    let (canonical, _) =
        TODAY.get(id.pattern_id()).filter(|(_, own)| *own == half(file.sha256()))?;
    catalog::pattern(id.pattern_id()).zip((*canonical).to_owned().try_into().ok())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::format::json;
    use crate::suite::self_report::CaseFile;

    #[test]
    fn the_wordings_end_with_todays_cases() {
        let mut new = String::new();
        let mut list = |name: String, [one, other]: [Digest; 2]| {
            if !TODAY
                .get(&*name)
                .is_some_and(|own| one.starts_with(own.0) && other.starts_with(own.1))
            {
                new += &format!("{name} {one} {other}\n");
            }
        };
        for pattern in catalog::patterns() {
            let bytes = CaseFile::of(pattern).bytes();
            list(
                pattern.id.clone(),
                [Digest::of_value(&json::parse(&bytes).unwrap()), Digest::of_bytes(&bytes)],
            );
            if let Some(twins) =
                pattern.trial().map(|trial| crate::suite::blind::twins(pattern, trial))
            {
                list(
                    format!("{}/blind", pattern.id),
                    twins.map(|twin| Digest::of_value(&json::value(&twin))),
                );
            }
        }
        for case in crate::suite::observed::cases::executable() {
            list(
                format!("{}/observed", case["pattern_id"].as_str().unwrap()),
                [Digest::of_value(&case), Digest::of_bytes(&json::pretty(&case))],
            );
        }
        if std::env::var_os("UPDATE_WORDINGS").is_some() {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/wordings.txt");
            let mut list = std::fs::File::options().append(true).open(path).unwrap();
            return list.write_all(new.as_bytes()).unwrap();
        }
        assert!(new.is_empty(), "a case changed: run UPDATE_WORDINGS=1 cargo test wordings\n{new}");
    }

    #[test]
    fn the_first_releases_cases_are_still_listed() {
        let first: String = lines().take(200).map(|(_, (canonical, _))| canonical).collect();
        assert_eq!(
            &*Digest::of_bytes(first.as_bytes()),
            "1ebfdcb7104fb42e6b7f640de5fbc7c7211c2411ddcef27a22fc68e180be425c"
        );
    }
}
