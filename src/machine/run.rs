//! Running a frame: interrupts, HALT, hooks, and the stretches of plain instructions between them.

use super::bus::{AddressMap, Flat, Paged, SystemBus};
use super::hooks::{Hook, Hooks};
use super::rom::RomKind;
use super::{Machine, Model, PAGE_SIZE, translated};
use crate::z80::{Bus, Executor, Instruction, Spy};

/// Why [`Machine::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The frame is complete. Its picture and sound can be had until the machine runs again.
    FrameEnd,
    /// The instruction at PC has this hook, and has not run yet.
    Hook(Hook),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Running,
    AtHook,
    FrameEnded,
}

impl Machine {
    /// Runs to the end of the frame, or to one of `hooks`.
    pub fn run(&mut self, hooks: Hooks) -> Stop {
        self.run_by(hooks, |machine, deadline, hooks| match machine.model() {
            Model::Spectrum48 => machine.run_flat(deadline, hooks),
            Model::Spectrum128 => machine.run_paged(deadline, hooks),
        })
    }

    /// As [`Self::run`], but plainly, one step at a time, showing each to `observe`.
    pub fn run_observed(&mut self, hooks: Hooks, observe: &mut dyn FnMut(&Instruction)) -> Stop {
        let mut accesses = Vec::new();
        self.run_by(hooks, |machine, _, _| {
            let before = machine.cpu;
            let mut bus =
                SystemBus::paged(&mut machine.memory, &mut machine.devices, machine.clock);
            accesses.clear();
            let spy = &mut Spy { bus: &mut bus, accesses: &mut accesses };
            let mut executor = Executor { cpu: &mut machine.cpu, bus: spy };
            if before.halted {
                executor.stay_halted()
            } else {
                executor.step()
            }
            machine.clock = bus.clock;
            observe(&Instruction { before: &before, after: &machine.cpu, accesses: &accesses });
        })
    }

    /// Takes the frame's interrupt, if that is the next thing to happen.
    #[inline]
    pub fn take_due_interrupt(&mut self) {
        if self.clock < self.model().timing().interrupt && self.cpu.accepts_interrupt() {
            self.with_executor(|executor| executor.interrupt());
        }
    }

    /// Pulls the NMI line, as a button on the edge connector does.
    pub fn non_maskable_interrupt(&mut self) {
        self.with_executor(|executor| executor.non_maskable_interrupt());
    }

    /// `execute` runs at least one step, and goes no further than a deadline or a hook.
    #[inline(always)]
    fn run_by(&mut self, hooks: Hooks, mut execute: impl FnMut(&mut Self, u32, Hooks)) -> Stop {
        let timing = self.model().timing();
        let hooks = if self.memory.rom_is_recognised() {
            (hooks | Hook::Save).with(Hook::Load, self.devices.deck.fast_load)
        } else {
            Hooks::NONE
        };
        if self.phase == Phase::FrameEnded {
            self.devices.log.clear();
        }
        let mut resuming = std::mem::replace(&mut self.phase, Phase::Running) == Phase::AtHook;

        while self.clock < timing.frame {
            self.take_due_interrupt();
            let interrupting = self.clock < timing.interrupt;
            if !std::mem::take(&mut resuming) && !self.cpu.halted {
                match hooks.at(self.cpu.pc, self.memory.paging.hook_map()) {
                    None => {}
                    Some(Hook::Load) => self.load_block_at_once(),
                    Some(Hook::Save) => self.save_block(),
                    Some(hook) => {
                        self.phase = Phase::AtHook;
                        return Stop::Hook(hook);
                    }
                }
            }
            // The interrupt line is a level, so while it is low every instruction may be the last.
            execute(self, if interrupting { self.clock + 1 } else { timing.frame }, hooks);
        }

        self.clock -= timing.frame;
        self.devices.end_frame();
        self.phase = Phase::FrameEnded;
        Stop::FrameEnd
    }

    #[inline(never)]
    fn run_flat(&mut self, deadline: u32, hooks: Hooks) {
        let bytes = self.memory.bytes.first_chunk_mut().expect("every model has 64K");
        let delays = Model::Spectrum48.delays();
        let (map, devices, clock) = (Flat(bytes), &mut self.devices, self.clock);
        let mut bus = SystemBus { map, devices, delays, clock, deadline };
        let executor = &mut Executor { cpu: &mut self.cpu, bus: &mut bus };
        if self.memory.rom_kind == RomKind::Stock {
            run_stretch(executor, hooks, |executor| translated::step(executor, hooks));
        } else {
            run_stretch(executor, hooks, |executor| executor.step());
        }
        self.clock = bus.clock;
    }

    #[inline(never)]
    fn run_paged(&mut self, deadline: u32, hooks: Hooks) {
        self.with_executor(|executor| {
            executor.bus.deadline = deadline;
            run_stretch(executor, hooks, |executor| executor.step());
        });
    }

    #[inline(always)]
    fn with_executor(&mut self, act: impl FnOnce(&mut Executor<SystemBus<Paged>>)) {
        let mut bus = SystemBus::paged(&mut self.memory, &mut self.devices, self.clock);
        act(&mut Executor { cpu: &mut self.cpu, bus: &mut bus });
        self.clock = bus.clock;
    }
}

#[inline(always)]
fn run_stretch<Map: AddressMap>(
    executor: &mut Executor<SystemBus<Map>>,
    hooks: Hooks,
    step: impl Fn(&mut Executor<SystemBus<Map>>),
) {
    if executor.cpu.halted {
        return stay_halted(executor);
    }
    loop {
        step(executor);
        // Hooks and traces are all in ROM.
        while usize::from(executor.cpu.pc) >= PAGE_SIZE && executor.bus.has_time() {
            executor.step();
        }
        let bus = &executor.bus;
        if !bus.has_time() || hooks.at(executor.cpu.pc, bus.hook_map()).is_some() {
            break;
        }
    }
}

/// Outside contended memory every pass takes 4 T, so they can all be had by division.
#[inline(always)]
fn stay_halted(executor: &mut Executor<SystemBus<impl AddressMap>>) {
    if executor.bus.map.is_contended(executor.cpu.pc) {
        while executor.bus.clock < executor.bus.deadline {
            executor.stay_halted();
        }
    } else {
        let passes = (executor.bus.deadline - executor.bus.clock).div_ceil(4);
        executor.cpu.refresh(passes);
        executor.bus.clock += 4 * passes;
    }
}
