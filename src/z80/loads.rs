//! Loads, exchanges and the stack.

use std::hint::black_box;
use std::mem;

use super::executor::{Operand, Pair};
use super::flags::{CARRY, PV, when, without_parity};
use super::{Bus, Executor, Previous};

impl<B: Bus> Executor<'_, B> {
    /// LD r,r'. Beside (IX+d), H and L keep their own meaning.
    #[inline(always)]
    pub(super) fn load(&mut self, opcode: u8, hl: Pair) {
        let (target, source) = (opcode >> 3 & 7, opcode & 7);
        let value = self.get(Operand::named(source, if target == 6 { Pair::Hl } else { hl }));
        let target = Operand::named(target, if source == 6 { Pair::Hl } else { hl });
        // On x86-64, Rust 1.95 (LLVM 22) loses a pair's high byte when it loads the low byte through
        // that same pair, as in LD L,(HL). Hiding where the byte came from keeps it off that path.
        // `compiler_fault.rs`, beside this file, shows the fault with none of our code.
        // A hidden mask does the same, and unlike `black_box` it lets a handler jump to the next.
        let is_at_risk = matches!(target, Operand::Low(_)) && !B::HIDES_MASK;
        self.set(target, if is_at_risk { black_box(value) } else { value });
    }

    /// LD r,n. For (IX+d) the addition overlaps the reading of n, and shows as only 2 T.
    #[inline(always)]
    pub(super) fn load_immediate(&mut self, target: Operand) {
        if let Operand::Memory(index @ (Pair::Ix | Pair::Iy)) = target {
            let address = self.displaced(index);
            let value = self.next_byte();
            self.idle_on_operand(2);
            self.bus.write(address, value);
        } else {
            let value = self.next_byte();
            self.set(target, value);
        }
    }

    /// LD A,(BC) and LD A,(DE).
    #[inline(always)]
    pub(super) fn load_a(&mut self, address: u16) {
        self.cpu.a = self.read(address);
        self.cpu.memptr = address.wrapping_add(1);
    }

    /// LD A,(nn).
    #[inline(always)]
    pub(super) fn load_a_absolute(&mut self) {
        let address = self.next_word();
        self.load_a(address);
    }

    /// LD (BC),A and LD (DE),A.
    #[inline(always)]
    pub(super) fn store_a(&mut self, address: u16) {
        self.bus.write(address, self.cpu.a);
        self.cpu.memptr = u16::from_be_bytes([self.cpu.a, (address as u8).wrapping_add(1)]);
    }

    /// LD (nn),A.
    #[inline(always)]
    pub(super) fn store_a_absolute(&mut self) {
        let address = self.next_word();
        self.store_a(address);
    }

    /// LD I,A.
    #[inline(always)]
    pub(super) fn load_i(&mut self) {
        self.idle_on_ir(1);
        self.cpu.i = self.cpu.a;
    }

    /// LD R,A.
    #[inline(always)]
    pub(super) fn load_r(&mut self) {
        self.idle_on_ir(1);
        self.cpu.set_r(self.cpu.a);
    }

    /// LD A,I and LD A,R.
    #[inline(always)]
    pub(super) fn load_a_special(&mut self, value: u8) {
        self.idle_on_ir(1);
        self.cpu.a = value;
        self.cpu.f = self.cpu.f & CARRY | without_parity(value) | when(self.cpu.iff2, PV);
        self.previous = Previous::CopiedIff2;
    }

    /// LD rr,nn.
    #[inline(always)]
    pub(super) fn load_pair_immediate(&mut self, pair: Pair) {
        let value = self.next_word();
        self.set_pair(pair, value);
    }

    /// LD rr,(nn).
    #[inline(always)]
    pub(super) fn load_pair(&mut self, pair: Pair) {
        let address = self.next_word();
        let value = self.read_word(address);
        self.set_pair(pair, value);
        self.cpu.memptr = address.wrapping_add(1);
    }

    /// LD (nn),rr.
    #[inline(always)]
    pub(super) fn store_pair(&mut self, pair: Pair) {
        let address = self.next_word();
        let [low, high] = self.pair(pair).to_le_bytes();
        self.cpu.memptr = address.wrapping_add(1);
        self.bus.write(address, low);
        self.bus.write(self.cpu.memptr, high);
    }

    /// LD SP,HL.
    #[inline(always)]
    pub(super) fn load_sp(&mut self, hl: Pair) {
        self.idle_on_ir(2);
        self.cpu.sp = self.pair(hl);
    }

    #[inline(always)]
    pub(super) fn push_pair(&mut self, pair: Pair) {
        self.idle_on_ir(1);
        self.push(self.pair(pair));
    }

    #[inline(always)]
    pub(super) fn pop_pair(&mut self, pair: Pair) {
        let value = self.pop();
        self.set_pair(pair, value);
    }

    /// EX AF,AF'.
    #[inline(always)]
    pub(super) fn exchange_af(&mut self) {
        let af = self.cpu.af();
        self.cpu.set_af(self.cpu.alt_af);
        self.cpu.alt_af = af;
    }

    #[inline(always)]
    pub(super) fn exx(&mut self) {
        mem::swap(&mut self.cpu.bc, &mut self.cpu.alt_bc);
        mem::swap(&mut self.cpu.de, &mut self.cpu.alt_de);
        mem::swap(&mut self.cpu.hl, &mut self.cpu.alt_hl);
    }

    /// EX (SP),HL: 4, 3, 4, 3, 5.
    #[inline(always)]
    pub(super) fn exchange_with_stack(&mut self, hl: Pair) {
        let (below, above) = (self.cpu.sp, self.cpu.sp.wrapping_add(1));
        let value = u16::from_le_bytes([self.read(below), self.read_slowly(above)]);
        let [low, high] = self.pair(hl).to_le_bytes();
        self.bus.write(above, high);
        self.bus.write(below, low);
        self.bus.idle(below, 2);
        self.set_pair(hl, value);
        self.cpu.memptr = value;
    }
}
