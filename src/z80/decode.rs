//! From opcodes to instructions. In the mnemonics, `r` is a register or (HL), `rr` a pair, `n` and `nn`
//! an immediate byte and word, `e` a displacement, `cc` a condition and `p` a restart's address.

use std::mem;

use super::blocks::Block;
use super::executor::{Operand, Pair};
use super::{Bus, Executor, InterruptMode, Previous};

impl<B: Bus> Executor<'_, B> {
    /// Runs the instruction at PC, which is known to be `OPCODE` after `PREFIX`, or after 0 for none.
    #[inline(always)]
    pub fn step_known<const PREFIX: u8, const OPCODE: u8>(&mut self) {
        self.fetch_opcode();
        match PREFIX {
            0xCB => self.after_cb::<OPCODE>(),
            0xED => self.after_ed::<OPCODE>(),
            0xDD => self.after_index::<OPCODE>(Pair::Ix),
            0xFD => self.after_index::<OPCODE>(Pair::Iy),
            _ => self.unprefixed::<OPCODE>(Pair::Hl),
        }
    }

    /// `OPCODE` follows a DD or FD, and is not yet fetched. A prefix that changes nothing is a step
    /// of its own, so that even a memory full of prefixes cannot make one step endless.
    #[inline(always)]
    fn after_index<const OPCODE: u8>(&mut self, index: Pair) {
        if OPCODE == 0xCB {
            self.fetch_opcode();
            self.previous = Previous::Plain;
            self.indexed_bit_instruction(index);
        } else if const { uses_hl(OPCODE) } {
            self.fetch_opcode();
            self.unprefixed::<OPCODE>(index);
        } else if self.previous.did_set_flags() {
            self.previous = Previous::PrefixAfterFlags;
        } else {
            self.previous = Previous::Prefix;
        }
    }

    #[inline(always)]
    fn after_cb<const OPCODE: u8>(&mut self) {
        self.fetch_opcode();
        self.previous = Previous::Plain;
        self.bit_instruction(OPCODE);
    }

    #[inline(always)]
    fn unprefixed<const OPCODE: u8>(&mut self, hl: Pair) {
        let previous = mem::replace(&mut self.previous, Previous::Plain);
        let target = Operand::named(OPCODE >> 3, hl);
        let source = Operand::named(OPCODE, hl);
        let pair = Pair::named(OPCODE, hl, Pair::Sp);
        let stacked = Pair::named(OPCODE, hl, Pair::Af);
        match OPCODE {
            // NOP
            0x00 => {}
            // LD rr,nn
            0x01 | 0x11 | 0x21 | 0x31 => self.load_pair_immediate(pair),
            // LD (rr),A
            0x02 | 0x12 => self.store_a(self.pair(pair)),
            // INC rr
            0x03 | 0x13 | 0x23 | 0x33 => self.step_pair(pair, 1),
            // INC r
            0x04 | 0x0C | 0x14 | 0x1C | 0x24 | 0x2C | 0x34 | 0x3C => self.step_operand(target, 1),
            // DEC r
            0x05 | 0x0D | 0x15 | 0x1D | 0x25 | 0x2D | 0x35 | 0x3D => self.step_operand(target, -1),
            // LD r,n
            0x06 | 0x0E | 0x16 | 0x1E | 0x26 | 0x2E | 0x36 | 0x3E => self.load_immediate(target),
            // RLCA, RRCA, RLA, RRA
            0x07 | 0x0F | 0x17 | 0x1F => self.rotate_a(OPCODE >> 3),
            // EX AF,AF'
            0x08 => self.exchange_af(),
            // ADD HL,rr
            0x09 | 0x19 | 0x29 | 0x39 => self.add_pair(hl, pair),
            // LD A,(rr)
            0x0A | 0x1A => self.load_a(self.pair(pair)),
            // DEC rr
            0x0B | 0x1B | 0x2B | 0x3B => self.step_pair(pair, -1),
            // DJNZ e
            0x10 => self.djnz(),
            // JR e
            0x18 => self.jump_relative(true),
            // JR cc,e
            0x20 | 0x28 | 0x30 | 0x38 => self.jump_relative(self.holds(OPCODE >> 3 & 3)),
            // LD (nn),HL
            0x22 => self.store_pair(hl),
            // DAA
            0x27 => self.daa(),
            // LD HL,(nn)
            0x2A => self.load_pair(hl),
            // CPL
            0x2F => self.cpl(),
            // LD (nn),A
            0x32 => self.store_a_absolute(),
            // SCF
            0x37 => self.scf(previous),
            // LD A,(nn)
            0x3A => self.load_a_absolute(),
            // CCF
            0x3F => self.ccf(previous),
            // HALT
            0x76 => self.cpu.halted = true,
            // LD r,r'
            0x40..=0x7F => self.load(OPCODE, hl),
            // ADD, ADC, SUB, SBC, AND, XOR, OR, CP r
            0x80..=0xBF => self.accumulate(OPCODE >> 3, source),
            // RET cc
            0xC0 | 0xC8 | 0xD0 | 0xD8 | 0xE0 | 0xE8 | 0xF0 | 0xF8 => self.return_if(OPCODE >> 3),
            // POP rr
            0xC1 | 0xD1 | 0xE1 | 0xF1 => self.pop_pair(stacked),
            // JP cc,nn
            0xC2 | 0xCA | 0xD2 | 0xDA | 0xE2 | 0xEA | 0xF2 | 0xFA => {
                self.jump(self.holds(OPCODE >> 3));
            }
            // JP nn
            0xC3 => self.jump(true),
            // CALL cc,nn
            0xC4 | 0xCC | 0xD4 | 0xDC | 0xE4 | 0xEC | 0xF4 | 0xFC => {
                self.call(self.holds(OPCODE >> 3));
            }
            // PUSH rr
            0xC5 | 0xD5 | 0xE5 | 0xF5 => self.push_pair(stacked),
            // ADD, ADC, SUB, SBC, AND, XOR, OR, CP n
            0xC6 | 0xCE | 0xD6 | 0xDE | 0xE6 | 0xEE | 0xF6 | 0xFE => {
                self.accumulate(OPCODE >> 3, Operand::Immediate);
            }
            // RST p
            0xC7 | 0xCF | 0xD7 | 0xDF | 0xE7 | 0xEF | 0xF7 | 0xFF => self.restart(OPCODE & 0x38),
            // RET
            0xC9 => self.ret(),
            // CALL nn
            0xCD => self.call(true),
            // OUT (n),A
            0xD3 => self.output_a(),
            // EXX
            0xD9 => self.exx(),
            // IN A,(n)
            0xDB => self.input_a(),
            // EX (SP),HL
            0xE3 => self.exchange_with_stack(hl),
            // JP (HL)
            0xE9 => self.set_pc(self.pair(hl)),
            // EX DE,HL
            0xEB => mem::swap(&mut self.cpu.de, &mut self.cpu.hl),
            // DI
            0xF3 => self.disable_interrupts(),
            // LD SP,HL
            0xF9 => self.load_sp(hl),
            // EI
            0xFB => self.enable_interrupts(),
            0xCB | 0xDD | 0xED | 0xFD => unreachable!("prefixes are decoded first"),
        }
    }

    #[inline(always)]
    fn after_ed<const OPCODE: u8>(&mut self) {
        self.fetch_opcode();
        self.previous = Previous::Plain;
        let register = Operand::named(OPCODE >> 3, Pair::Hl);
        let pair = Pair::named(OPCODE, Pair::Hl, Pair::Sp);
        match OPCODE {
            // IN r,(C)
            0x40 | 0x48 | 0x50 | 0x58 | 0x60 | 0x68 | 0x78 => self.input_from_c(Some(register)),
            // IN (C), which sets only the flags
            0x70 => self.input_from_c(None),
            // OUT (C),r
            0x41 | 0x49 | 0x51 | 0x59 | 0x61 | 0x69 | 0x79 => self.output_to_c(Some(register)),
            // OUT (C),0
            0x71 => self.output_to_c(None),
            // SBC HL,rr
            0x42 | 0x52 | 0x62 | 0x72 => self.subtract_pair_with_carry(pair),
            // ADC HL,rr
            0x4A | 0x5A | 0x6A | 0x7A => self.add_pair_with_carry(pair),
            // LD (nn),rr
            0x43 | 0x53 | 0x63 | 0x73 => self.store_pair(pair),
            // LD rr,(nn)
            0x4B | 0x5B | 0x6B | 0x7B => self.load_pair(pair),
            // NEG
            0x44 | 0x4C | 0x54 | 0x5C | 0x64 | 0x6C | 0x74 | 0x7C => self.neg(),
            // RETN, RETI
            0x45 | 0x4D | 0x55 | 0x5D | 0x65 | 0x6D | 0x75 | 0x7D => self.return_from_interrupt(),
            // IM 0
            0x46 | 0x4E | 0x66 | 0x6E => self.cpu.mode = InterruptMode::Im0,
            // IM 1
            0x56 | 0x76 => self.cpu.mode = InterruptMode::Im1,
            // IM 2
            0x5E | 0x7E => self.cpu.mode = InterruptMode::Im2,
            // LD I,A
            0x47 => self.load_i(),
            // LD R,A
            0x4F => self.load_r(),
            // LD A,I
            0x57 => self.load_a_special(self.cpu.i),
            // LD A,R
            0x5F => self.load_a_special(self.cpu.r()),
            // RRD
            0x67 => self.rrd(),
            // RLD
            0x6F => self.rld(),
            // LDI, LDD, LDIR, LDDR
            0xA0 | 0xA8 | 0xB0 | 0xB8 => self.block_load(Block::named(OPCODE)),
            // CPI, CPD, CPIR, CPDR
            0xA1 | 0xA9 | 0xB1 | 0xB9 => self.block_compare(Block::named(OPCODE)),
            // INI, IND, INIR, INDR
            0xA2 | 0xAA | 0xB2 | 0xBA => self.block_input(Block::named(OPCODE)),
            // OUTI, OUTD, OTIR, OTDR
            0xA3 | 0xAB | 0xB3 | 0xBB => self.block_output(Block::named(OPCODE)),
            // The rest do nothing, in 8 T.
            _ => {}
        }
    }
}

/// After a prefix, most opcodes do the same as 0 does. This is 0 for those, so that they can share
/// one compiled copy.
pub const fn distinct_opcode(prefix: u8, opcode: u8) -> u8 {
    let is_distinct = match prefix {
        0xDD | 0xFD => opcode == 0xCB || uses_hl(opcode),
        0xED => matches!(opcode, 0x40..0x80 | 0xA0..0xC0),
        _ => true,
    };
    if is_distinct { opcode } else { 0 }
}

/// Whether DD and FD change the meaning of `opcode`.
const fn uses_hl(opcode: u8) -> bool {
    let in_target = matches!(opcode >> 3 & 7, 4..=6);
    let in_source = matches!(opcode & 7, 4..=6);
    match opcode {
        0x09 | 0x19 | 0x21..=0x26 | 0x29..=0x2E | 0x34..=0x36 | 0x39 => true,
        0x76 => false,
        0x40..=0x7F => in_target || in_source,
        0x80..=0xBF => in_source,
        0xE1 | 0xE3 | 0xE5 | 0xE9 | 0xF9 => true,
        _ => false,
    }
}
