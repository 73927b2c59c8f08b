//! What SZX has no field for. It goes in the creator block's own data, which other programs pass
//! over in silence. `docs/files.md` gives the layout; later versions may only add to its end.

use crate::formats::bytes::{Bytes, Result, words};
use crate::machine::tape::DeckPosition;
use crate::machine::{Machine, RomFix};
use crate::z80::Previous;

const CREATOR: &[u8] = b"typein\0";
/// The creator's name, and two words of version.
const HEADER_SIZE: usize = 36;
const VERSION: u16 = 1;
/// By their stored numbers.
const PREVIOUS: [Previous; 6] = [
    Previous::Plain,
    Previous::EnabledInterrupts,
    Previous::Prefix,
    Previous::PrefixAfterFlags,
    Previous::SetFlags,
    Previous::CopiedIff2,
];
/// Centuries of frames, and few enough that T-states since the start cannot overflow.
const MOST_FRAMES: u64 = 1 << 40;

pub fn write(machine: &Machine) -> Vec<u8> {
    let (devices, position) = (&machine.devices, machine.devices.deck.position);
    let mouse = devices.mouse.unwrap_or_default();
    let previous = PREVIOUS.iter().position(|&it| it == machine.cpu.previous).unwrap_or(0);
    let until_edge = position.next_edge.map_or(0, |edge| edge.saturating_sub(machine.now()));

    let mut block = CREATOR.to_vec();
    block.resize(HEADER_SIZE - 4, 0);
    block.extend(words(&[VERSION, 0]));
    block.extend([
        (machine.memory.rom_fix() == RomFix::Screen).into(),
        previous as u8,
        mouse.x,
        mouse.y,
    ]);
    block.extend(devices.frames.to_le_bytes());
    block.extend(
        [position.step, position.segment, position.item, until_edge as u32]
            .iter()
            .flat_map(|it| it.to_le_bytes()),
    );
    block.extend(words(&[position.repeat, position.pulse]));
    block.extend([u8::from(position.high), position.next_edge.is_some().into()]);
    block
}

pub fn read(block: &[u8], machine: &mut Machine) -> Result<()> {
    if !block.starts_with(CREATOR) {
        return Ok(());
    }
    let mut bytes = Bytes::new(block);
    bytes.take(HEADER_SIZE)?;
    let [is_corrected, previous, x, y] = bytes.array()?;
    machine.memory.set_rom_fix(if is_corrected != 0 { RomFix::Screen } else { RomFix::None });
    machine.cpu.previous = PREVIOUS.get(usize::from(previous)).copied().unwrap_or_default();
    if let Some(mouse) = &mut machine.devices.mouse {
        (mouse.x, mouse.y) = (x, y);
    }
    machine.devices.frames = u64::from_le_bytes(bytes.array()?) % MOST_FRAMES;

    let (step, segment, item, until_edge) =
        (bytes.u32()?, bytes.u32()?, bytes.u32()?, bytes.u32()?);
    let ([repeat, pulse], [high, is_playing]) = (bytes.words()?, bytes.array()?);
    let next_edge = (is_playing != 0).then(|| machine.now() + u64::from(until_edge));
    if !machine.devices.deck.tape().blocks.is_empty() {
        machine.devices.deck.position = DeckPosition {
            step,
            segment,
            item,
            repeat,
            pulse,
            high: high != 0,
            level_is_set: false,
            next_edge,
        };
    }
    Ok(())
}
