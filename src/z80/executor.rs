//! The processor and its bus together, and the operands that all instructions share.

use super::{Bus, Cpu, Previous, Read};

/// Runs instructions. It lives only as long as a stretch of running does.
pub struct Executor<'a, B> {
    pub cpu: &'a mut Cpu,
    pub bus: &'a mut B,
    /// Every instruction changes these two, so they are kept here and stored only at the end.
    pub pc: u16,
    pub previous: Previous,
    pub has_jumped: bool,
    /// Always 0x00FF. If that is hidden from the compiler, half a register pair is stored with its
    /// other half. A host stalls when it reads two bytes just after it has written one of them.
    pub low_byte_mask: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pair {
    Bc,
    De,
    Hl,
    Ix,
    Iy,
    Sp,
    Af,
}

/// An 8-bit operand.
#[derive(Clone, Copy)]
pub enum Operand {
    A,
    High(Pair),
    Low(Pair),
    /// (HL), (IX+d) or (IY+d).
    Memory(Pair),
    Immediate,
}

impl Operand {
    /// The operand that the low three `bits` name. `hl` is HL, or what a prefix puts in its place.
    #[inline(always)]
    pub const fn named(bits: u8, hl: Pair) -> Self {
        match bits & 7 {
            0 => Self::High(Pair::Bc),
            1 => Self::Low(Pair::Bc),
            2 => Self::High(Pair::De),
            3 => Self::Low(Pair::De),
            4 => Self::High(hl),
            5 => Self::Low(hl),
            6 => Self::Memory(hl),
            _ => Self::A,
        }
    }
}

impl Pair {
    /// The pair that bits 4 and 5 of `opcode` name. `last` is SP or AF.
    #[inline(always)]
    pub const fn named(opcode: u8, hl: Self, last: Self) -> Self {
        match opcode >> 4 & 3 {
            0 => Self::Bc,
            1 => Self::De,
            2 => hl,
            _ => last,
        }
    }
}

impl<'a, B: Bus> Executor<'a, B> {
    #[inline(always)]
    pub fn run(cpu: &'a mut Cpu, bus: &'a mut B, act: impl FnOnce(&mut Self)) {
        let Cpu { pc, previous, .. } = *cpu;
        let mut executor =
            Self { cpu, bus, pc, previous, has_jumped: false, low_byte_mask: 0x00FF };
        act(&mut executor);
        executor.cpu.pc = executor.pc;
        executor.cpu.previous = executor.previous;
    }

    #[inline(always)]
    pub(super) fn read(&mut self, address: u16) -> u8 {
        self.bus.read(address, Read::Data)
    }

    #[inline(always)]
    pub(super) fn advance(&mut self) -> u16 {
        let address = self.pc;
        self.pc = address.wrapping_add(1);
        address
    }

    /// An M1 cycle, for an opcode that is already known from a peek.
    #[inline(always)]
    pub(super) fn fetch_opcode(&mut self) {
        let address = self.advance();
        if !B::COUNTS_FETCHES {
            self.cpu.refresh.count(1);
        }
        self.bus.read(address, Read::Opcode);
    }

    #[inline(always)]
    pub(super) fn next_byte(&mut self) -> u8 {
        let address = self.advance();
        self.bus.read(address, Read::Operand)
    }

    #[inline(always)]
    pub(super) fn next_word(&mut self) -> u16 {
        u16::from_le_bytes([self.next_byte(), self.next_byte()])
    }

    /// Internal T-states straight after an opcode fetch.
    #[inline(always)]
    pub(super) fn idle_on_ir(&mut self, t_states: u32) {
        self.bus.idle_on_refresh(self.cpu.ir(), t_states);
    }

    /// Internal T-states straight after reading one of the instruction's bytes.
    #[inline(always)]
    pub(super) fn idle_on_operand(&mut self, t_states: u32) {
        self.bus.idle_on_code(self.pc.wrapping_sub(1), t_states);
    }

    #[inline(always)]
    pub(super) fn set_flags(&mut self, flags: u8) {
        self.cpu.f = flags;
        self.previous = Previous::SetFlags;
    }

    #[inline(always)]
    pub(super) fn pair(&self, pair: Pair) -> u16 {
        match pair {
            Pair::Bc => self.cpu.bc,
            Pair::De => self.cpu.de,
            Pair::Hl => self.cpu.hl,
            Pair::Ix => self.cpu.ix,
            Pair::Iy => self.cpu.iy,
            Pair::Sp => self.cpu.sp,
            Pair::Af => self.cpu.af(),
        }
    }

    #[inline(always)]
    pub(super) fn set_pair(&mut self, pair: Pair, value: u16) {
        match pair {
            Pair::Bc => self.cpu.bc = value,
            Pair::De => self.cpu.de = value,
            Pair::Hl => self.cpu.hl = value,
            Pair::Ix => self.cpu.ix = value,
            Pair::Iy => self.cpu.iy = value,
            Pair::Sp => self.cpu.sp = value,
            Pair::Af => self.cpu.set_af(value),
        }
    }

    /// Reads a displacement, and adds it to IX or IY.
    #[inline(always)]
    pub(super) fn displaced(&mut self, index: Pair) -> u16 {
        let displacement = self.next_byte() as i8;
        self.cpu.memptr = self.pair(index).wrapping_add_signed(displacement.into());
        self.cpu.memptr
    }

    /// The address of (HL), or of (IX+d), which takes 3 + 5 T.
    #[inline(always)]
    pub(super) fn address_in(&mut self, pair: Pair) -> u16 {
        if matches!(pair, Pair::Hl) {
            return self.cpu.hl;
        }
        let address = self.displaced(pair);
        self.idle_on_operand(5);
        address
    }

    #[inline(always)]
    pub(super) fn get(&mut self, operand: Operand) -> u8 {
        match operand {
            Operand::A => self.cpu.a,
            Operand::High(pair) => (self.pair(pair) >> 8) as u8,
            Operand::Low(pair) => self.pair(pair) as u8,
            Operand::Memory(pair) => {
                let address = self.address_in(pair);
                self.read(address)
            }
            Operand::Immediate => self.next_byte(),
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, operand: Operand, value: u8) {
        match operand {
            Operand::A => self.cpu.a = value,
            Operand::High(pair) => {
                self.set_pair(pair, self.pair(pair) & self.low_byte_mask | u16::from(value) << 8);
            }
            Operand::Low(pair) => {
                self.set_pair(pair, self.pair(pair) & !self.low_byte_mask | u16::from(value))
            }
            Operand::Memory(pair) => {
                let address = self.address_in(pair);
                self.bus.write(address, value);
            }
            Operand::Immediate => unreachable!("no opcode writes to its own operand"),
        }
    }

    /// A read of 3 + 1 T. The address stays on the bus, so the extra T-state can be stalled too.
    #[inline(always)]
    pub(super) fn read_slowly(&mut self, address: u16) -> u8 {
        let value = self.read(address);
        self.bus.idle(address, 1);
        value
    }

    #[inline(always)]
    pub(super) fn read_word(&mut self, address: u16) -> u16 {
        u16::from_le_bytes([self.read(address), self.read(address.wrapping_add(1))])
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: u16) {
        self.cpu.sp = self.cpu.sp.wrapping_sub(2);
        self.bus.write_stack(self.cpu.sp, value);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> u16 {
        let value = self.bus.read_stack(self.cpu.sp);
        self.cpu.sp = self.cpu.sp.wrapping_add(2);
        value
    }
}
