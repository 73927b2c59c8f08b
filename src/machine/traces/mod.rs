//! The 48K ROM, compiled.
//!
//! The ROM is known at build time, and BASIC never leaves it. The build script cuts its busy parts
//! into traces, each with its own branches and loops. A trace becomes a function that runs the
//! ordinary instructions with their addresses and bytes as constants. The compiler then drops the
//! fetching and dispatching, and the flags that nothing reads.
//!
//! The BASIC ROMs of later models differ from the 48K's in a few places, so each uses the same
//! compiled traces, less those that pass through a byte that it has changed.

mod compiled;
mod known_code;

use super::bus::SystemBus;
use super::hooks::Hook;
use super::paging::PAGE_SIZE;
use super::rom::{BASIC_ROM, Rom};
use crate::z80::Cpu;
use compiled::{COMPILED, hook_at, is_correctable};

/// It does nothing, and returns false, if it might not end before the deadline.
type Trace = fn(&mut Cpu, &mut SystemBus) -> bool;

/// The traces that one ROM can use.
pub struct Traces {
    by_start: [Option<Trace>; PAGE_SIZE],
    /// The ROM's hooks, and one more at the start of each trace.
    pub stops: [Option<Hook>; PAGE_SIZE],
}

impl Traces {
    pub fn of(rom: &Rom) -> Self {
        let image = rom.basic_page();
        let hooks = rom.basic_hooks();
        let is_unchanged = |&(address, length): &(u16, u8)| {
            let bytes = usize::from(address)..usize::from(address) + usize::from(length);
            hooks[bytes.start].is_none_or(|hook| Some(hook) == hook_at(address))
                && image[bytes.clone()] == BASIC_ROM[bytes]
        };
        let mut by_start = [None; PAGE_SIZE];
        // Port reads in a trace are never reported, and those of an unknown ROM must be.
        for &(trace, steps) in COMPILED {
            if rom.is_recognised() && steps.iter().all(is_unchanged) && !is_correctable(steps[0].0)
            {
                by_start[usize::from(steps[0].0)] = Some(trace);
            }
        }
        let stops = std::array::from_fn(|at| by_start[at].map(|_| Hook::Trace).or(hooks[at]));
        Self { by_start, stops }
    }

    /// Runs the trace that begins at PC. It returns false if there is none, or no time for it.
    #[inline(always)]
    pub fn run(&self, cpu: &mut Cpu, bus: &mut SystemBus) -> bool {
        matches!(self.by_start.get(usize::from(cpu.pc)), Some(Some(trace)) if trace(cpu, bus))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::contention::LONGEST_INSTRUCTION;
    use crate::machine::tests::scrambled;
    use crate::machine::{Hooks, Machine, Model};

    #[test]
    fn a_rom_keeps_just_the_traces_that_it_has_not_changed() {
        let count = |machine: &Machine| machine.tables.traces.by_start.iter().flatten().count();
        let stock = Machine::new(Model::Spectrum48);
        let later = Machine::new(Model::Spectrum128);
        assert!((count(&stock) * 9 / 10..count(&stock)).contains(&count(&later)));

        // GET-CHAR begins with LD HL,(CH_ADD).
        let mut patched = stock.clone();
        let mut image = BASIC_ROM.to_vec();
        image[0x0019] ^= 1;
        patched.set_rom(&image).unwrap();
        assert!(
            stock.tables.traces.by_start[0x0018].is_some()
                && patched.tables.traces.by_start[0x0018].is_none()
        );
    }

    #[test]
    fn every_trace_does_what_its_instructions_do_one_by_one() {
        let models = [Model::Spectrum48, Model::Spectrum48, Model::Spectrum16, Model::Tc2048];
        for (seed, model) in (0..).zip(models.repeat(2)) {
            let mut machine = scrambled(model, seed);
            machine.cpu.i = 0x3F;
            machine.clock %= 50_000;
            let traces = machine.tables.traces.clone();
            for start in (0..PAGE_SIZE).filter(|&start| traces.by_start[start].is_some()) {
                let mut fast = machine.clone();
                fast.cpu.pc = start as u16;
                let mut plain = fast.clone();
                fast.with_bus(Hooks::NONE, |cpu, bus| {
                    bus.deadline = bus.clock + 8000;
                    assert!(traces.run(cpu, bus));
                });
                // A deadline of 0 leaves no time for any shortcut.
                while plain.clock < fast.clock {
                    plain.run_batch(0, Hooks::NONE);
                }
                assert_eq!((fast.cpu, fast.clock), (plain.cpu, plain.clock), "at {start:04X}");
                assert!(fast == plain, "at {start:04X}");
            }
        }
    }

    #[test]
    fn the_longest_trace_fits_between_the_end_of_contention_and_the_end_of_the_frame() {
        let steps = COMPILED.iter().map(|(_, steps)| steps.len() as u32).max().unwrap();
        for model in Model::ALL {
            let waits = Machine::new(model).tables.waits;
            let frame = model.timing().frame;
            // The instruction in which contention ends may be the longest too.
            let margin = (steps + 2) * LONGEST_INSTRUCTION;
            assert!((frame - margin..frame).all(|clock| waits.at(clock) == 0), "{model}");
        }
    }
}
