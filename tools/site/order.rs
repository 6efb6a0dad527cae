//! Puts a module's functions in an order in which like ones stand together, so that it packs smaller.

use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, FunctionBody, FunctionSectionReader, Operator, Parser, Payload, TypeRef,
};

use crate::Result;

/// Where Rust's static data lies: after the stack of one megabyte.
const DATA: std::ops::Range<i32> = 1 << 20..1 << 22;

struct Order {
    imported: u32,
    /// The old place of each function, in the new order, and the new place of each in the old.
    old: Vec<usize>,
    new: Vec<u32>,
}

/// Functions that use nearby data come from one source file. The rest go by their instructions.
fn likeness(body: &FunctionBody, module: &[u8]) -> Result<(i32, Vec<u8>)> {
    let (mut addresses, mut opcodes) = (Vec::new(), Vec::new());
    for operator in body.get_operators_reader()?.into_iter_with_offsets() {
        let (operator, offset) = operator?;
        opcodes.push(module[offset]);
        if let Operator::I32Const { value } = operator
            && DATA.contains(&value)
        {
            addresses.push(value);
        }
    }
    addresses.sort();
    Ok((addresses.get(addresses.len() / 2).copied().unwrap_or_default(), opcodes))
}

pub fn ordered(module: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut keys) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                imported = imports
                    .into_imports()
                    .flatten()
                    .filter(|own| matches!(own.ty, TypeRef::Func(_)))
                    .count() as u32;
            }
            Payload::CodeSectionEntry(body) => keys.push(likeness(&body, module)?),
            _ => {}
        }
    }
    let (mut old, mut new): (Vec<_>, _) = ((0..keys.len()).collect(), vec![0; keys.len()]);
    old.sort_by_key(|index| &keys[*index]);
    old.iter().zip(imported..).for_each(|(old, place)| new[*old] = place);

    let mut ordered = Module::new();
    Order { imported, old, new }.parse_core_module(&mut ordered, Parser::new(0), module)?;
    Ok(ordered.finish())
}

type Done<T = ()> = std::result::Result<T, Error>;

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Done<u32> {
        Ok(index.checked_sub(self.imported).map_or(index, |own| self.new[own as usize]))
    }

    fn parse_function_section(
        &mut self,
        section: &mut FunctionSection,
        reader: FunctionSectionReader,
    ) -> Done {
        let types = reader.into_iter().collect::<wasmparser::Result<Vec<_>>>()?;
        for index in &self.old {
            section.function(types[*index]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, section: &mut CodeSection, reader: CodeSectionReader) -> Done {
        let bodies = reader.into_iter().collect::<wasmparser::Result<Vec<_>>>()?;
        self.old
            .clone()
            .into_iter()
            .try_for_each(|index| self.parse_function_body(section, bodies[index].clone()))
    }
}
