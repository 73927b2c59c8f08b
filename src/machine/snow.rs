//! Snow: what the ULA shows when the processor refreshes memory that the two of them share.
//!
//! Each opcode fetch ends with two T-states of I and R on the address bus. If I points into contended memory just as
//! the ULA fetches a pair of cells, the fetch goes wrong in one of two ways. Nothing that a program
//! can read is changed.

use super::Machine;
use super::bus::SystemBus;
use super::frame_log::{Fault, Flake};
use crate::z80::{Bus, Cpu};

impl Machine {
    /// Whether a refresh can disturb the picture just now.
    pub(super) fn can_snow(&self) -> bool {
        self.model().record().contention.has_snow
            && self.memory.slots.is_contended(u16::from(self.cpu.i) << 8)
    }
}

impl SystemBus<'_> {
    /// Notes what the opcode fetches of the instruction at PC are about to do to the picture.
    #[inline(always)]
    pub fn note_snow(&mut self, cpu: &Cpu) {
        if self.devices.log.is_snowing && self.map.slots.is_contended(cpu.ir()) {
            self.note_flakes(cpu);
        }
    }

    #[inline(never)]
    fn note_flakes(&mut self, cpu: &Cpu) {
        let is_prefixed = !cpu.halted && matches!(self.peek(cpu.pc), 0xCB | 0xDD | 0xED | 0xFD);
        let fetches = 1 + u8::from(is_prefixed);
        let timing = self.devices.timing();
        let mut clock = self.clock;
        for fetch in 0..fetches {
            if self.map.slots.is_contended(cpu.pc.wrapping_add(fetch.into())) {
                clock += self.waits.at(clock);
            }
            clock += 4;
            let Some(elapsed) = (clock - 1).checked_sub(timing.first_pixel) else { continue };
            let (y, t_state) = (elapsed / timing.line, elapsed % timing.line);
            let fault = match t_state % 8 {
                _ if y >= 192 || t_state >= 128 => continue,
                2 | 3 => Fault::Misread(cpu.r().wrapping_add(fetch) & 0x7F),
                4 | 5 => Fault::Repeat,
                _ => continue,
            };
            self.devices.log.snow.push(Flake { pair: (y * 16 + t_state / 8) as u16, fault });
        }
    }
}
