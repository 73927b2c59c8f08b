//! PZX 1.0.

use std::sync::Arc;

use super::{TapeFile, one_line};
use crate::formats::bytes::{Bytes, Result};
use crate::machine::tape::{
    Alphabet, Block, Edge, PackedPulses, Pulse, PulseTiming, Segment, Symbols,
};

pub const MAGIC: &[u8] = b"PZXT";
/// The top bit of a length or a count is a level.
const LEVEL: u32 = 1 << 31;

pub fn read(file: &mut TapeFile, bytes: &mut Bytes) -> Result<()> {
    file.read_blocks(bytes, |bytes, _| block(bytes.array()?, bytes.counted(4)?));
    // A pilot and its data are apart here, and must be one block to be loaded at once.
    for index in 1..file.tape.blocks.len() {
        if let [pilot, data] = &mut file.tape.blocks[index - 1..=index]
            && data.bytes.is_some()
            && is_standard(&pilot.signal, &data.signal)
        {
            data.signal.splice(..0, pilot.signal.drain(..));
            data.is_standard = true;
            pilot.is_preamble = true;
        }
    }
    Ok(())
}

fn block(tag: [u8; 4], mut bytes: Bytes) -> Result<Block> {
    Ok(match &tag {
        b"PZXT" => match bytes.array()? {
            [..=1, _] => Block {
                is_preamble: bytes.is_empty(),
                ..Block::new(format!("header: {}", label(bytes.rest())), Vec::new())
            },
            [major, minor] => {
                return Err(format!("it is PZX {major}.{minor}, and typein reads version 1").into());
            }
        },
        b"PULS" => Block::new("pulses", vec![pulses(bytes.rest())?]),
        b"DATA" => data(bytes)?,
        b"PAUS" => {
            let length = bytes.u32()?;
            let pulse = Pulse::once(
                if length & LEVEL == 0 { Edge::Low } else { Edge::High },
                length & !LEVEL,
            );
            Block::new(
                format!("pause, {} ms", pulse.length / 3500),
                vec![Segment::Pause(vec![pulse])],
            )
        }
        b"STOP" => Block::new("stop the tape", vec![Segment::Stop { only_48k: bytes.u16()? == 1 }]),
        b"BRWS" => Block::new(format!("text: {}", label(bytes.rest())), Vec::new()),
        _ => Block::new(format!("unknown block {}, skipped", label(&tag)), Vec::new()),
    })
}

/// PZX's text is UTF-8.
fn label(bytes: &[u8]) -> String {
    const MOST_SHOWN: usize = 1000;
    one_line(&String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_SHOWN)]))
}

fn pulses(packed: &[u8]) -> Result<Segment> {
    /// A list this short is unpacked, since it may be a standard block's pilot and sync.
    const MOST_UNPACKED: usize = 128;
    let pulses = PackedPulses::new(packed).ok_or("its last pulse is cut short")?;
    Ok(if packed.len() <= MOST_UNPACKED {
        Segment::Pulses((0..).map_while(|index| pulses.get(index)).collect())
    } else {
        Segment::Packed(pulses)
    })
}

fn data(mut bytes: Bytes) -> Result<Block> {
    let count = bytes.u32()?;
    let tail = bytes.u16()?;
    let [zero, one] = bytes.array()?;
    let alphabet = Alphabet::Bits([bytes.word_list(zero.into())?, bytes.word_list(one.into())?]);
    let high = count & LEVEL != 0;
    let count = count & !LEVEL;
    let data = Arc::<[u8]>::from(bytes.take(count.div_ceil(8) as usize)?);
    let signal = vec![
        Segment::Pulses(vec![Pulse::leading_to(high)]),
        Segment::Coded {
            alphabet,
            symbols: Symbols::Packed { bytes: data.clone(), width: 1, count },
        },
        Segment::Pulses(vec![Pulse::flips(tail, 1)]),
    ];
    Ok(Block { bytes: Some(data), ..Block::new("data", signal) })
}

fn is_standard(pilot: &[Segment], data: &[Segment]) -> bool {
    let ([Segment::Pulses(pulses)], [_, Segment::Coded { alphabet, symbols }, _]) = (pilot, data)
    else {
        return false;
    };
    let ([.., tone, first, second], Alphabet::Bits([zero, one])) = (&pulses[..], alphabet) else {
        return false;
    };
    let length = |pulse: &Pulse| u16::try_from(pulse.length).unwrap_or(0);
    let bit = |lengths: &[u16]| match *lengths {
        [first, second] if first == second => first,
        _ => 0,
    };
    let sync = Some([length(first), length(second)]);
    let timing = PulseTiming {
        pilot: length(tone),
        pilot_count: tone.count,
        sync,
        bits: [bit(zero), bit(one)],
    };
    timing.suits_rom() && matches!(symbols, Symbols::Packed { count, .. } if count % 8 == 0)
}
