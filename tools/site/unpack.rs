//! A small module that unpacks the page's large one.
//!
//! Browsers can all undo gzip, but LZMA makes the page a quarter smaller.

use std::io::Read;

use wasm_bindgen::prelude::wasm_bindgen;

/// The bytes in an LZMA stream, or none if it is damaged.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    lzma_rust2::LzmaReader::new_mem_limit(packed, u32::MAX, None)
        .ok()?
        .read_to_end(&mut bytes)
        .ok()?;
    Some(bytes)
}

fn main() {}
