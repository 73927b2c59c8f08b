//! Running a frame: its interrupt, and the stops between its batches of plain instructions.

use super::Machine;
use super::contention::LONGEST_INSTRUCTION;
use super::hooks::{Hook, Hooks};
use crate::z80::{Cpu, Executor, Instruction, Spy, Time, ZERO};

/// Why the machine stopped. Running it again goes on exactly as if it had not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The frame is complete. Its picture and sound can be had until the machine runs again.
    FrameEnd,
    /// The instruction at PC has this hook, and has not run yet; or a port has just been read.
    Hook(Hook),
    /// The instruction at PC is at a breakpoint, and has not run yet.
    Breakpoint,
}

/// How much has been reported of the instruction at PC. Its breakpoint comes before its hook.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    FrameEnded,
    Running,
    AtBreakpoint,
    AtHook,
}

impl Machine {
    /// Runs to the end of the frame, or to one of `hooks`.
    pub fn run(&mut self, hooks: Hooks) -> Stop {
        self.run_by(hooks, |_| false, Self::run_batch)
    }

    /// As [`Self::run`], but with no shortcuts. It also stops at any address that `is_breakpoint`,
    /// and shows each instruction to `observe`.
    pub fn run_stepwise(
        &mut self,
        hooks: Hooks,
        is_breakpoint: &dyn Fn(u16) -> bool,
        observe: &mut dyn FnMut(&Instruction),
    ) -> Stop {
        let mut accesses = Vec::new();
        self.run_by(hooks, is_breakpoint, |machine, _, hooks| {
            let before = machine.cpu;
            let start = machine.clock;
            let mut plain = 0;
            accesses.clear();
            machine.with_bus(hooks, |cpu, bus| {
                bus.note_snow(cpu);
                let mut spy = Spy { bus, accesses: &mut accesses, t_states: 0 };
                Executor::run(cpu, &mut spy, |it| {
                    if before.halted { it.fetch_unused() } else { it.step() }
                });
                plain = u64::from(spy.t_states);
            });
            let time = Time { plain, contention: u64::from(machine.clock - start) - plain };
            observe(&Instruction {
                before: &before,
                after: &machine.cpu,
                accesses: &accesses,
                time,
            });
        })
    }

    /// Takes the frame's interrupt, if that is the next thing to happen. Says whether it was.
    #[inline]
    pub fn take_due_interrupt(&mut self) -> bool {
        let is_due = self.clock < self.devices.timing().interrupt
            && self.cpu.accepts_interrupt()
            && self.memory.latches.allows_interrupts();
        if is_due {
            self.execute(|executor| executor.interrupt());
        }
        is_due
    }

    /// Lets an add-on page its ROM as for an instruction at `address`. Says whether any has one.
    #[inline(never)]
    pub fn page_add_on_rom_for(&mut self, address: u16) -> bool {
        let rom_at = self.devices.add_ons.attached().find_map(|it| it.rom_at);
        rom_at.map(|it| self.memory.page_add_on_rom(it(&mut self.devices, address))).is_some()
    }

    /// Pulls the NMI line, as a button on the edge connector does.
    pub fn non_maskable_interrupt(&mut self) {
        self.execute(|executor| executor.non_maskable_interrupt());
        self.phase = self.phase.min(Phase::Running);
    }

    /// If PC changes, the processor leaves a HALT, and the new instruction's stops are still to come.
    pub fn change_cpu(&mut self, change: impl FnOnce(&mut Cpu)) {
        let pc = self.cpu.pc;
        change(&mut self.cpu);
        if self.cpu.pc != pc {
            self.cpu.halted = false;
            self.phase = self.phase.min(Phase::Running);
        }
    }

    /// `execute` runs at least one instruction, and goes no further than a deadline or a hook.
    #[inline(always)]
    fn run_by(
        &mut self,
        hooks: Hooks,
        is_breakpoint: impl Fn(u16) -> bool,
        mut execute: impl FnMut(&mut Self, u32, Hooks),
    ) -> Stop {
        let timing = self.devices.timing();
        // A late machine must know which instruction is the last of the frame.
        let is_late = self.devices.is_late;
        let last_stretch = timing.frame - if is_late { LONGEST_INSTRUCTION } else { 0 };
        let has_port_log = self.devices.port_log.is_some();
        let is_playing = self.is_playing();
        // A recording has all that was read from the tape.
        let hooks =
            if is_playing { hooks } else { hooks | Hook::Save | Hook::Load | Hook::DiskLoader };
        if self.phase == Phase::FrameEnded {
            self.devices.log.clear();
            self.devices.log.is_snowing = self.can_snow();
            self.devices.drive.was_written = false;
            self.phase = Phase::Running;
        }
        loop {
            let deadline = if is_playing {
                let Some(deadline) = self.played_deadline() else { break };
                deadline
            } else if self.clock < timing.frame {
                let is_taken = self.take_due_interrupt();
                if has_port_log && self.ends_noted_frame(is_taken) {
                    return Stop::Hook(Hook::Interrupt);
                }
                // The interrupt line is a level, so while it is low every instruction may be the last.
                let is_single_step = !(timing.interrupt..last_stretch).contains(&self.clock);
                if is_single_step { self.clock + 1 } else { last_stretch }
            } else {
                break;
            };
            let pc = self.cpu.pc;
            let mut hook = self.hook_at(pc);
            if hook == Some(Hook::AddOnRom) && self.page_add_on_rom_for(pc) {
                hook = self.hook_at(pc);
            }
            if self.phase < Phase::AtBreakpoint && !self.cpu.halted && is_breakpoint(pc) {
                self.phase = Phase::AtBreakpoint;
                return Stop::Breakpoint;
            }
            if self.phase < Phase::AtHook && !self.cpu.halted {
                match hook.filter(|&hook| hooks.contains(Some(hook))) {
                    None => {}
                    Some(Hook::Load) => self.listen_for_block(),
                    Some(Hook::Save) => self.save_block(),
                    // With no disk it goes straight to the tape, as a +2A's does.
                    Some(Hook::DiskLoader) if self.devices.drive.disk.is_none() => {
                        self.cpu.f |= ZERO
                    }
                    Some(Hook::DiskLoader) => {}
                    Some(hook) => {
                        self.phase = Phase::AtHook;
                        return Stop::Hook(hook);
                    }
                }
            }
            self.phase = Phase::Running;
            // A tape trap has jumped to another instruction, which may have a stop of its own.
            if self.cpu.pc != pc {
                continue;
            }
            let (start, fetches) = (self.clock, self.cpu.refresh.fetches);
            execute(self, deadline, hooks | Hook::AddOnRom);
            // In its first T-state, a late ULA's interrupt is seen only by an instruction that ends
            // with a plain opcode fetch. The timing tests' results from real machines show that.
            if is_late
                && self.clock == timing.frame
                && self.clock - start != 4 * self.cpu.refresh.fetches.wrapping_sub(fetches)
            {
                self.cpu.overlook_interrupt();
            }
            self.memory.follow_latches();
            if let Some(hook) = self.devices.hook_met.take()
                && !self.memory.is_system_code(self.cpu.pc)
            {
                return Stop::Hook(hook);
            }
        }

        self.clock -= timing.frame;
        self.devices.end_frame();
        self.phase = Phase::FrameEnded;
        Stop::FrameEnd
    }

    /// Whether the instruction at PC is in a part of the ROM that the user has not supplied.
    pub fn is_in_missing_rom(&self) -> bool {
        self.hook_at(self.cpu.pc) == Some(Hook::MissingRom)
    }

    #[inline(always)]
    fn hook_at(&self, address: u16) -> Option<Hook> {
        *self.memory.slots.hooks(&self.memory.rom).get(usize::from(address))?
    }
}
