//! A small module that unpacks the page's large one.
//!
//! Browsers can all undo gzip, but LZMA for the code and PPMd for the prose make the page a third smaller.

mod streams;

use std::io::Read;

use wasm_bindgen::prelude::wasm_bindgen;

use streams::{PPMD, STREAMS, take_sized};

/// The module that `pack` packed, or none if it is damaged.
#[wasm_bindgen]
pub fn unpack(mut packed: &[u8]) -> Option<Vec<u8>> {
    let (mut code, mut prose) = (Vec::new(), Vec::new());
    let reader = lzma_rust2::LzmaReader::new_mem_limit(take_sized(&mut packed)?, u32::MAX, None);
    reader.ok()?.read_to_end(&mut code).ok()?;
    ppmd_rust::Ppmd7Decoder::new(packed, PPMD.0, PPMD.1).ok()?.read_to_end(&mut prose).ok()?;

    let (mut streams, mut rest) = ([&prose[..]; STREAMS], &code[..]);
    for stream in &mut streams[..STREAMS - 1] {
        *stream = take_sized(&mut rest)?;
    }
    streams::join(streams)
}

fn main() {}
