//! HALT and interrupts.

use super::flags::PV;
use super::{Bus, Executor, InterruptMode, Previous, Read};

impl<B: Bus> Executor<'_, B> {
    /// Fetches the opcode at PC and ignores it, as a halted processor keeps doing.
    #[inline(always)]
    pub fn fetch_unused(&mut self) {
        self.cpu.refresh.count(1);
        self.bus.read(self.pc, Read::Opcode);
    }

    #[inline(always)]
    pub(super) fn disable_interrupts(&mut self) {
        (self.cpu.iff1, self.cpu.iff2) = (false, false);
    }

    #[inline(always)]
    pub(super) fn enable_interrupts(&mut self) {
        (self.cpu.iff1, self.cpu.iff2) = (true, true);
        self.previous = Previous::EnabledInterrupts;
    }

    /// RETN and RETI. IFF1 is restored too late for an interrupt to follow at once.
    #[inline(always)]
    pub(super) fn return_from_interrupt(&mut self) {
        if self.cpu.iff2 && !self.cpu.iff1 {
            self.previous = Previous::EnabledInterrupts;
        }
        self.cpu.iff1 = self.cpu.iff2;
        self.ret();
    }

    /// Takes a maskable interrupt; see [`super::Cpu::accepts_interrupt`]. In IM 0 the device's byte
    /// is taken to be an RST, as a Spectrum's always is.
    #[inline(always)]
    pub fn interrupt(&mut self) {
        if self.previous == Previous::CopiedIff2 {
            self.cpu.f &= !PV;
        }
        self.disable_interrupts();
        self.wake();
        self.cpu.refresh.advance_uncounted();
        let byte = self.bus.acknowledge();
        self.push(self.pc);
        let handler = match self.cpu.mode {
            InterruptMode::Im0 => u16::from(byte & 0x38),
            InterruptMode::Im1 => 0x0038,
            InterruptMode::Im2 => self.read_word(u16::from_be_bytes([self.cpu.i, byte])),
        };
        self.go_to(handler);
    }

    /// Takes a non-maskable interrupt: 5, 3, 3. IFF2 remembers what RETN must restore.
    pub fn non_maskable_interrupt(&mut self) {
        self.cpu.iff1 = false;
        self.wake();
        self.fetch_unused();
        self.restart(0x66);
    }

    #[inline(always)]
    fn wake(&mut self) {
        self.cpu.halted = false;
        self.previous = Previous::Plain;
    }
}
