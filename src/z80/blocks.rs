//! Block transfer, search, input and output.
//!
//! The flags of a pass that repeats, which only an interrupt can see, are those that David Banks
//! worked out from real chips in 2018. z80bltst tests them.

use super::arithmetic::subtract;
use super::flags::{CARRY, HALF, PV, SIGN, SUBTRACT, X, XY, Y, ZERO, parity, when, without_parity};
use super::{Bus, Executor};

/// Which of an instruction's four forms, such as LDI, LDD, LDIR and LDDR.
#[derive(Clone, Copy)]
pub struct Block {
    direction: i16,
    repeats: bool,
}

impl Block {
    #[inline(always)]
    pub const fn named(opcode: u8) -> Self {
        Self { direction: if opcode & 0x08 == 0 { 1 } else { -1 }, repeats: opcode & 0x10 != 0 }
    }

    #[inline(always)]
    fn next(self, address: u16) -> u16 {
        address.wrapping_add_signed(self.direction)
    }
}

impl<B: Bus> Executor<'_, B> {
    #[inline(always)]
    pub(super) fn block_load(&mut self, block: Block) {
        let (source, target) = (self.cpu.hl, self.cpu.de);
        let value = self.read(source);
        self.bus.write(target, value);
        self.bus.idle(target, 2);
        self.cpu.hl = block.next(source);
        self.cpu.de = block.next(target);
        self.cpu.bc = self.cpu.bc.wrapping_sub(1);
        let more = self.cpu.bc != 0;
        let leaked = leaked_flags(value.wrapping_add(self.cpu.a));
        self.set_flags(self.cpu.f & (SIGN | ZERO | CARRY) | when(more, PV) | leaked);
        if block.repeats && more {
            self.repeat(target);
        }
    }

    #[inline(always)]
    pub(super) fn block_compare(&mut self, block: Block) {
        let source = self.cpu.hl;
        let value = self.read(source);
        self.bus.idle(source, 5);
        self.cpu.hl = block.next(source);
        self.cpu.memptr = block.next(self.cpu.memptr);
        self.cpu.bc = self.cpu.bc.wrapping_sub(1);
        let more = self.cpu.bc != 0;
        let (difference, flags) = subtract(self.cpu.a, value, 0);
        let leaked = leaked_flags(difference.wrapping_sub(u8::from(flags & HALF != 0)));
        let compared = flags & (SIGN | ZERO | HALF | SUBTRACT);
        self.set_flags(self.cpu.f & CARRY | compared | when(more, PV) | leaked);
        if block.repeats && more && difference != 0 {
            self.repeat(source);
        }
    }

    #[inline(always)]
    pub(super) fn block_input(&mut self, block: Block) {
        self.idle_on_ir(1);
        let target = self.cpu.hl;
        let value = self.bus.input(self.cpu.bc);
        self.bus.write(target, value);
        self.cpu.memptr = block.next(self.cpu.bc);
        self.cpu.bc = self.cpu.bc.wrapping_sub(0x100);
        self.cpu.hl = block.next(target);
        self.finish_transfer(block, value, self.cpu.memptr as u8, target);
    }

    #[inline(always)]
    pub(super) fn block_output(&mut self, block: Block) {
        self.idle_on_ir(1);
        let value = self.read(self.cpu.hl);
        self.cpu.bc = self.cpu.bc.wrapping_sub(0x100);
        self.bus.output(self.cpu.bc, value);
        self.cpu.memptr = block.next(self.cpu.bc);
        self.cpu.hl = block.next(self.cpu.hl);
        self.finish_transfer(block, value, self.cpu.hl as u8, self.cpu.bc);
    }

    /// The flags of block I/O come from the sum of the byte moved and `addend`.
    #[inline(always)]
    fn finish_transfer(&mut self, block: Block, value: u8, addend: u8, on_bus: u16) {
        let b = (self.cpu.bc >> 8) as u8;
        let (sum, carry) = value.overflowing_add(addend);
        let negative = value & 0x80 != 0;
        self.set_flags(
            without_parity(b)
                | when(carry, HALF | CARRY)
                | parity(sum & 7 ^ b)
                | when(negative, SUBTRACT),
        );
        if block.repeats && b != 0 {
            self.repeat(on_bus);
            // While PC is wound back, the ALU adds the carry to B or takes it away.
            let adjusted = b.wrapping_add_signed(i8::from(carry) * if negative { -1 } else { 1 });
            self.cpu.f = (self.cpu.f & !HALF | (b ^ adjusted) & HALF) ^ parity(adjusted & 7) ^ PV;
        }
    }

    /// Winds PC back to the instruction in 5 T, which leaks its high byte into X and Y.
    #[inline(always)]
    fn repeat(&mut self, on_bus: u16) {
        self.bus.idle(on_bus, 5);
        self.set_pc(self.pc.wrapping_sub(2));
        self.cpu.memptr = self.pc.wrapping_add(1);
        self.cpu.f = self.cpu.f & !XY | (self.pc >> 8) as u8 & XY;
    }
}

/// X is bit 3 of an internal sum, and Y is its bit 1.
#[inline(always)]
fn leaked_flags(value: u8) -> u8 {
    value & X | value << 4 & Y
}
