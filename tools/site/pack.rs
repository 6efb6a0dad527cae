//! Puts the compiled page, its loader and its styles into one HTML file.

use std::fs;
use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;

use crate::streams::{self, PPMD, push_sized};
use crate::{Result, order};

const SINGLE_FILE: &str = "caap-workbench.html";
/// The most that the page may weigh, gzipped as a host sends it.
const MAX_GZIPPED_BYTES: usize = 1_000_000;

/// `built` is the folder with the two WebAssembly modules, and `compiler` is what made them.
pub fn pack(built: &Path, compiler: &str, dist: &Path) -> Result<()> {
    let (script, style) = (script(built)?, style()?);
    let policy = format!(
        "default-src 'none'; script-src {} 'wasm-unsafe-eval'; style-src {}; img-src data:; base-uri 'none'; form-action 'none'",
        allow(&script),
        allow(&style),
    );
    let page = read("index.html")?
        .replace("{{policy}}", &policy)
        .replace("{{compiler}}", compiler)
        .replace("{{style}}", &style)
        .replace("{{script}}", &script);

    fs::create_dir_all(dist)?;
    for name in ["index.html", SINGLE_FILE] {
        fs::write(dist.join(name), &page)?;
    }
    for name in ["LICENSE", "NOTICE"] {
        fs::copy(name, dist.join(name))?;
    }
    let checksum = format!("{:x}  {SINGLE_FILE}\n", Sha256::digest(&page));
    fs::write(dist.join(format!("{SINGLE_FILE}.sha256")), checksum)?;

    let gzipped = gzip(page.as_bytes())?.len();
    let size = format!("{} kB, {} kB gzipped", page.len() / 1000, gzipped / 1000);
    if gzipped >= MAX_GZIPPED_BYTES {
        return Err(format!("the page is {size}, over the limit of 1 MB gzipped").into());
    }
    println!("Built {}: {size}", dist.join("index.html").display());
    Ok(())
}

fn script(built: &Path) -> Result<String> {
    let (page_glue, page) = bind(&built.join("page.wasm"), |own| own.web(true).ok())?;
    let (unpack_glue, unpack) = bind(&built.join("unpack.wasm"), |own| own.no_modules(true).ok())?;
    let [page, unpack] = [packed(&order::ordered(&page)?)?, gzip(&unpack)?]
        .map(|bytes| BASE64_STANDARD.encode(bytes));
    // `__wbg_init` and `wasm_bindgen` are the entry points of wasm-bindgen's two kinds of glue.
    Ok(format!(
        "{page_glue}\n{unpack_glue}\n{}\nload(\"{page}\", __wbg_init, \"{unpack}\", wasm_bindgen);\n",
        read("tools/site/loader.js")?
    ))
}

/// A module's JavaScript glue, of the kind that `choose` sets, and the module made to fit it.
fn bind(
    wasm: &Path,
    choose: fn(&mut Bindgen) -> Option<&mut Bindgen>,
) -> Result<(String, Vec<u8>)> {
    let mut bindgen = Bindgen::new();
    choose(&mut bindgen).ok_or("wasm-bindgen refused that kind of glue")?;
    bindgen.input_path(wasm).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true);
    let mut output = bindgen.generate_output()?;
    // Leptos exports a marker for a tool that we do not use, and names it after a path on this machine.
    let exports = &mut output.wasm_mut().exports;
    let markers = exports.iter().filter(|own| own.name.starts_with("_WASM_SPLIT_MARKER_"));
    for id in markers.map(|own| own.id()).collect::<Vec<_>>() {
        exports.delete(id);
    }
    Ok((output.js().to_owned(), output.wasm_mut().emit_wasm()))
}

/// What `unpack.rs` undoes.
fn packed(module: &[u8]) -> Result<Vec<u8>> {
    let is_faithful = |all: &[Vec<u8>; _]| {
        streams::join(all.each_ref().map(Vec::as_slice)).is_some_and(|own| own == module)
    };
    let all = streams::split(module).filter(is_faithful);
    let [others @ .., prose] =
        all.ok_or("the page has an instruction that tools/site/streams.rs does not know")?;
    let (mut code, mut packed) = (Vec::new(), Vec::new());
    others.iter().for_each(|stream| push_sized(&mut code, stream));
    push_sized(&mut packed, &lzma(&code)?);
    let mut encoder = ppmd_rust::Ppmd7Encoder::new(packed, PPMD.0, PPMD.1)?;
    encoder.write_all(&prose)?;
    Ok(encoder.finish(true)?)
}

fn lzma(bytes: &[u8]) -> Result<Vec<u8>> {
    // WebAssembly is not aligned, so a byte's position predicts nothing.
    let options = LzmaOptions {
        dict_size: 1 << 22,
        lc: 4,
        pb: 0,
        nice_len: 273,
        ..LzmaOptions::with_preset(9)
    };
    let mut encoder = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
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
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}
