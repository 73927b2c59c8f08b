//! Input and output of single bytes.

use super::executor::Operand;
use super::flags::{CARRY, with_parity};
use super::{Bus, Executor};

impl<B: Bus> Executor<'_, B> {
    /// IN A,(n).
    #[inline(always)]
    pub(super) fn input_a(&mut self) {
        let port = u16::from_be_bytes([self.cpu.a, self.next_byte()]);
        self.cpu.a = self.bus.input(port);
        self.cpu.memptr = port.wrapping_add(1);
    }

    /// OUT (n),A.
    #[inline(always)]
    pub(super) fn output_a(&mut self) {
        let low = self.next_byte();
        self.bus.output(u16::from_be_bytes([self.cpu.a, low]), self.cpu.a);
        self.cpu.memptr = u16::from_be_bytes([self.cpu.a, low.wrapping_add(1)]);
    }

    /// IN r,(C). With no register it only sets the flags.
    #[inline(always)]
    pub(super) fn input_from_c(&mut self, register: Option<Operand>) {
        let value = self.bus.input(self.cpu.bc);
        self.cpu.memptr = self.cpu.bc.wrapping_add(1);
        self.set_flags(self.cpu.f & CARRY | with_parity(value));
        if let Some(register) = register {
            self.set(register, value);
        }
    }

    /// OUT (C),r. With no register an NMOS chip sends 0.
    #[inline(always)]
    pub(super) fn output_to_c(&mut self, register: Option<Operand>) {
        let value = match register {
            Some(register) => self.get(register),
            None => 0,
        };
        self.bus.output(self.cpu.bc, value);
        self.cpu.memptr = self.cpu.bc.wrapping_add(1);
    }
}
