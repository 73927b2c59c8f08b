//! Running the start of a program on a copy of the machine, to see how it does there.

use super::{Breakpoints, Driver, Fault, GiveUp, Probes, Stopped};
use crate::basic::{keyword, sysvar};
use crate::machine::Model;
use crate::sorting::Sorting;

/// A trial ends when the tape has stood still for so many seconds.
const SECONDS_AFTER_LOADING: f64 = 5.0;
/// A tape with a loader of its own takes minutes, and waiting for all of it would delay the start.
const LONGEST_TRIAL: f64 = 30.0;
/// 128 BASIC pages in whatever bank a POKE has put in this system variable.
const BANK_M: u16 = 23388;

pub struct Trial {
    pub fault: Option<Fault>,
    /// It ran to a report that is no error.
    pub has_finished: bool,
    pub wanted_model: Option<Model>,
    /// It told 128 BASIC which bank it wanted.
    pub has_set_bank_m: bool,
    /// Each bank that it asked for in vain, with how many blocks of the tape had been played by then.
    pagings: Vec<(u32, u8)>,
    blocks_played: u32,
}

impl Trial {
    pub fn of(mut copy: Driver) -> Self {
        copy.machine.devices.deck.fast_load = true;
        let probes = &mut Probes { breakpoints: Breakpoints::EveryStatement, ..Probes::default() };
        let [patience, most] = [SECONDS_AFTER_LOADING, LONGEST_TRIAL].map(|it| copy.frames_in(it));
        let mut pagings = Vec::new();
        let mut blocks_played = 0;
        let mut last_moved = 0;
        let mut before_poke = None;
        let mut has_set_bank_m = false;
        while copy.frames < most.min(last_moved + patience)
            && copy.fault().is_none()
            && !copy.is_idle(GiveUp::WhenWaiting)
        {
            let stopped = copy.run(probes);
            let machine = &copy.machine;
            let step = machine.devices.deck.position.step;
            if stopped == Stopped::FrameEnd {
                let writes = machine.devices.log.stray_writes.iter();
                pagings.extend(writes.filter_map(|write| Some((write.tape_step, write.bank()?))));
            } else {
                let bank_m = machine.peek(BANK_M);
                if before_poke.is_some_and(|before| before != bank_m) && bank_m & 0xF0 == 0x10 {
                    pagings.push((step, bank_m & 7));
                    has_set_bank_m = true;
                }
                let command = machine.peek(machine.peek_word(sysvar::CH_ADD));
                before_poke = (command == keyword::POKE).then_some(bank_m);
            }
            if std::mem::replace(&mut blocks_played, step) != step || copy.is_loading_slowly() {
                last_moved = copy.frames;
            }
        }
        pagings.order_by_key(|&(step, _)| step);
        let fault = copy.fault();
        let has_finished = fault.is_none() && copy.report().is_some();
        Self {
            fault,
            has_finished,
            has_set_bank_m,
            wanted_model: copy.wanted_model,
            pagings,
            blocks_played,
        }
    }

    /// Whether it loaded a block that was meant for a bank that this machine lacks.
    pub fn needs_banks(&self) -> bool {
        let ends = self.pagings.iter().skip(1).map(|it| it.0).chain([self.blocks_played]);
        self.pagings.iter().zip(ends).any(|(&(start, bank), end)| start != end && bank != 0)
    }
}
