//! Changing a machine under its player: another saved state, or more lines of BASIC.

use std::collections::BTreeMap;

use super::{Driver, Wait};
use crate::basic::charset::ENTER;
use crate::basic::{Listing, Program, console};
use crate::machine::{Machine, Model};

impl Driver {
    /// Goes on from a saved state of the same program.
    pub fn resume(&mut self, mut machine: Machine) {
        machine.devices.deck.fast_load = self.machine.devices.deck.fast_load;
        let (frames, is_attended) = (self.frames, self.typist.is_attended);
        *self = Self { frames, ..Self::new(machine, self.origin.clone(), None) };
        self.typist.is_attended = is_attended;
    }

    /// The 128K's editor keeps the listing in buffers of its own, which this would not reach.
    pub fn can_take_lines(&self) -> bool {
        self.waiting() == Some(Wait::Prompt) && self.model() == Model::Spectrum48
    }

    /// Adds a listing's lines to the program, as typing them would, and lists the result.
    pub fn take_lines(&mut self, listing: &Listing) -> Result<(), String> {
        let old = Program::in_memory(&self.machine).unwrap_or_default();
        let lines: BTreeMap<_, _> = old
            .lines()
            .chain(listing.program.lines())
            .map(|line| (line.number, line.text()))
            .collect();
        let mut merged = Program { variables: old.variables.clone(), ..Program::default() };
        lines.into_iter().for_each(|(number, text)| merged.push_line(number, text));
        console::check_room(&self.machine, &merged)?;
        console::install(&mut self.machine, &merged);
        console::offer_key(&mut self.machine, ENTER);
        if let Some(fix) = listing.directives.rom_fix {
            self.machine.memory.set_rom_fix(fix);
        }
        self.stir();
        Ok(())
    }
}
