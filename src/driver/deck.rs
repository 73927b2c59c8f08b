//! Looking through the tape in the deck, and winding it.

use super::Driver;
use crate::basic::LINE_LIMIT;
use crate::basic::{charset, keyword};
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::tape::{Header, HeaderKind};
use crate::machine::tape::Block;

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

impl Driver {
    /// In the order in which they play, with those that SAVE has added.
    pub fn tape_blocks(&self) -> impl Iterator<Item = &Block> {
        self.machine.devices.deck.blocks()
    }

    /// The block that the tape is at, counted from 0.
    pub fn tape_position(&self) -> usize {
        self.machine.devices.deck.position.step as usize
    }

    /// In blocks.
    pub fn tape_length(&self) -> usize {
        self.machine.devices.deck.progress().1
    }

    pub fn wind_tape_to(&mut self, block: usize) {
        self.machine.devices.deck.wind_to(block as u32);
    }

    /// Takes the tape from another machine's deck, with what has been saved on it, and rewinds it.
    pub fn take_tape_of(&mut self, other: &Self) {
        self.machine.devices.deck = other.machine.devices.deck.clone();
        self.machine.devices.deck.last_heard = None;
        self.rewind_tape();
    }

    /// Of several, the one that was saved last.
    pub fn repeated_save(&self) -> Option<RepeatedSave> {
        let blocks: Vec<_> = self.tape_blocks().map(|block| block.bytes.as_deref()).collect();
        let saves = blocks.array_windows().enumerate().filter_map(|(index, &[header, data])| {
            let (bytes, data) = (header?, data?);
            let HeaderKind::Program { autostart, .. } = Header::of(bytes)?.kind else {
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
