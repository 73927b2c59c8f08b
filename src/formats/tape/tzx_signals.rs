//! The TZX blocks that hold a signal.

use crate::formats::bytes::{Bytes, Result, inflate};
use crate::machine::tape::{Block, Edge, Pulse, PulseTiming, Segment, Symbols};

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
            let pulses =
                (0..count).map(|_| Ok(Pulse::flips(bytes.u16()?, 1))).collect::<Result<_>>()?;
            Ok(Block::new(format!("{count} pulses"), vec![Segment::Pulses(pulses)]))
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
    let (last_bits, pause) = (bytes.u8()?, bytes.u16()?);
    Ok(Block::with_data(description, &timing, bytes.counted(3)?.rest(), last_bits, pause))
}

/// After a recording, the next pulse goes on at its last level, unless a pause comes first.
fn recording(description: &str, samples: Segment, pause: u16) -> Block {
    let after =
        Segment::pause(pause).unwrap_or_else(|| Segment::Pulses(vec![Pulse::once(Edge::Flip, 0)]));
    Block::new(description, vec![samples, after])
}

fn direct_recording(bytes: &mut Bytes) -> Result<Block> {
    let ([length, pause], last_bits) = (bytes.words()?, bytes.u8()?);
    let alphabet =
        [Edge::Low, Edge::High].map(|level| vec![Pulse::once(level, length.into())]).into();
    let symbols = Symbols::bits(bytes.counted(3)?.rest().into(), last_bits);
    Ok(recording("direct recording", Segment::Coded { alphabet, symbols }, pause))
}

fn csw(mut bytes: Bytes, inflation_left: &mut usize) -> Result<Block> {
    let (pause, [low, middle, high, compression]) = (bytes.u16()?, bytes.array()?);
    let (rate, _pulse_count) = (u32::from_le_bytes([low, middle, high, 0]), bytes.u32()?);
    let lengths = match compression {
        _ if rate == 0 => return Err("its sample rate is 0".into()),
        1 => bytes.rest().to_vec(),
        2 => inflate(bytes.rest(), *inflation_left)?,
        _ => return Err(format!("CSW compression {compression} is unknown")),
    };
    *inflation_left = inflation_left.saturating_sub(lengths.len());
    Ok(recording("CSW recording", Segment::Csw { lengths, rate }, pause))
}

fn generalized(mut bytes: Bytes) -> Result<Block> {
    let pause = bytes.u16()?;
    let (pilot_count, pilot_shape) = (bytes.u32()?, bytes.array()?);
    let (count, data_shape) = (bytes.u32()?, bytes.array()?);
    let mut block = Block::new("generalized data", Vec::new());
    if pilot_count > 0 {
        let alphabet = alphabet(&mut bytes, pilot_shape)?;
        let runs = bytes.take((pilot_count as usize).saturating_mul(3))?.as_chunks().0;
        let runs =
            runs.iter().map(|&[symbol, low, high]| (symbol, u16::from_le_bytes([low, high])));
        block.signal.push(Segment::Coded { alphabet, symbols: Symbols::Runs(runs.collect()) });
    }
    if count > 0 {
        let alphabet = alphabet(&mut bytes, data_shape)?;
        let width = alphabet.len().next_power_of_two().ilog2() as u8;
        let data = bytes.take((u64::from(count) * u64::from(width)).div_ceil(8) as usize)?;
        block.bytes = (width == 1).then(|| data.into());
        block.signal.push(Segment::Coded {
            alphabet,
            symbols: Symbols::Packed { bytes: data.into(), width, count },
        });
    }
    block.signal.extend(Segment::pause(pause));
    Ok(block)
}

/// The shape is the most pulses in a symbol, and the number of symbols, 0 meaning 256.
fn alphabet(bytes: &mut Bytes, [most_pulses, size]: [u8; 2]) -> Result<Vec<Vec<Pulse>>> {
    let symbol = |_| {
        let first_edge =
            [Edge::Flip, Edge::Keep, Edge::Low, Edge::High][usize::from(bytes.u8()? & 3)];
        let lengths = bytes
            .take(2 * usize::from(most_pulses))?
            .as_chunks()
            .0
            .iter()
            .map(|&it| u16::from_le_bytes(it));
        let edges = [first_edge].into_iter().chain(std::iter::repeat(Edge::Flip));
        Ok(lengths
            .take_while(|&length| length > 0)
            .zip(edges)
            .map(|(length, edge)| Pulse::once(edge, length.into()))
            .collect())
    };
    (0..=size.wrapping_sub(1)).map(symbol).collect()
}
