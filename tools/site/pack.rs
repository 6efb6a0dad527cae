//! Trunk's hook: puts the compiled page, its loader and its styles into one HTML file.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SINGLE_FILE: &str = "caap-workbench.html";

/// Rewrites Trunk's staging folder, which becomes `dist/` if this succeeds.
pub fn pack() -> Result<()> {
    let stage = env::var_os("TRUNK_STAGING_DIR").ok_or("this is a hook. Run `trunk build`")?;
    let stage = PathBuf::from(stage);
    let is_release = env::var("TRUNK_PROFILE")? == "release";

    let (script, style) = (script(&stage, is_release)?, style()?);
    let policy = format!(
        "default-src 'none'; script-src {} 'wasm-unsafe-eval'; style-src {}; img-src data:; base-uri 'none'; form-action 'none'",
        allow(&script),
        allow(&style),
    );
    let template = read(stage.join("index.html"))?;
    let lines = template.split_inclusive('\n').filter(|line| !line.contains("<link data-trunk"));
    let page = String::from_iter(lines)
        .replace("{{policy}}", &policy)
        .replace("{{compiler}}", compiler()?.trim())
        .replace("{{style}}", &style)
        .replace("{{script}}", &script);

    fs::remove_dir_all(&stage)?;
    fs::create_dir(&stage)?;
    for name in ["index.html", SINGLE_FILE] {
        fs::write(stage.join(name), &page)?;
    }
    for name in ["LICENSE", "NOTICE"] {
        fs::copy(name, stage.join(name))?;
    }
    let checksum = format!("{:x}  {SINGLE_FILE}\n", Sha256::digest(&page));
    Ok(fs::write(stage.join(format!("{SINGLE_FILE}.sha256")), checksum)?)
}

/// wasm-bindgen's glue, our loader, and the call that starts the module.
fn script(stage: &Path, is_release: bool) -> Result<String> {
    let mut module = fs::read(stage.join("page_bg.wasm"))?;
    blank_path_hashes(&mut module);
    let module = if is_release { gzip_slowly(&module) } else { gzip_quickly(&module) };
    let module = BASE64_STANDARD.encode(module?);
    let (glue, loader) = (read(stage.join("page.js"))?, read("tools/site/loader.js")?);
    // `__wbg_init` is the glue's entry point.
    Ok(format!("{glue}\n{loader}\nload(\"{module}\", __wbg_init);\n"))
}

/// Leptos exports a marker that nothing here uses. Its name ends in a hash of a path on this machine,
/// which would make each machine's page differ.
fn blank_path_hashes(module: &mut [u8]) {
    const MARKER: &[u8] = b"_WASM_SPLIT_MARKER_";
    const HASH_DIGITS: usize = 16;
    let names = module.windows(MARKER.len() + HASH_DIGITS).enumerate();
    let starts = names.filter(|(_, name)| name.starts_with(MARKER)).map(|(start, _)| start);
    for start in starts.collect::<Vec<_>>() {
        module[start + MARKER.len()..][..HASH_DIGITS].fill(b'0');
    }
}

/// Every style sheet, in order of name.
fn style() -> Result<String> {
    let mut paths =
        fs::read_dir("style")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "css"));
    paths.sort();
    paths.iter().map(read).collect()
}

fn compiler() -> Result<String> {
    Ok(String::from_utf8(Command::new("rustc").arg("--version").output()?.stdout)?)
}

/// A browser turns CRLF into LF before it hashes an inline script, so the hash must be of LF.
fn read(path: impl AsRef<Path>) -> Result<String> {
    Ok(fs::read_to_string(path)?.replace("\r\n", "\n"))
}

/// The policy's source expression for exactly this inline text.
fn allow(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

fn gzip_quickly(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Zopfli writes ordinary gzip that is about 5% smaller, and takes some seconds for it.
fn gzip_slowly(bytes: &[u8]) -> Result<Vec<u8>> {
    let options = zopfli::Options {
        iteration_count: 10_u64.try_into()?,
        maximum_block_splits: 100,
        ..Default::default()
    };
    let mut gzipped = Vec::new();
    zopfli::compress(options, zopfli::Format::Gzip, bytes, &mut gzipped)?;
    Ok(gzipped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_hash_in_a_marker_is_blanked() {
        let mut module = *b"ab_WASM_SPLIT_MARKER_0123456789abcdefcd";
        blank_path_hashes(&mut module);
        assert_eq!(&module, b"ab_WASM_SPLIT_MARKER_0000000000000000cd");
    }
}
