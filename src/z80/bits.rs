//! Rotates, shifts, and single bits.

use super::executor::{Operand, Pair};
use super::flags::{CARRY, HALF, PV, SIGN, XY, ZERO, with_parity};
use super::{Bus, Executor};

impl<B: Bus> Executor<'_, B> {
    /// RLCA, RRCA, RLA or RRA.
    #[inline(always)]
    pub(super) fn rotate_a(&mut self, operation: u8) {
        let (result, carry) = shift(operation, self.cpu.a, self.cpu.f & CARRY);
        self.cpu.a = result;
        self.set_flags(self.cpu.f & (SIGN | ZERO | PV) | result & XY | carry);
    }

    /// An instruction of the CB page.
    #[inline(always)]
    pub(super) fn bit_instruction(&mut self, opcode: u8) {
        match Operand::named(opcode, Pair::Hl) {
            Operand::Memory(_) => {
                self.bits_in_memory(opcode, self.cpu.hl);
            }
            register => {
                let value = self.get(register);
                if let Some(result) = self.bit_operation(opcode, value, value) {
                    self.set(register, result);
                }
            }
        }
    }

    /// DD CB d op. The last byte is read as an operand, so R does not count it. Any register that
    /// it names gets a copy of the result.
    #[inline(always)]
    pub(super) fn indexed_bit_instruction(&mut self, index: Pair) {
        let address = self.displaced(index);
        let opcode = self.next_byte();
        self.idle_on_operand(2);
        if let Some(result) = self.bits_in_memory(opcode, address) {
            match Operand::named(opcode, Pair::Hl) {
                Operand::Memory(_) => {}
                register => self.set(register, result),
            }
        }
    }

    #[inline(always)]
    fn bits_in_memory(&mut self, opcode: u8, address: u16) -> Option<u8> {
        let value = self.read_slowly(address);
        let result = self.bit_operation(opcode, value, (self.cpu.memptr >> 8) as u8)?;
        self.bus.write(address, result);
        Some(result)
    }

    /// The value to write back, or none for BIT, which takes X and Y from `leaked`.
    #[inline(always)]
    fn bit_operation(&mut self, opcode: u8, value: u8, leaked: u8) -> Option<u8> {
        let mask = 1 << (opcode >> 3 & 7);
        match opcode >> 6 {
            0 => {
                let (result, carry) = shift(opcode >> 3, value, self.cpu.f & CARRY);
                self.set_flags(with_parity(result) | carry);
                Some(result)
            }
            1 => {
                let tested = with_parity(value & mask) & !XY;
                self.set_flags(self.cpu.f & CARRY | HALF | tested | leaked & XY);
                None
            }
            2 => Some(value & !mask),
            _ => Some(value | mask),
        }
    }

    #[inline(always)]
    pub(super) fn rld(&mut self) {
        let value = self.read(self.cpu.hl);
        self.finish_digit_rotation(value << 4 | self.cpu.a & 0x0F, value >> 4);
    }

    #[inline(always)]
    pub(super) fn rrd(&mut self) {
        let value = self.read(self.cpu.hl);
        self.finish_digit_rotation(self.cpu.a << 4 | value >> 4, value & 0x0F);
    }

    #[inline(always)]
    fn finish_digit_rotation(&mut self, stored: u8, digit: u8) {
        self.bus.idle(self.cpu.hl, 4);
        self.bus.write(self.cpu.hl, stored);
        self.cpu.a = self.cpu.a & 0xF0 | digit;
        self.cpu.memptr = self.cpu.hl.wrapping_add(1);
        self.set_flags(self.cpu.f & CARRY | with_parity(self.cpu.a));
    }
}

/// The result and the bit shifted out, by the low three bits of `operation`.
#[inline(always)]
fn shift(operation: u8, value: u8, carry: u8) -> (u8, u8) {
    let (top, bottom) = (value >> 7, value & 1);
    match operation & 7 {
        0 => (value.rotate_left(1), top),         // RLC
        1 => (value.rotate_right(1), bottom),     // RRC
        2 => (value << 1 | carry, top),           // RL
        3 => (value >> 1 | carry << 7, bottom),   // RR
        4 => (value << 1, top),                   // SLA
        5 => (value >> 1 | value & 0x80, bottom), // SRA
        6 => (value << 1 | 1, top),               // SLL
        _ => (value >> 1, bottom),                // SRL
    }
}
