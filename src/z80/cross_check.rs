//! Runs the `z80` crate in lockstep with our processor, as an independent second opinion.

use std::collections::BTreeMap;
use std::fmt::Write;

use z80::{Z80, Z80_io};

use super::flags::{HALF, PV, XY};
use super::{Access, Cpu};

/// One whole instruction as our processor ran it.
pub struct Instruction<'a> {
    pub before: &'a Cpu,
    pub after: &'a Cpu,
    pub accesses: &'a [Access],
    pub time: Time,
}

/// In T-states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    /// What the processor needs by itself.
    pub plain: u64,
    /// What the hardware made it wait.
    pub contention: u64,
}

/// A way in which the `z80` crate differs from real chips, by the suites in `docs/figures.md`.
struct KnownFault {
    name: &'static str,
    /// Given the opcode bytes without index prefixes, and whether PC is back at the instruction.
    applies: fn(&[u8], bool) -> bool,
    /// The flags that it gets wrong. Everything else must still agree.
    flags: u8,
    /// Whether it also sends its byte to the wrong port.
    port: bool,
}

const KNOWN_FAULTS: [KnownFault; 6] = [
    KnownFault {
        name: "IN r,(C) leaves flags 3 and 5 alone",
        applies: |code, _| matches!(code, [0xED, opcode @ 0x40..0x80, ..] if opcode & 7 == 0),
        flags: XY,
        port: false,
    },
    KnownFault {
        name: "LD A,I and LD A,R leave flags 3 and 5 alone",
        applies: |code, _| matches!(code, [0xED, 0x57 | 0x5F, ..]),
        flags: XY,
        port: false,
    },
    KnownFault {
        name: "SCF and CCF ignore Q",
        applies: |code, _| matches!(code, [0x37 | 0x3F, ..]),
        flags: XY,
        port: false,
    },
    KnownFault {
        name: "LDIR, LDDR, CPIR and CPDR keep their last-pass flags while repeating",
        applies: |code, repeats| repeats && matches!(code, [0xED, 0xB0 | 0xB1 | 0xB8 | 0xB9, ..]),
        flags: XY,
        port: false,
    },
    KnownFault {
        name: "INIR and INDR keep their last-pass flags while repeating",
        applies: |code, repeats| repeats && matches!(code, [0xED, 0xB2 | 0xBA, ..]),
        flags: XY | HALF | PV,
        port: false,
    },
    KnownFault {
        name: "OUTI, OUTD, OTIR and OTDR decrement B after the output, with wrong flags",
        applies: |code, _| matches!(code, [0xED, 0xA3 | 0xAB | 0xB3 | 0xBB, ..]),
        flags: 0xFF,
        port: true,
    },
];

/// What the two processors made of one instruction, where no known fault explains it.
#[derive(Debug, PartialEq)]
pub struct Difference {
    address: u16,
    code: Vec<u8>,
    ours: Outcome,
    theirs: Outcome,
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { address, code, ours, theirs } = self;
        writeln!(f, "the processors differ after {code:02X?} at {address:04X}")?;
        write!(f, "  typein:    {ours}\n  z80 crate: {theirs}")
    }
}

/// The second processor, and the known faults that it has shown so far.
pub struct CrossCheck {
    other: Z80,
    /// The state that `other` stands for. After a load, trap or interrupt ours is not that.
    agreed: Option<Cpu>,
    instructions: u64,
    faults: BTreeMap<&'static str, u64>,
}

impl CrossCheck {
    pub fn new() -> Self {
        Self { other: Z80::new(), agreed: None, instructions: 0, faults: BTreeMap::new() }
    }

    /// Runs the same instruction on the other processor.
    pub fn compare(&mut self, ours: &Instruction) -> Result<(), Box<Difference>> {
        // A prefix that changes nothing has nothing to compare; the opcode after it is checked.
        if ours.before.halted || ours.after.previous.is_prefix() {
            return Ok(());
        }
        if self.agreed.as_ref() != Some(ours.before) {
            self.load(ours.before);
        }
        self.instructions += 1;
        let mut replay = Replay { ours: ours.accesses, sent: Vec::new() };
        self.other.step(&mut replay);
        let mut found = Outcome { registers: self.registers(), sent: replay.sent };
        let mut expected = Outcome::of(ours);
        found.sent.sort_unstable();
        self.agreed = (found == expected).then_some(*ours.after);
        if self.agreed.is_some() {
            return Ok(());
        }

        let code = opcode_bytes(ours);
        let repeats = ours.after.pc == ours.before.pc;
        if let Some(fault) = KNOWN_FAULTS.iter().find(|fault| (fault.applies)(&code, repeats)) {
            found.overlook(fault);
            expected.overlook(fault);
            if found == expected {
                *self.faults.entry(fault.name).or_default() += 1;
                return Ok(());
            }
        }
        Err(Difference { address: ours.before.pc, code, ours: expected, theirs: found }.into())
    }

    /// How many instructions were compared, and each known fault met on the way.
    pub fn summary(&self) -> String {
        let mut text = format!("cross-check: {} instructions compared", self.instructions);
        for (name, count) in &self.faults {
            let _ = write!(text, "\n  known fault of the z80 crate, met {count} times: {name}");
        }
        text
    }

    /// The crate keeps its main registers private, so they go in by POP.
    fn load(&mut self, cpu: &Cpu) {
        const POP_ALL: [u8; 4] = [0xF1, 0xC1, 0xD1, 0xE1];
        const SWAP_SETS: [u8; 2] = [0x08, 0xD9];

        self.other = Z80::new();
        let alternate = [cpu.alt_af, cpu.alt_bc, cpu.alt_de, cpu.alt_hl];
        for set in [alternate, [cpu.af(), cpu.bc, cpu.de, cpu.hl]] {
            for opcode in SWAP_SETS {
                self.feed(opcode, 0);
            }
            for (opcode, value) in POP_ALL.into_iter().zip(set) {
                self.feed(opcode, value);
            }
        }
        let other = &mut self.other;
        other.pc = cpu.pc;
        other.sp = cpu.sp;
        other.ix = cpu.ix;
        other.iy = cpu.iy;
        other.mem_ptr = cpu.memptr;
        other.i = cpu.i;
        other.r = cpu.r();
        other.iff1 = cpu.iff1;
        other.iff2 = cpu.iff2;
        other.interrupt_mode = cpu.mode as u8;
    }

    /// And they come out by PUSH.
    fn registers(&mut self) -> [u16; 9] {
        let Z80 { pc, sp, ix, iy, i, r, .. } = self.other;
        self.other.halted = false;
        let [af, bc, de, hl] = [0xF5, 0xC5, 0xD5, 0xE5].map(|opcode| self.feed(opcode, 0));
        self.other.pc = pc;
        self.other.sp = sp;
        self.other.r = r;
        [af, bc, de, hl, ix, iy, sp, pc, u16::from_be_bytes([i, r])]
    }

    /// Runs one opcode over a stack that holds `word`, and returns what that holds afterwards.
    fn feed(&mut self, opcode: u8, word: u16) -> u16 {
        let mut feeder = Feeder { opcode, stack: word.to_le_bytes() };
        self.other.pc = 0;
        self.other.sp = 0x8000;
        self.other.step(&mut feeder);
        u16::from_le_bytes(feeder.stack)
    }
}

fn opcode_bytes(instruction: &Instruction) -> Vec<u8> {
    let addresses = (0..4).map(|offset| instruction.before.pc.wrapping_add(offset));
    let reads = instruction.accesses.iter().zip(addresses);
    reads
        .map_while(|(access, expected)| match *access {
            Access::Read(address, byte) if address == expected => Some(byte),
            _ => None,
        })
        .collect()
}

/// What an instruction left behind.
#[derive(Debug, PartialEq)]
struct Outcome {
    registers: [u16; 9],
    /// Memory and port writes, sorted: the crate writes a word's bytes in its own order.
    sent: Vec<Access>,
}

impl Outcome {
    fn of(instruction: &Instruction) -> Self {
        let cpu = instruction.after;
        let is_sent = |access: &Access| matches!(access, Access::Write(..) | Access::Output(..));
        let mut sent: Vec<_> = instruction.accesses.iter().copied().filter(is_sent).collect();
        sent.sort_unstable();
        let ir = u16::from_be_bytes([cpu.i, cpu.r()]);
        let registers = [cpu.af(), cpu.bc, cpu.de, cpu.hl, cpu.ix, cpu.iy, cpu.sp, cpu.pc, ir];
        Self { registers, sent }
    }

    fn overlook(&mut self, fault: &KnownFault) {
        self.registers[0] &= !u16::from(fault.flags);
        for access in &mut self.sent {
            if let (Access::Output(port, _), true) = (access, fault.port) {
                *port &= 0x00FF;
            }
        }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let names = ["AF", "BC", "DE", "HL", "IX", "IY", "SP", "PC", "IR"];
        for (name, value) in names.into_iter().zip(self.registers) {
            write!(f, "{name}={value:04X} ")?;
        }
        write!(f, "{:X?}", self.sent)
    }
}

/// Answers the other processor's reads with what ours was given. A read that ours did not make
/// gets a byte that will not go unnoticed for long.
struct Replay<'a> {
    ours: &'a [Access],
    sent: Vec<Access>,
}

impl Z80_io for Replay<'_> {
    fn read_byte(&self, wanted: u16) -> u8 {
        let given = self.ours.iter().find_map(|access| match *access {
            Access::Read(address, value) if address == wanted => Some(value),
            _ => None,
        });
        given.unwrap_or(0xA5)
    }

    fn write_byte(&mut self, address: u16, value: u8) {
        self.sent.push(Access::Write(address, value));
    }

    fn port_in(&self, wanted: u16) -> u8 {
        let given = self.ours.iter().find_map(|access| match *access {
            Access::Input(port, value) if port == wanted => Some(value),
            _ => None,
        });
        given.unwrap_or(0xA5)
    }

    fn port_out(&mut self, port: u16, value: u8) {
        self.sent.push(Access::Output(port, value));
    }
}

struct Feeder {
    opcode: u8,
    stack: [u8; 2],
}

impl Z80_io for Feeder {
    fn read_byte(&self, address: u16) -> u8 {
        if address == 0 { self.opcode } else { self.stack[usize::from(address & 1)] }
    }

    fn write_byte(&mut self, address: u16, value: u8) {
        self.stack[usize::from(address & 1)] = value;
    }
}
