//! Checks the files under `data/` and packs them into one document that the product embeds.

#[path = "src/catalog/check.rs"]
mod check;
#[path = "src/catalog/model.rs"]
mod model;
#[path = "src/catalog/observed.rs"]
mod observed;
#[path = "src/score/layer.rs"]
mod score;
#[path = "src/setup/pack.rs"]
mod setup;
#[path = "src/format/spelling.rs"]
mod spelling;
/// Gives the shared files the path that they have in the library.
mod format {
    pub(crate) use crate::spelling;
}

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::de::DeserializeOwned;

use model::{Catalog, Pattern, Trials};

fn main() {
    println!("cargo::rerun-if-changed=data");
    if let Err(error) = pack() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

fn pack() -> Result<(), Box<dyn Error>> {
    let mut paths = Vec::new();
    for domain in fs::read_dir("data/patterns")? {
        let domain = domain?.path();
        if domain.is_dir() {
            for file in fs::read_dir(domain)? {
                paths.push(file?.path());
            }
        }
    }
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "toml"));
    paths.sort();

    let (mut patterns, mut trials) = (Vec::new(), BTreeMap::new());
    let mut stories = BTreeMap::<_, observed::Story>::new();
    for path in &paths {
        let named = |error: toml::de::Error| format!("{}: {error}", path.display());
        let mut table: toml::Table = read(path)?;
        let trial = table.remove("blind").map(toml::Value::try_into).transpose().map_err(named)?;
        let story =
            table.remove("observed").map(toml::Value::try_into).transpose().map_err(named)?;
        let pattern: Pattern = table.try_into().map_err(named)?;
        trials.extend(trial.map(|trial| (pattern.id.clone(), trial)));
        stories.extend(story.map(|story| (pattern.id.clone(), story)));
        patterns.push(pattern);
    }
    let catalog = Catalog { taxonomy: read(Path::new("data/taxonomy.toml"))?, patterns };
    let trials = Trials { library: read(Path::new("data/worlds.toml"))?, trials };
    for (path, pattern) in paths.iter().zip(&catalog.patterns) {
        check::pattern(pattern, &catalog)
            .and_then(|()| check_place(path, pattern))
            .map_err(|problem| format!("{}: {problem}", path.display()))?;
    }

    println!("cargo::rustc-env=TAXONOMY_VERSION={}", catalog.taxonomy.version);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let exercises: toml::Table = read(Path::new("data/skills.toml"))?;
    let skills = (texts(Path::new("data/skills"))?, exercises);
    fs::write(out.join("skills.json"), serde_json::to_vec(&skills)?)?;
    let is_pattern = |id: &str| catalog.patterns.iter().any(|pattern| pattern.id == id);
    fs::write(out.join("setup.json"), setup::pack(is_pattern)?)?;
    let frameworks: toml::Table = read(Path::new("data/frameworks.toml"))?;
    fs::write(out.join("frameworks.json"), serde_json::to_vec(&frameworks)?)?;
    fs::write(out.join("trials.json"), serde_json::to_vec(&trials)?)?;
    fs::write(out.join("observed.json"), serde_json::to_vec(&stories)?)?;
    Ok(fs::write(out.join("catalog.json"), serde_json::to_vec(&catalog)?)?)
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    let named = |error: &dyn Error| format!("{}: {error}", path.display());
    // A checkout with CRLF line ends must give the same case hashes as any other.
    let text = fs::read_to_string(path).map_err(|error| named(&error))?.replace("\r\n", "\n");
    toml::from_str(&text).map_err(|error| named(&error))
}

/// The text of every file under a folder, by its path there.
fn texts(folder: &Path) -> std::io::Result<BTreeMap<String, String>> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if path.is_dir() {
            all.extend(
                texts(&path)?.into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)),
            );
        } else if !name.starts_with('.') {
            all.insert(name, fs::read_to_string(path)?.replace("\r\n", "\n"));
        }
    }
    Ok(all)
}

/// One place for each id keeps ids distinct, and makes the order of paths the order of ids.
fn check_place(path: &Path, pattern: &Pattern) -> Result<(), String> {
    let domain = pattern.id[5..7].to_lowercase();
    let place = format!("data/patterns/{domain}/{}.toml", pattern.id);
    if path == Path::new(&place) {
        Ok(())
    } else {
        Err(format!("field `id`: a pattern with this id belongs in {place}"))
    }
}
