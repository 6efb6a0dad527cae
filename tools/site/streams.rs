//! Deals a WebAssembly module out to streams of like bytes, which pack a tenth smaller, and back.
//!
//! The packer and the unpacker both use this file, each for one direction.
#![allow(dead_code)]

/// What a module's bytes are dealt to. `Prose` is the last, and is packed by another method.
#[derive(Clone, Copy)]
enum Stream {
    Other,
    Opcodes,
    Locals,
    Numbers,
    Addresses,
    Prose,
}
use Stream::{Addresses, Locals, Numbers, Opcodes, Other, Prose};

pub const STREAMS: usize = Prose as usize + 1;
/// PPMd's order and memory, for the prose.
pub const PPMD: (u32, u32) = (12, 32 << 20);

const CODE_SECTION: u8 = 10;
const I32_CONST: u8 = 0x41;
/// No opcode. It stands for an `i32.const` of four bytes or more, which is mostly an address.
const ADDRESS: u8 = 0xff;
/// A run of text this long is one of the embedded JSON documents.
const MIN_PROSE_BYTES: usize = 4_000;

/// Moves bytes between a module and the streams, one way or the other.
trait Tape {
    fn byte(&mut self, stream: Stream) -> Option<u8>;
    fn opcode(&mut self) -> Option<u8>;

    fn bytes(&mut self, stream: Stream, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.byte(stream).map(drop))
    }

    fn number(&mut self, stream: Stream) -> Option<usize> {
        leb(|| self.byte(stream))
    }

    fn numbers(&mut self, stream: Stream, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.number(stream).map(drop))
    }

    /// One function, without its length: its locals, and its instructions to the last `end`.
    fn function(&mut self) -> Option<()> {
        let groups = self.number(Opcodes)?;
        self.numbers(Opcodes, 2 * groups)?;
        let mut depth = 1;
        while depth > 0 {
            match self.opcode()? {
                0x02..=0x04 => depth += self.number(Opcodes).map(|_| 1)?,
                0x0b => depth -= 1,
                0x0c | 0x0d | 0x10 | 0x12 | 0x23..=0x26 | 0x3f | 0x40 | 0xd0 | 0xd2 => {
                    self.numbers(Opcodes, 1)?
                }
                0x0e => {
                    let targets = self.number(Opcodes)?;
                    self.numbers(Opcodes, targets + 1)?;
                }
                0x11 | 0x13 | 0x1c => self.numbers(Opcodes, 2)?,
                0x20..=0x22 => self.numbers(Locals, 1)?,
                0x28..=0x3e => self.numbers(Opcodes, 1).and(self.numbers(Numbers, 1))?,
                I32_CONST => self.numbers(Numbers, 1)?,
                0x42 | ADDRESS => self.numbers(Addresses, 1)?,
                0x43 => self.bytes(Addresses, 4)?,
                0x44 => self.bytes(Addresses, 8)?,
                0xfc => match self.number(Opcodes)? {
                    8 | 10 | 12 | 14 => self.numbers(Opcodes, 2)?,
                    9.. => self.numbers(Opcodes, 1)?,
                    _ => {}
                },
                _ => {}
            }
        }
        Some(())
    }
}

/// A LEB128 number. Only small ones are ever used as numbers.
fn leb(mut next: impl FnMut() -> Option<u8>) -> Option<usize> {
    let (mut value, mut shift) = (0, 0);
    loop {
        let byte = next()?;
        value |= usize::from(byte & 0x7f).wrapping_shl(shift);
        shift += 7;
        if byte < 0x80 {
            return Some(value);
        }
    }
}

fn push_leb(bytes: &mut Vec<u8>, mut value: usize) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

/// `bytes`, after their length.
pub fn push_sized(all: &mut Vec<u8>, bytes: &[u8]) {
    push_leb(all, bytes.len());
    all.extend(bytes);
}

pub fn take_sized<'a>(all: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = leb(|| all.split_off_first().copied())?;
    all.split_off(..length)
}

struct Splitter<'a> {
    rest: &'a [u8],
    streams: [Vec<u8>; STREAMS],
}

impl Tape for Splitter<'_> {
    fn byte(&mut self, stream: Stream) -> Option<u8> {
        Some(*self.streams[stream as usize].push_mut(*self.rest.split_off_first()?))
    }

    fn opcode(&mut self) -> Option<u8> {
        let is_address = matches!(self.rest, [I32_CONST, (0x80..), (0x80..), (0x80..), ..]);
        let opcode = *self.rest.split_off_first()?;
        Some(*self.streams[Opcodes as usize].push_mut(if is_address { ADDRESS } else { opcode }))
    }
}

/// An instruction that is not known here derails it, so check that the streams join again.
pub fn split(module: &[u8]) -> Option<[Vec<u8>; STREAMS]> {
    let mut tape = Splitter { rest: module, streams: Default::default() };
    tape.bytes(Other, 8)?;
    while let Some(id) = tape.byte(Other) {
        let length = tape.number(Other)?;
        if id == CODE_SECTION {
            for _ in 0..tape.number(Other)? {
                leb(|| tape.rest.split_off_first().copied())?;
                tape.function()?;
            }
            continue;
        }
        // Other bytes and prose take turns, each after its length.
        let (section, mut start, mut end) = (tape.rest.split_off(..length)?, 0, 0);
        let runs = section.chunk_by(|a, b| (*a < b' ') == (*b < b' ')).chain([&[][..]]);
        for run in runs {
            if run.is_empty() || (run.len() >= MIN_PROSE_BYTES && run[0] >= b' ') {
                push_sized(&mut tape.streams[Other as usize], &section[start..end]);
                push_sized(&mut tape.streams[Prose as usize], run);
                start = end + run.len();
            }
            end += run.len();
        }
    }
    Some(tape.streams)
}

struct Joiner<'a> {
    streams: [&'a [u8]; STREAMS],
    bytes: Vec<u8>,
}

impl Tape for Joiner<'_> {
    fn byte(&mut self, stream: Stream) -> Option<u8> {
        Some(*self.bytes.push_mut(*self.streams[stream as usize].split_off_first()?))
    }

    fn opcode(&mut self) -> Option<u8> {
        let opcode = *self.streams[Opcodes as usize].split_off_first()?;
        self.bytes.push(if opcode == ADDRESS { I32_CONST } else { opcode });
        Some(opcode)
    }
}

pub fn join(streams: [&[u8]; STREAMS]) -> Option<Vec<u8>> {
    let mut tape = Joiner { streams, bytes: Vec::new() };
    tape.bytes(Other, 8)?;
    while let Some(id) = tape.byte(Other) {
        tape.number(Other)?;
        if id == CODE_SECTION {
            for _ in 0..tape.number(Other)? {
                let start = tape.bytes.len();
                tape.function()?;
                let function = tape.bytes.split_off(start);
                push_sized(&mut tape.bytes, &function);
            }
            continue;
        }
        loop {
            tape.bytes.extend(take_sized(&mut tape.streams[Other as usize])?);
            match take_sized(&mut tape.streams[Prose as usize])? {
                [] => break,
                prose => tape.bytes.extend(prose),
            }
        }
    }
    Some(tape.bytes)
}
