//! POKEs that wait for a program to load.

use super::Driver;
use crate::machine::PAGE_SIZE;
use crate::setup::Poke;

#[derive(Clone, Default)]
pub struct PendingPokes {
    pokes: Vec<Poke>,
    /// They have been made once, while there was still more on the tape.
    were_made_early: bool,
}

impl Driver {
    /// Returns the POKE that would undo it.
    pub fn apply_poke(&mut self, poke: Poke) -> Poke {
        let undo = self.undoing(poke);
        self.make_poke(poke);
        self.wake();
        undo
    }

    /// The POKE that would put back what is now at its place.
    pub fn undoing(&self, poke: Poke) -> Poke {
        let value = match self.bank_of(poke) {
            Some(bank) => self.machine.memory.bank(bank)[usize::from(poke.address) % PAGE_SIZE],
            None => self.peek(poke.address),
        };
        Poke { value, ..poke }
    }

    pub(super) fn make_poke(&mut self, poke: Poke) {
        let offset = usize::from(poke.address) % PAGE_SIZE;
        match self.bank_of(poke) {
            Some(bank) => self.machine.memory.bank_mut(bank)[offset] = poke.value,
            None => self.machine.basic_poke(poke.address, &[poke.value]),
        }
    }

    fn bank_of(&self, poke: Poke) -> Option<u8> {
        let model = self.model();
        poke.bank.filter(|it| model.has_banks() && model.banks().contains(it))
    }

    /// A program that comes from a tape gets them when the tape has been played. If it settles down
    /// to wait for a key before that, as a game with levels does, it gets them then as well.
    pub fn poke_when_loaded(&mut self, pokes: &[Poke]) {
        self.pending_pokes = PendingPokes { pokes: pokes.into(), were_made_early: false };
        if self.origin.listing.is_some() || self.origin.is_snapshot {
            self.make_pending_pokes();
            self.pending_pokes.were_made_early = true;
        }
        self.poke_if_loaded();
    }

    #[inline]
    pub(super) fn poke_if_loaded(&mut self) {
        if self.pending_pokes.pokes.is_empty() {
            return;
        }
        let deck = &self.machine.devices.deck;
        let is_waiting = self.waiting().is_some() || self.activity.has_just_polled();
        if deck.has_played_everything() {
            self.make_pending_pokes();
            self.pending_pokes.pokes.clear();
        } else if is_waiting
            && !deck.is_loading(self.machine.now())
            && !self.pending_pokes.were_made_early
        {
            self.make_pending_pokes();
            self.pending_pokes.were_made_early = true;
        }
    }

    fn make_pending_pokes(&mut self) {
        for poke in self.pending_pokes.pokes.clone() {
            self.apply_poke(poke);
        }
    }
}
