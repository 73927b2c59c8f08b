//! Jumps, calls and returns.

use super::flags::{CARRY, PV, SIGN, ZERO};
use super::{Bus, Executor};

impl<B: Bus> Executor<'_, B> {
    /// NZ, Z, NC, C, PO, PE, P or M, by the low three bits of `condition`.
    #[inline(always)]
    pub(super) fn holds(&self, condition: u8) -> bool {
        let flag = [ZERO, CARRY, PV, SIGN][usize::from(condition >> 1 & 3)];
        (self.cpu.f & flag != 0) == (condition & 1 != 0)
    }

    #[inline(always)]
    pub(super) fn set_pc(&mut self, address: u16) {
        self.pc = address;
        self.has_jumped = true;
    }

    #[inline(always)]
    pub(super) fn go_to(&mut self, address: u16) {
        self.set_pc(address);
        self.cpu.memptr = address;
    }

    /// JP. MEMPTR takes the target even when the jump is not taken.
    #[inline(always)]
    pub(super) fn jump(&mut self, taken: bool) {
        self.cpu.memptr = self.next_word();
        if taken {
            self.set_pc(self.cpu.memptr);
        }
    }

    #[inline(always)]
    pub(super) fn jump_relative(&mut self, taken: bool) {
        let displacement = self.next_byte() as i8;
        if taken {
            self.idle_on_operand(5);
            self.go_to(self.pc.wrapping_add_signed(displacement.into()));
        }
    }

    #[inline(always)]
    pub(super) fn djnz(&mut self) {
        self.idle_on_ir(1);
        self.cpu.bc = self.cpu.bc.wrapping_sub(0x100);
        self.jump_relative(self.cpu.bc >= 0x100);
    }

    #[inline(always)]
    pub(super) fn call(&mut self, taken: bool) {
        self.cpu.memptr = self.next_word();
        if taken {
            self.idle_on_operand(1);
            self.push(self.pc);
            self.set_pc(self.cpu.memptr);
        }
    }

    #[inline(always)]
    pub(super) fn restart(&mut self, address: u8) {
        self.idle_on_ir(1);
        self.push(self.pc);
        self.go_to(address.into());
    }

    #[inline(always)]
    pub(super) fn ret(&mut self) {
        let address = self.pop();
        self.go_to(address);
    }

    #[inline(always)]
    pub(super) fn return_if(&mut self, condition: u8) {
        self.idle_on_ir(1);
        if self.holds(condition) {
            self.ret();
        }
    }
}
