//! Memory as BASIC sees it.
//!
//! The 128K's editor pages a bank of its own in at C000 while it works, over the end of a long
//! program, the variables and the UDGs. Whatever reads or writes those goes through here.

use super::Machine;
use super::memory::{Slots, View};

impl Machine {
    pub fn basic_memory(&self) -> View<'_> {
        View { bytes: &self.memory.bytes, slots: self.basic_slots() }
    }

    /// Writes as BASIC's POKE would, but in no time. ROM is left alone.
    pub fn basic_poke(&mut self, start: u16, bytes: &[u8]) {
        self.poke_through(self.basic_slots(), start, bytes);
    }

    /// A bank that the program itself has paged in is BASIC's too.
    fn basic_slots(&self) -> Slots {
        let latches = self.memory.latches();
        if latches.top_bank() != 0 && self.editor_has_own_bank() {
            self.memory.slots_for(latches.with_top_bank(0))
        } else {
            self.memory.slots
        }
    }

    fn editor_has_own_bank(&self) -> bool {
        let Some(editor) = self.model().rom().editor else { return false };
        let (start, signature) = editor.signature;
        let is_switching = editor.bank_switches.iter().any(|(page, routine)| {
            self.memory.paged_rom() == Some(*page) && routine.contains(&self.cpu.pc)
        });
        (is_switching || editor.stack.contains(&self.cpu.sp))
            && (start..).zip(signature).all(|(address, &byte)| self.peek(address) == byte)
    }
}
