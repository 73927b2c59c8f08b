//! TZX 1.20: which block is which, and those that hold no signal.

use super::flow::{Flow, unroll};
use super::{TapeFile, fault, label, tap, tzx_hardware, tzx_signals};
use crate::formats::MOST_BYTES;
use crate::formats::bytes::{Bytes, Result};
use crate::machine::tape::{Block, Pulse, Segment};
use crate::machine::{AddedAy, RomFix};
use crate::setup::Setup;

pub const MAGIC: &[u8] = b"ZXTape!\x1A";
/// A block of custom information, which other programs pass over.
const SCREEN_FIX: &[u8] = b"\x35typein rom-fix  \x06\0\0\0screen";

pub(super) fn read(file: &mut TapeFile, bytes: &mut Bytes) -> Result<()> {
    let [.., major, minor] = bytes.array::<10>()?;
    if major > 1 {
        return Err(format!("it is TZX {major}.{minor:02}, and typein reads version 1").into());
    }
    let mut flows = Vec::new();
    let mut inflation_left = MOST_BYTES;
    file.read_blocks(bytes, |bytes, file| {
        let id = bytes.u8()?;
        let offset = bytes.offset - 1;
        let (block, flow) = match id {
            0x10..=0x15 | 0x18 | 0x19 => {
                (tzx_signals::block(id, bytes, &mut inflation_left)?, Flow::Next)
            }
            0x23..=0x27 => flow_block(id, bytes)?,
            _ => (other_block(id, offset, bytes, file)?, Flow::Next),
        };
        flows.push(flow);
        Ok(block)
    });
    let (order, failure) = unroll(&flows);
    file.tape.order = order;
    if let Some((index, cause)) = failure {
        file.damage.get_or_insert(fault(index, file.offsets[index], cause));
    }
    Ok(())
}

fn flow_block(id: u8, bytes: &mut Bytes) -> Result<(Block, Flow)> {
    let flow = match id {
        0x23 => Flow::Jump(bytes.u16()? as i16),
        0x24 => Flow::LoopStart(bytes.u16()?),
        0x25 => Flow::LoopEnd,
        0x26 => {
            Flow::Call((0..bytes.u16()?).map(|_| Ok(bytes.u16()? as i16)).collect::<Result<_>>()?)
        }
        _ => Flow::Return,
    };
    Ok((Block::new(flow.to_string(), Vec::new()), flow))
}

fn other_block(id: u8, offset: usize, bytes: &mut Bytes, file: &mut TapeFile) -> Result<Block> {
    let mut signal = Vec::new();
    let description = match id {
        0x20 => {
            let milliseconds = bytes.u16()?;
            signal.push(Segment::pause(milliseconds).unwrap_or(Segment::Stop { only_48k: false }));
            if milliseconds == 0 {
                "stop the tape".into()
            } else {
                format!("pause, {milliseconds} ms")
            }
        }
        0x21 => format!("group: {}", label(bytes.counted(1)?.rest())),
        0x22 => "end of group".into(),
        0x28 => bytes.counted(2).map(|_| "a choice of parts, of which the next is taken".into())?,
        0x2A => {
            bytes.counted(4)?;
            signal.push(Segment::Stop { only_48k: true });
            "stop the tape on a 48K".into()
        }
        0x2B => {
            signal.push(Segment::Pulses(vec![Pulse::leading_to(bytes.counted(4)?.u8()? != 0)]));
            "signal level".into()
        }
        0x30 => format!("text: {}", label(bytes.counted(1)?.rest())),
        0x31 => format!("message: {}", label(bytes.take(1).and_then(|_| bytes.counted(1))?.rest())),
        0x32 => archive_info(bytes.counted(2)?)?,
        tzx_hardware::ID => {
            let count = usize::from(bytes.u8()?);
            tzx_hardware::read(bytes.take(3 * count)?.as_chunks().0, file)
        }
        0x34 => bytes.take(8).map(|_| "emulation info".into())?,
        0x35 => {
            if bytes.starts_with(&SCREEN_FIX[1..]) {
                file.rom_fix = Some(RomFix::Screen);
                bytes.take(SCREEN_FIX.len() - 1)?;
                return Ok(Block {
                    is_preamble: true,
                    ..Block::new("the SCREEN$ correction", signal)
                });
            }
            let name = label(bytes.take(16)?);
            bytes.counted(4).map(|_| format!("custom info: {name}"))?
        }
        0x5A => bytes.take(9).map(|_| "the start of another tape".into())?,
        _ => {
            let name = match id {
                0x16 | 0x17 => "a Commodore 64 block".into(),
                0x40 => "a snapshot block".into(),
                0x4B => "a Kansas City block".into(),
                _ => "an unknown kind of block".to_owned(),
            };
            // Every later kind of block begins with its length.
            let skipped = if id == 0x40 {
                bytes.take(1).and_then(|_| bytes.counted(3))
            } else {
                bytes.counted(4)
            };
            skipped.map_err(|cause| format!("{name} (ID {id:02X}), and {cause}"))?;
            if file.warnings.len() < 8 {
                let cause = format!("skipped {name} (ID {id:02X}), which typein cannot play");
                file.warnings.push(fault(file.offsets.len(), offset, cause));
            }
            name
        }
    };
    Ok(Block { is_preamble: id == tzx_hardware::ID, ..Block::new(description, signal) })
}

fn archive_info(mut bytes: Bytes) -> Result<String> {
    const FIELDS: [&str; 9] =
        ["title", "publisher", "author", "year", "language", "type", "price", "loader", "origin"];
    let count = bytes.u8()?;
    let field = |_| {
        let name = FIELDS.get(usize::from(bytes.u8()?)).unwrap_or(&"comment");
        Ok(format!("{name}: {}", label(bytes.counted(1)?.rest())))
    };
    Ok((0..count).map(field).collect::<Result<Vec<_>>>()?.join("; "))
}

/// Standard blocks, each with the usual second of silence, after the hardware that they are for.
pub fn write<'a>(
    blocks: impl IntoIterator<Item = &'a [u8]>,
    setup: &Setup,
    added_ay: Option<AddedAy>,
) -> Vec<u8> {
    let standard = |block| [&[0x10], &1000_u16.to_le_bytes()[..], &tap::write([block])].concat();
    let start = [MAGIC, &[1, 20], &tzx_hardware::write(setup, added_ay, &[])].concat();
    start.into_iter().chain(blocks.into_iter().flat_map(standard)).chain(fix_block(setup)).collect()
}

/// It goes last, so that the other blocks keep their numbers.
fn fix_block(setup: &Setup) -> Vec<u8> {
    if setup.rom_fix == Some(RomFix::Screen) { SCREEN_FIX.into() } else { Vec::new() }
}

/// The whole of a TZX, with what `setup` asks for in place of its own hardware of those kinds. Jumps count blocks, so
/// a new one can go only at the start.
pub fn copy(file: &TapeFile, setup: &Setup) -> Vec<u8> {
    let old = &file.tape.file;
    // Of several hardware blocks, the last counts.
    let last = file.offsets.iter().rposition(|&offset| old[offset] == tzx_hardware::ID);
    let span = last.map_or(file.offsets[0]..file.offsets[0], |index| file.span(index));
    let entries = old[span.clone()].get(2..).unwrap_or_default().as_chunks().0;
    let mut hardware = tzx_hardware::write(setup, None, entries);
    // Jumps count blocks, so one that has nothing left to say must still be there.
    if hardware.is_empty() && last.is_some() {
        hardware = vec![tzx_hardware::ID, 0];
    }
    let rest = &old[span.end..];
    let rest =
        if setup.rom_fix.is_some() { rest.strip_suffix(SCREEN_FIX).unwrap_or(rest) } else { rest };
    [&old[..span.start], &hardware, rest, &fix_block(setup)].concat()
}
