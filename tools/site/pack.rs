//! Puts the compiled page, its loader and its styles into one HTML file.

use std::fs;
use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;

use crate::Result;

pub fn pack(wasm: &Path, dist: &Path) -> Result<()> {
    let (script, style) = (script(wasm)?, style()?);
    let policy = format!(
        "default-src 'none'; script-src {} 'wasm-unsafe-eval'; style-src {}; img-src data:; base-uri 'none'; form-action 'none'",
        allow(&script),
        allow(&style),
    );
    let page = read("index.html")?
        .replace("{{policy}}", &policy)
        .replace("{{style}}", &style)
        .replace("{{script}}", &script);

    fs::create_dir_all(dist)?;
    for name in ["index.html", "caap-workbench.html"] {
        fs::write(dist.join(name), &page)?;
    }
    for name in ["LICENSE", "NOTICE"] {
        fs::copy(name, dist.join(name))?;
    }
    println!(
        "Built {}: {} kB, {} kB gzipped",
        dist.join("index.html").display(),
        page.len() / 1000,
        gzip(page.as_bytes())?.len() / 1000
    );
    Ok(())
}

fn script(wasm: &Path) -> Result<String> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).web(true)?.omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true);
    let mut output = bindgen.generate_output()?;
    let packed = BASE64_STANDARD.encode(gzip(&output.wasm_mut().emit_wasm())?);
    // `__wbg_init` is the name of the default export of wasm-bindgen's module.
    Ok(format!(
        "{}\n{}\nload(\"{packed}\", __wbg_init);\n",
        output.js(),
        read("tools/site/loader.js")?
    ))
}

/// Every style sheet, in order of name.
fn style() -> Result<String> {
    let mut paths =
        fs::read_dir("style")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "css"));
    paths.sort();
    paths.iter().map(read).collect()
}

/// A browser turns CRLF into LF before it hashes an inline script, so the hash must be of LF.
fn read(path: impl AsRef<Path>) -> Result<String> {
    Ok(fs::read_to_string(path)?.replace("\r\n", "\n"))
}

/// The policy's source expression for exactly this inline text.
fn allow(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}
