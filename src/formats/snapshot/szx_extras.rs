//! What SZX has no field for. It goes in the creator block's own data, which other programs pass
//! over in silence. `docs/formats.md` gives the layout; later versions may only add to its end.

use super::{Snapshot, szx_disk};
use crate::formats::MOST_BYTES;
use crate::formats::bytes::{Bytes, Result, deflate, inflate, words};
use crate::machine::tape::{Deck, DeckPosition, MOST_SAVED_BLOCKS, Rewinder};
use crate::machine::{Machine, RomFix};
use crate::z80::Previous;

const CREATOR: &[u8] = b"typein\0";
/// The creator's name, and two words of version.
const HEADER_SIZE: usize = 36;
const VERSION: [u16; 2] = [1, 2];
/// In place of a number that there is none of.
const NONE: u32 = u32::MAX;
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

pub fn write(machine: &Machine, progress: &[u8]) -> Vec<u8> {
    let devices = &machine.devices;
    let position = machine.devices.deck.position;
    let mouse = devices.add_ons.mouse.unwrap_or_default();
    let previous = PREVIOUS.iter().position(|&it| it == machine.cpu.previous).unwrap_or(0);
    let until_edge = position.next_edge.map_or(0, |edge| edge.saturating_sub(machine.now()));

    let mut block = CREATOR.to_vec();
    block.resize(HEADER_SIZE - 4, 0);
    block.extend(words(&VERSION));
    let is_corrected = machine.memory.rom_fix() == RomFix::Screen;
    block.extend([is_corrected.into(), previous as u8, mouse.x, mouse.y]);
    block.extend(devices.frames.to_le_bytes());
    block.extend(longs(&[position.step, position.segment, position.item, until_edge as u32]));
    block.extend(words(&[position.repeat, position.pulse]));
    block.extend([u8::from(position.high), position.next_edge.is_some().into()]);

    block.extend(write_deck(&devices.deck, machine.now()));
    for part in [progress, &szx_disk::write(machine)] {
        block.extend(longs(&[part.len() as u32]).iter().chain(part));
    }
    block
}

fn write_deck(deck: &Deck, now: u64) -> Vec<u8> {
    let Rewinder { has_rewound, may_rewind, kind_wanted, first_loads } = deck.rewinder;
    let states = [deck.position.level_is_set, deck.by_hand, has_rewound, may_rewind];
    let since_heard = deck.last_heard.and_then(|time| u32::try_from(now.saturating_sub(time)).ok());
    let saved: Vec<u8> =
        deck.recorded().flat_map(|bytes| [&longs(&[bytes.len() as u32]), bytes].concat()).collect();
    let saved = deflate(&saved);
    [
        &states.map(u8::from)[..],
        &[kind_wanted],
        &longs(&first_loads.map(|step| step.unwrap_or(NONE))),
        &longs(&[since_heard.unwrap_or(NONE), saved.len() as u32]),
        &saved,
    ]
    .concat()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn read(block: &[u8], snapshot: &mut Snapshot) -> Result<()> {
    if !block.starts_with(CREATOR) {
        return Ok(());
    }
    let machine = &mut snapshot.machine;
    let mut bytes = Bytes::new(block);
    bytes.take(HEADER_SIZE)?;
    let [is_corrected, previous, x, y] = bytes.array()?;
    machine.memory.set_rom_fix(if is_corrected != 0 { RomFix::Screen } else { RomFix::None });
    machine.cpu.previous = PREVIOUS.get(usize::from(previous)).copied().unwrap_or_default();
    if let Some(mouse) = &mut machine.devices.add_ons.mouse {
        (mouse.x, mouse.y) = (x, y);
    }
    machine.devices.frames = u64::from_le_bytes(bytes.array()?) % MOST_FRAMES;

    let [step, segment, item, until_edge] = bytes.longs()?;
    let [repeat, pulse] = bytes.words()?;
    let [high, is_playing] = bytes.array()?.map(|state| state != 0);
    let now = machine.now();
    let next_edge = is_playing.then(|| now + u64::from(until_edge));
    let deck = &mut machine.devices.deck;
    let mut position =
        DeckPosition { step, segment, item, repeat, pulse, high, level_is_set: false, next_edge };

    // Version 1.0 ends here.
    if !bytes.is_empty() {
        position.level_is_set = read_deck(&mut bytes, deck, now)?;
        snapshot.progress = bytes.counted(4)?.rest().into();
    }
    if !deck.is_empty() {
        deck.position = position;
    }

    // Version 1.1 ends here.
    let disk = if bytes.is_empty() { &[] } else { bytes.counted(4)?.rest() };
    if !disk.is_empty() && szx_disk::read(disk, machine)? {
        let message = "the version of TR-DOS that it was saved with was not found, so it may not \
            run as it did";
        snapshot.left_out.push(message.into());
    }
    Ok(())
}

/// Returns [`DeckPosition::level_is_set`].
fn read_deck(bytes: &mut Bytes, deck: &mut Deck, now: u64) -> Result<bool> {
    let [level_is_set, by_hand, has_rewound, may_rewind] = bytes.array()?.map(|state| state != 0);
    let kind_wanted = bytes.u8()?;
    let [first_loads @ .., since_heard] = bytes.longs::<5>()?.map(|it| (it != NONE).then_some(it));

    // The blocks' lengths come on top of the limit for their bytes.
    let saved = inflate(bytes.counted(4)?.rest(), MOST_BYTES + (1 << 20))?;
    let mut saved = Bytes::new(&saved);
    for _ in 0..MOST_SAVED_BLOCKS {
        if !saved.is_empty() {
            deck.record(saved.counted(4)?.rest());
        }
    }
    // They went to the user's tape when they were saved.
    deck.take_saved();
    deck.rewinder = Rewinder { has_rewound, may_rewind, kind_wanted, first_loads };
    deck.by_hand = by_hand;
    deck.last_heard = since_heard.map(|since| now.saturating_sub(since.into()));
    Ok(level_is_set)
}
