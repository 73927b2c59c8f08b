//! The TZX blocks that hold a signal.

use std::sync::Arc;

use crate::formats::bytes::{Bytes, Result, inflate};
use crate::machine::tape::{Alphabet, Block, Edge, Pulse, PulseTiming, Segment, Symbols};

pub fn block(id: u8, bytes: &mut Bytes, inflation_left: &mut usize) -> Result<Block> {
    match id {
        0x10 => {
            let pause = bytes.u16()?;
            Ok(Block::standard(bytes.counted(2)?.rest(), pause))
        }
        0x11 => {
            let [pilot, first, second, zero, one, pilot_count] = bytes.words()?;
            data(
                "turbo",
                PulseTiming { pilot, pilot_count, sync: Some([first, second]), bits: [zero, one] },
                bytes,
            )
        }
        0x12 => {
            let [length, count] = bytes.words()?;
            Ok(Block::new(
                format!("tone, {count} pulses"),
                vec![Segment::Pulses(vec![Pulse::flips(length, count)])],
            ))
        }
        0x13 => {
            let count = bytes.u8()?;
            let lengths = bytes.word_list(count.into())?;
            let pulses = if lengths.iter().all(|&length| length == 0) {
                Segment::Pulses(vec![Pulse::flips(0_u16, count.into())])
            } else {
                Segment::Lengths(lengths)
            };
            Ok(Block::new(format!("{count} pulses"), vec![pulses]))
        }
        0x14 => data(
            "pure data",
            PulseTiming { pilot: 0, pilot_count: 0, sync: None, bits: bytes.words()? },
            bytes,
        ),
        0x15 => direct_recording(bytes),
        0x18 => csw(bytes.counted(4)?, inflation_left),
        _ => generalized(bytes.counted(4)?),
    }
}

fn data(description: &str, timing: PulseTiming, bytes: &mut Bytes) -> Result<Block> {
    let last_bits = bytes.u8()?;
    let pause = bytes.u16()?;
    Ok(Block::with_data(description, &timing, bytes.counted(3)?.rest(), last_bits, pause))
}

/// After a recording, the next pulse goes on at its last level, unless a pause comes first.
fn recording(description: &str, samples: Segment, pause: u16) -> Block {
    let after = Segment::pause(pause)
        .unwrap_or_else(|| Segment::Pulses(vec![Pulse::once(Edge::NextSame, 0)]));
    Block::new(description, vec![samples, after])
}

fn direct_recording(bytes: &mut Bytes) -> Result<Block> {
    let [low, high] = bytes.array()?;
    let pause = bytes.u16()?;
    let last_bits = bytes.u8()?;
    // A sample is a symbol that forces the level low, or high.
    let alphabet = Alphabet::Table { rows: [2, low, high, 3, low, high].into(), most_pulses: 1 };
    let symbols = Symbols::bits(bytes.counted(3)?.rest().into(), last_bits);
    Ok(recording("direct recording", Segment::Coded { alphabet, symbols }, pause))
}

fn csw(mut bytes: Bytes, inflation_left: &mut usize) -> Result<Block> {
    let pause = bytes.u16()?;
    let [low, middle, high, compression] = bytes.array()?;
    let rate = u32::from_le_bytes([low, middle, high, 0]);
    let _pulse_count = bytes.u32()?;
    let lengths = match compression {
        _ if rate == 0 => return Err("its sample rate is 0".into()),
        1 => bytes.rest().to_vec(),
        2 => inflate(bytes.rest(), *inflation_left)?,
        _ => return Err(format!("CSW compression {compression} is unknown").into()),
    };
    *inflation_left = inflation_left.saturating_sub(lengths.len());
    Ok(recording("CSW recording", Segment::Csw { lengths, rate }, pause))
}

fn generalized(mut bytes: Bytes) -> Result<Block> {
    let pause = bytes.u16()?;
    let pilot_count = bytes.u32()?;
    let pilot_shape = bytes.array()?;
    let count = bytes.u32()?;
    let data_shape = bytes.array()?;
    let mut block = Block::new("generalized data", Vec::new());
    if pilot_count > 0 {
        let alphabet = alphabet(&mut bytes, pilot_shape)?;
        let runs = bytes.take((pilot_count as usize).saturating_mul(3))?.as_chunks().0;
        block.signal.push(Segment::Coded { alphabet, symbols: Symbols::Runs(runs.into()) });
    }
    if count > 0 {
        let alphabet = alphabet(&mut bytes, data_shape)?;
        let width = symbol_count(data_shape).next_power_of_two().ilog2() as u8;
        let data = bytes.take((u64::from(count) * u64::from(width)).div_ceil(8) as usize)?;
        let data = Arc::<[u8]>::from(data);
        block.bytes = (width == 1).then(|| data.clone());
        block.signal.push(Segment::Coded {
            alphabet,
            symbols: Symbols::Packed { bytes: data, width, count },
        });
    }
    block.signal.extend(Segment::pause(pause));
    Ok(block)
}

/// The shape is the most pulses in a symbol, and the number of symbols.
fn alphabet(bytes: &mut Bytes, shape @ [most_pulses, _]: [u8; 2]) -> Result<Alphabet> {
    let rows = bytes.take(symbol_count(shape) * (1 + 2 * usize::from(most_pulses)))?;
    Ok(Alphabet::Table { rows: rows.into(), most_pulses })
}

fn symbol_count([_, count]: [u8; 2]) -> usize {
    if count == 0 { 256 } else { count.into() }
}
