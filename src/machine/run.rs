//! Running a frame: its interrupt, and the hooks between its stretches of plain instructions.

use super::Machine;
use super::bus::{Paged, SystemBus};
use super::hooks::{Hook, Hooks};
use crate::z80::{Executor, Instruction, Spy};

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
        self.run_by(hooks, Self::run_stretch)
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
            hooks | Hook::Save | Hook::Load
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
                    Some(Hook::Load) => self.listen_for_block(),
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

    #[inline(always)]
    pub(super) fn with_executor(&mut self, act: impl FnOnce(&mut Executor<SystemBus<Paged>>)) {
        let mut bus = SystemBus::paged(&mut self.memory, &mut self.devices, self.clock);
        act(&mut Executor { cpu: &mut self.cpu, bus: &mut bus });
        self.clock = bus.clock;
    }
}
