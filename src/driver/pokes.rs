//! POKEs that wait for a program to load, and to unpack itself.

use super::{Breakpoints, Driver, Probes, Stopped};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::machine::{Machine, PAGE_SIZE};
use crate::setup::Poke;

/// The slowest unpackers take about half of this, in seconds.
const LONGEST_UNPACKING: f64 = 20.0;

#[derive(Clone, Default)]
pub struct Pokes {
    list: Vec<Poke>,
    progress: PokeProgress,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum PokeProgress {
    #[default]
    Loading,
    /// They have been made once, while there was still more on the tape.
    MadeEarly,
    /// They are due at this T-state. Made sooner, they would spoil the packed program.
    Unpacking(u64),
    /// Each is watched, so that the user learns if the program undoes it.
    Made,
}

/// What is at a POKE's place.
pub fn peek(machine: &Machine, poke: Poke) -> u8 {
    match bank_of(machine, poke) {
        Some(bank) => machine.memory.bank(bank)[usize::from(poke.address) % PAGE_SIZE],
        None => machine.basic_memory().peek(poke.address),
    }
}

/// It fails where there is no RAM.
pub fn make(machine: &mut Machine, poke: Poke) -> Result<()> {
    let model = machine.model();
    let offset = usize::from(poke.address) % PAGE_SIZE;
    // A 48K's RAM is numbered as the banks that a 128K starts with.
    let usual_bank = [None, Some(5), Some(2), Some(0)][usize::from(poke.address) / PAGE_SIZE];
    // Some .pok files give bank 0 for no bank.
    let named_bank = poke.bank.filter(|&bank| bank != 0);
    match (bank_of(machine, poke), named_bank.or(usual_bank)) {
        (Some(bank), _) => machine.memory.bank_mut(bank)[offset] = poke.value,
        (None, Some(bank)) if Some(bank) == usual_bank && model.banks().contains(&bank) => {
            machine.basic_poke(poke.address, &[poke.value]);
        }
        _ if usual_bank.is_none() => return Err(Error::input("that is in the ROM")),
        _ => return Err(Error::input(format!("a {model} has no RAM there"))),
    }
    Ok(())
}

fn bank_of(machine: &Machine, poke: Poke) -> Option<u8> {
    let model = machine.model();
    poke.bank.filter(|it| model.has_banks() && model.banks().contains(it))
}

impl Driver {
    /// The POKE that would put back what is now at its place.
    pub fn undoing(&self, poke: Poke) -> Poke {
        Poke { value: peek(&self.machine, poke), ..poke }
    }

    /// A program that comes from a tape gets them when the tape has been played. If it settles down
    /// to wait for a key before that, as a game with levels does, it gets them then as well.
    /// One from a disk gets them when it first wants a key. Returns a warning of each that cannot be made.
    pub(super) fn poke_when_loaded(&mut self, pokes: &[Poke]) -> Vec<Diagnostic> {
        if pokes.is_empty() {
            return Vec::new();
        }
        let mut warnings = Vec::new();
        let mut copy = self.machine.clone();
        for &poke in pokes {
            match make(&mut copy, poke) {
                Ok(()) => self.pokes.list.push(poke),
                Err(cause) => {
                    let message = format!("POKE {poke} is not made: {cause}");
                    warnings.push(Diagnostic::warning(Code::Poke, message));
                }
            }
        }
        // Of two for one place, the last counts.
        self.pokes.list.retain(|&poke| peek(&copy, poke) == poke.value);
        if self.machine.devices.deck.has_played_everything() && !self.origin.is_disk {
            self.make_pokes(PokeProgress::Made);
        } else if self.origin.listing.is_some() || self.origin.is_snapshot {
            self.make_pokes(PokeProgress::MadeEarly);
        }
        warnings
    }

    #[inline]
    pub(super) fn see_to_pokes(&mut self) {
        if self.pokes.list.is_empty() {
            return;
        }
        let deck = &self.machine.devices.deck;
        match self.pokes.progress {
            PokeProgress::Made => self.check_pokes(),
            PokeProgress::Unpacking(due) if self.machine.now() < due => {}
            PokeProgress::Unpacking(_) => self.make_pokes(PokeProgress::Made),
            _ if self.origin.is_disk => {
                if self.is_listening() && !self.is_disk_busy() && self.frames > 0 {
                    self.make_pokes(PokeProgress::Made);
                }
            }
            _ if deck.has_played_everything() => match self.end_of_unpacking() {
                Some(due) => {
                    self.pokes.progress = PokeProgress::Unpacking(due);
                    let message = "the program writes over the places of the POKEs as it starts, \
                        so they wait until it has finished";
                    self.notices.push(Diagnostic::note(Code::Poke, message));
                }
                None => self.make_pokes(PokeProgress::Made),
            },
            PokeProgress::Loading
                if self.is_listening() && !deck.is_loading(self.machine.now()) =>
            {
                self.make_pokes(PokeProgress::MadeEarly);
            }
            PokeProgress::Loading | PokeProgress::MadeEarly => {}
        }
    }

    /// Runs a copy until it wants a key. If machine code changes a POKE's place on the way, this is
    /// the time when it next goes back to BASIC, or else the end of that run.
    fn end_of_unpacking(&self) -> Option<u64> {
        let places = |it: &Self| -> Vec<u8> {
            self.pokes.list.iter().map(|&poke| peek(&it.machine, poke)).collect()
        };
        let mut copy = Self { pokes: Pokes::default(), ..self.clone() };
        let probes = &mut Probes { breakpoints: Breakpoints::EveryStatement, ..Probes::default() };
        let last_frame = self.frames + self.frames_in(LONGEST_UNPACKING);
        let mut before = places(&copy);
        let mut is_unpacking = false;
        let mut back_in_basic = None;
        while copy.frames < last_frame {
            let stopped = copy.run(probes);
            let now = places(&copy);
            if now != before && copy.ending.last_usr.is_some() {
                is_unpacking = true;
                back_in_basic = None;
            }
            before = now;
            if stopped == Stopped::Breakpoint {
                back_in_basic.get_or_insert(copy.machine.now());
            } else if copy.is_listening() {
                break;
            }
        }
        is_unpacking.then(|| back_in_basic.unwrap_or(copy.machine.now()))
    }

    fn make_pokes(&mut self, progress: PokeProgress) {
        // Each has been tried on a copy.
        self.pokes.list.retain(|&poke| make(&mut self.machine, poke).is_ok());
        self.pokes.progress = progress;
        self.activity.wake();
    }

    fn check_pokes(&mut self) {
        let machine = &self.machine;
        for poke in self.pokes.list.extract_if(.., |poke| peek(machine, *poke) != poke.value) {
            let found = peek(machine, poke);
            let message = format!("POKE {poke} did not hold: the program has put {found} there");
            self.notices.push(Diagnostic::warning(Code::Poke, message));
        }
    }
}
