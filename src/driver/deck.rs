//! The tape in the deck.

use super::Driver;
use crate::basic::LINE_LIMIT;
use crate::basic::{charset, keyword};
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::FileKind;
use crate::formats::tape::Header;

/// A program that is on the tape more than once under one name. LOAD finds the oldest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RepeatedSave {
    pub name: String,
    pub count: usize,
    /// The block of the newest one's header, counted from 0.
    pub newest: usize,
}

impl RepeatedSave {
    pub fn notice(&self) -> Diagnostic {
        let Self { name, count, .. } = self;
        let message =
            format!("the tape holds {count} saves of \"{name}\", and LOAD finds the oldest");
        Diagnostic::note(Code::RepeatedSave, message)
    }
}

/// What the tape deck is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TapeState {
    NoTape,
    Stopped,
    AtEnd,
    /// The block is counted from 1, and the percentage is of its data.
    Playing {
        block: usize,
        blocks: usize,
        percent: u64,
    },
}

impl Driver {
    /// Whether the ROM's loader is listening to a tape that has run out.
    pub fn is_out_of_tape(&self) -> bool {
        self.machine.devices.deck.has_run_out(self.machine.now())
            && self.port_reads.is_in_rom_loader(&self.machine)
    }

    pub fn tape_state(&self) -> TapeState {
        let deck = &self.machine.devices.deck;
        let (block, blocks, percent) = deck.progress();
        match () {
            () if deck.is_empty() => TapeState::NoTape,
            () if deck.is_playing() => {
                TapeState::Playing { block: blocks.min(block as usize), blocks, percent }
            }
            () if deck.is_at_end() => TapeState::AtEnd,
            () => TapeState::Stopped,
        }
    }

    /// Whether a tape or a disk is loading, and the user has not asked to sit through that.
    pub fn is_loading_slowly(&self) -> bool {
        let deck = &self.machine.devices.deck;
        deck.fast_load && (deck.is_loading(self.machine.now()) || self.is_waiting_for_disk())
    }

    /// Takes the tape from another machine's deck, with what has been saved on it, and rewinds it.
    pub fn take_tape_of(&mut self, other: &Self) {
        self.machine.devices.deck = other.machine.devices.deck.clone();
        self.machine.devices.deck.last_heard = None;
        self.machine.devices.deck.rewind();
    }

    /// Of several, the one that was saved last.
    pub fn repeated_save(&self) -> Option<RepeatedSave> {
        let blocks: Vec<_> =
            self.machine.devices.deck.blocks().map(|block| block.bytes.as_deref()).collect();
        let saves = blocks.array_windows().enumerate().filter_map(|(index, &[header, data])| {
            let (bytes, data) = header.zip(data)?;
            let FileKind::Program { autostart, .. } = Header::of(bytes)?.kind else {
                return None;
            };
            // A game's loader often has the same name as the program that it loads.
            let is_loader =
                autostart < LINE_LIMIT && data.len() < 1000 && data.contains(&keyword::LOAD);
            (data.first() == Some(&0xFF) && !is_loader).then(|| (index, &bytes[2..12]))
        });
        let mut counts = std::collections::BTreeMap::new();
        let repeats = saves.filter_map(|(newest, name)| {
            let count = *counts.entry(name).and_modify(|count| *count += 1).or_insert(1);
            let name = charset::display(name.trim_ascii_end());
            (count > 1).then_some(RepeatedSave { name, count, newest })
        });
        repeats.last()
    }
}
