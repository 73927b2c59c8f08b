//! 8-bit, 16-bit and general-purpose arithmetic.

use super::executor::{Operand, Pair};
use super::flags::{CARRY, HALF, PV, SIGN, SUBTRACT, XY, ZERO, when, with_parity};
use super::{Bus, Executor, Previous};

impl<B: Bus> Executor<'_, B> {
    /// ADD, ADC, SUB, SBC, AND, XOR, OR or CP, by the low three bits of `operation`.
    #[inline(always)]
    pub(super) fn accumulate(&mut self, operation: u8, source: Operand) {
        let value = self.get(source);
        let a = self.cpu.a;
        let carry = self.cpu.f & CARRY;
        let (result, flags) = match operation & 7 {
            0 => add(a, value, 0),
            1 => add(a, value, carry),
            2 => subtract(a, value, 0),
            3 => subtract(a, value, carry),
            4 => (a & value, with_parity(a & value) | HALF),
            5 => (a ^ value, with_parity(a ^ value)),
            6 => (a | value, with_parity(a | value)),
            // CP takes X and Y from its operand, not from the difference.
            _ => (a, subtract(a, value, 0).1 & !XY | value & XY),
        };
        self.cpu.a = result;
        self.set_flags(flags);
    }

    /// INC r and DEC r.
    #[inline(always)]
    pub(super) fn step_operand(&mut self, operand: Operand, by: i8) {
        if let Operand::Memory(pair) = operand {
            let address = self.address_in(pair);
            let value = self.read_slowly(address);
            let result = self.stepped(value, by);
            self.bus.write(address, result);
        } else {
            let value = self.get(operand);
            let result = self.stepped(value, by);
            self.set(operand, result);
        }
    }

    #[inline(always)]
    fn stepped(&mut self, value: u8, by: i8) -> u8 {
        let table = if by > 0 { &INCREMENT_FLAGS } else { &DECREMENT_FLAGS };
        self.set_flags(self.cpu.f & CARRY | table[usize::from(value)]);
        value.wrapping_add_signed(by)
    }

    /// INC rr and DEC rr.
    #[inline(always)]
    pub(super) fn step_pair(&mut self, pair: Pair, by: i16) {
        self.idle_on_ir(2);
        self.set_pair(pair, self.pair(pair).wrapping_add_signed(by));
    }

    /// ADD HL,rr.
    #[inline(always)]
    pub(super) fn add_pair(&mut self, hl: Pair, source: Pair) {
        let (left, right) = self.wide_operands(hl, source);
        let sum = left + right;
        self.set_pair(hl, sum as u16);
        self.set_flags(
            self.cpu.f & (SIGN | ZERO | PV)
                | wide_flags(&SUM_FLAGS, left, right, sum) & (XY | HALF | CARRY),
        );
    }

    /// ADC HL,rr.
    #[inline(always)]
    pub(super) fn add_pair_with_carry(&mut self, source: Pair) {
        let (left, right) = self.wide_operands(Pair::Hl, source);
        let sum = left + right + u32::from(self.cpu.f & CARRY);
        self.cpu.hl = sum as u16;
        self.set_flags(with_wide_zero(wide_flags(&SUM_FLAGS, left, right, sum), sum));
    }

    /// SBC HL,rr.
    #[inline(always)]
    pub(super) fn subtract_pair_with_carry(&mut self, source: Pair) {
        let (left, right) = self.wide_operands(Pair::Hl, source);
        let difference = 0x10000 + left - right - u32::from(self.cpu.f & CARRY);
        self.cpu.hl = difference as u16;
        let flags = wide_flags(&DIFFERENCE_FLAGS, left, right, difference);
        self.set_flags(with_wide_zero(flags, difference));
    }

    #[inline(always)]
    fn wide_operands(&mut self, hl: Pair, source: Pair) -> (u32, u32) {
        self.idle_on_ir(7);
        self.cpu.memptr = self.pair(hl).wrapping_add(1);
        (self.pair(hl).into(), self.pair(source).into())
    }

    #[inline(always)]
    pub(super) fn neg(&mut self) {
        let (result, flags) = subtract(0, self.cpu.a, 0);
        self.cpu.a = result;
        self.set_flags(flags);
    }

    #[inline(always)]
    pub(super) fn daa(&mut self) {
        let super::Cpu { a, f, .. } = *self.cpu;
        let carry = f & CARRY != 0 || a > 0x99;
        let correction = when(f & HALF != 0 || a & 0x0F > 9, 0x06) | when(carry, 0x60);
        let result =
            if f & SUBTRACT == 0 { a.wrapping_add(correction) } else { a.wrapping_sub(correction) };
        self.cpu.a = result;
        self.set_flags(with_parity(result) | (a ^ result) & HALF | f & SUBTRACT | u8::from(carry));
    }

    #[inline(always)]
    pub(super) fn cpl(&mut self) {
        self.cpu.a = !self.cpu.a;
        self.set_flags(self.cpu.f & !XY | self.cpu.a & XY | HALF | SUBTRACT);
    }

    #[inline(always)]
    pub(super) fn scf(&mut self, previous: Previous) {
        self.set_flags(self.flags_kept_by_carry_change(previous) | CARRY);
    }

    #[inline(always)]
    pub(super) fn ccf(&mut self, previous: Previous) {
        let carry = self.cpu.f & CARRY;
        self.set_flags(self.flags_kept_by_carry_change(previous) | carry << 4 | carry ^ CARRY);
    }

    /// On Zilog's chips X and Y are `(Q ^ F) | A`, as Patrik Rak found; z80ccf tests it.
    #[inline(always)]
    fn flags_kept_by_carry_change(&self, previous: Previous) -> u8 {
        let lingering = if previous.did_set_flags() { 0 } else { self.cpu.f };
        self.cpu.f & (SIGN | ZERO | PV) | (lingering | self.cpu.a) & XY
    }
}

#[inline(always)]
fn add(left: u8, right: u8, carry: u8) -> (u8, u8) {
    let [left, right] = [usize::from(left), usize::from(right)];
    let sum = left + right + usize::from(carry);
    (sum as u8, SUM_FLAGS[flag_index(left ^ right, sum)])
}

#[inline(always)]
pub(super) fn subtract(left: u8, right: u8, carry: u8) -> (u8, u8) {
    let [left, right] = [usize::from(left), usize::from(right)];
    let difference = 0x100 + left - right - usize::from(carry);
    (difference as u8, DIFFERENCE_FLAGS[flag_index(left ^ right, difference)])
}

/// `result` has nine bits. With it, bits 4 and 7 of the operands' XOR give the carries into those bits.
#[inline(always)]
fn flag_index(xor: usize, result: usize) -> usize {
    ((xor & 0x90) << 5) + result
}

/// The flags of a 16-bit result are those of its high byte, but for Z.
#[inline(always)]
fn wide_flags(table: &FlagTable, left: u32, right: u32, result: u32) -> u8 {
    table[flag_index((left ^ right) as usize >> 8, result as usize >> 8)]
}

#[inline(always)]
fn with_wide_zero(flags: u8, result: u32) -> u8 {
    flags & !ZERO | when(result as u16 == 0, ZERO)
}

/// The flags by [`flag_index`]. A difference has 256 added, so that it is never negative.
type FlagTable = [u8; 0x1400];
static SUM_FLAGS: FlagTable = flag_table(false);
static DIFFERENCE_FLAGS: FlagTable = flag_table(true);

const fn flag_table(subtracts: bool) -> FlagTable {
    let mut table = [0; _];
    let mut index = 0;
    while index < table.len() {
        let result = index % 0x200;
        let carries = (index >> 5 & 0x90 ^ result) as u8;
        let carry = (result >= 0x100) != subtracts;
        // Overflow is a carry into the sign, or out of it, alone.
        table[index] = result as u8 & (SIGN | XY)
            | when(result as u8 == 0, ZERO)
            | carries & HALF
            | when((carries & SIGN != 0) != carry, PV)
            | when(subtracts, SUBTRACT)
            | when(carry, CARRY);
        index += 1;
    }
    table
}

static INCREMENT_FLAGS: [u8; 256] = step_flags(1, 0x80, 0);
static DECREMENT_FLAGS: [u8; 256] = step_flags(-1, 0x7F, SUBTRACT);

/// The flags after INC or DEC, by the value before.
const fn step_flags(by: i8, overflow: u8, always: u8) -> [u8; 256] {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 {
        let value = index as u8;
        let result = value.wrapping_add_signed(by);
        table[index] = result & (SIGN | XY)
            | when(result == 0, ZERO)
            | (value ^ result) & HALF
            | when(result == overflow, PV)
            | always;
        index += 1;
    }
    table
}
