//! Instructions as text, in Zilog's mnemonics.
//!
//! An opcode is three fields, `ggmmmlll`: its group, and a middle and a low field that usually
//! number a register, a condition or an operation.

const REGISTERS: [&str; 8] = ["B", "C", "D", "E", "H", "L", "(HL)", "A"];
const AT_HL: usize = 6;
const CONDITIONS: [&str; 8] = ["NZ", "Z", "NC", "C", "PO", "PE", "P", "M"];
const ARITHMETIC: [&str; 8] = ["ADD A,", "ADC A,", "SUB ", "SBC A,", "AND ", "XOR ", "OR ", "CP "];
const SHIFTS: [&str; 8] = ["RLC", "RRC", "RL", "RR", "SLA", "SRA", "SLL", "SRL"];
const ON_ACCUMULATOR: [&str; 8] = ["RLCA", "RRCA", "RLA", "RRA", "DAA", "CPL", "SCF", "CCF"];
const BLOCKS: [[&str; 4]; 4] = [
    ["LDI", "CPI", "INI", "OUTI"],
    ["LDD", "CPD", "IND", "OUTD"],
    ["LDIR", "CPIR", "INIR", "OTIR"],
    ["LDDR", "CPDR", "INDR", "OTDR"],
];

pub struct Disassembly {
    pub text: String,
    /// From 1 to 4 bytes.
    pub length: u16,
}

impl Disassembly {
    /// `bytes` are those from `address` on. A prefix that changes nothing is an instruction by itself.
    pub fn of(address: u16, bytes: [u8; 4]) -> Self {
        let hl = match bytes[0] {
            0xDD => "IX",
            0xFD => "IY",
            _ => "HL",
        };
        let has_prefix = hl != "HL";
        let mut reader = Reader { address, bytes, taken: has_prefix.into(), hl, uses_hl: false };
        let text = match reader.next() {
            0xCB => reader.bits(),
            0xED if !has_prefix => reader.extended(),
            opcode => reader.plain(opcode),
        };
        if has_prefix && !reader.uses_hl {
            return Self { text: format!("DEFB ${:02X}", bytes[0]), length: 1 };
        }
        Self { text, length: reader.taken }
    }
}

/// What an instruction does to the flow of control, as far as stepping cares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Call,
    Return,
    /// It runs again and again until it is done, as LDIR does.
    Repeat,
    Other,
}

impl Flow {
    pub fn of(bytes: [u8; 4]) -> Self {
        match bytes {
            [0xCD, ..] => Self::Call,
            [0xC9, ..] => Self::Return,
            [0xED, second, ..] if matches!(fields(second), (1, _, 5)) => Self::Return,
            [0xED, second, ..] if matches!(fields(second), (2, 6 | 7, ..4)) => Self::Repeat,
            [first, ..] if matches!(fields(first), (3, _, 4 | 7)) => Self::Call,
            [first, ..] if matches!(fields(first), (3, _, 0)) => Self::Return,
            _ => Self::Other,
        }
    }
}

fn fields(opcode: u8) -> (usize, usize, usize) {
    (usize::from(opcode >> 6), usize::from(opcode >> 3 & 7), usize::from(opcode & 7))
}

struct Reader {
    address: u16,
    bytes: [u8; 4],
    taken: u16,
    /// What the prefix makes of HL, and whether that has mattered.
    hl: &'static str,
    uses_hl: bool,
}

impl Reader {
    fn next(&mut self) -> u8 {
        self.taken += 1;
        self.bytes[usize::from(self.taken - 1)]
    }

    fn byte(&mut self) -> String {
        format!("${:02X}", self.next())
    }

    fn word(&mut self) -> String {
        format!("${:04X}", u16::from_le_bytes([self.next(), self.next()]))
    }

    fn relative(&mut self) -> String {
        let offset = self.next().cast_signed();
        format!("${:04X}", self.address.wrapping_add(self.taken).wrapping_add_signed(offset.into()))
    }

    fn hl(&mut self) -> &'static str {
        self.uses_hl = true;
        self.hl
    }

    fn register(&mut self, number: usize) -> String {
        match number {
            4 | 5 if self.hl != "HL" => format!("{}{}", self.hl(), REGISTERS[number]),
            AT_HL if self.hl != "HL" => format!("({}{:+})", self.hl(), self.next().cast_signed()),
            _ => REGISTERS[number].into(),
        }
    }

    /// The pair that a middle field names. The fourth is SP or AF.
    fn pair(&mut self, middle: usize, fourth: &'static str) -> &'static str {
        if middle / 2 == 2 { self.hl() } else { ["BC", "DE", "", fourth][middle / 2] }
    }

    fn plain(&mut self, opcode: u8) -> String {
        match fields(opcode) {
            (0, 0, 0) => "NOP".into(),
            (0, 1, 0) => "EX AF,AF'".into(),
            (0, 2, 0) => format!("DJNZ {}", self.relative()),
            (0, 3, 0) => format!("JR {}", self.relative()),
            (0, middle, 0) => format!("JR {},{}", CONDITIONS[middle - 4], self.relative()),
            (0, pair @ (0 | 2 | 4 | 6), 1) => {
                format!("LD {},{}", self.pair(pair, "SP"), self.word())
            }
            (0, pair, 1) => format!("ADD {},{}", self.hl(), self.pair(pair, "SP")),
            (0, pair @ (0 | 2), 2) => format!("LD ({}),A", self.pair(pair, "")),
            (0, pair @ (1 | 3), 2) => format!("LD A,({})", self.pair(pair, "")),
            (0, 4, 2) => format!("LD ({}),{}", self.word(), self.hl()),
            (0, 5, 2) => format!("LD {},({})", self.hl(), self.word()),
            (0, 6, 2) => format!("LD ({}),A", self.word()),
            (0, _, 2) => format!("LD A,({})", self.word()),
            (0, pair, 3) => format!("{} {}", ["INC", "DEC"][pair % 2], self.pair(pair, "SP")),
            (0, register, 4) => format!("INC {}", self.register(register)),
            (0, register, 5) => format!("DEC {}", self.register(register)),
            (0, register, 6) => format!("LD {},{}", self.register(register), self.byte()),
            (0, operation, _) => ON_ACCUMULATOR[operation].into(),

            (1, AT_HL, AT_HL) => "HALT".into(),
            (1, AT_HL, from) => format!("LD {},{}", self.register(AT_HL), REGISTERS[from]),
            (1, to, AT_HL) => format!("LD {},{}", REGISTERS[to], self.register(AT_HL)),
            (1, to, from) => format!("LD {},{}", self.register(to), self.register(from)),
            (2, operation, from) => format!("{}{}", ARITHMETIC[operation], self.register(from)),

            (_, condition, 0) => format!("RET {}", CONDITIONS[condition]),
            (_, 1, 1) => "RET".into(),
            (_, 3, 1) => "EXX".into(),
            (_, 5, 1) => format!("JP ({})", self.hl()),
            (_, 7, 1) => format!("LD SP,{}", self.hl()),
            (_, pair, 1) => format!("POP {}", self.pair(pair, "AF")),
            (_, condition, 2) => format!("JP {},{}", CONDITIONS[condition], self.word()),
            (_, 0, 3) => format!("JP {}", self.word()),
            (_, 2, 3) => format!("OUT ({}),A", self.byte()),
            (_, 3, 3) => format!("IN A,({})", self.byte()),
            (_, 4, 3) => format!("EX (SP),{}", self.hl()),
            (_, 5, 3) => "EX DE,HL".into(),
            (_, 6, 3) => "DI".into(),
            (_, _, 3) => "EI".into(),
            (_, condition, 4) => format!("CALL {},{}", CONDITIONS[condition], self.word()),
            (_, 1, 5) => format!("CALL {}", self.word()),
            // A prefix after a prefix.
            (_, 3 | 5 | 7, 5) => String::new(),
            (_, pair, 5) => format!("PUSH {}", self.pair(pair, "AF")),
            (_, operation, 6) => format!("{}{}", ARITHMETIC[operation], self.byte()),
            (_, restart, _) => format!("RST ${:02X}", 8 * restart),
        }
    }

    /// After CB. With IX or IY, the offset comes first, and the result also goes to a register.
    fn bits(&mut self) -> String {
        let indexed = (self.hl != "HL").then(|| self.register(AT_HL));
        let (group, middle, low) = fields(self.next());
        let operand = match indexed {
            Some(memory) if low == AT_HL || group == 1 => memory,
            Some(memory) => format!("{memory},{}", REGISTERS[low]),
            None => REGISTERS[low].into(),
        };
        match group {
            0 => format!("{} {operand}", SHIFTS[middle]),
            _ => format!("{} {middle},{operand}", ["BIT", "RES", "SET"][group - 1]),
        }
    }

    /// After ED.
    fn extended(&mut self) -> String {
        let opcode = self.next();
        match fields(opcode) {
            (1, AT_HL, 0) => "IN F,(C)".into(),
            (1, register, 0) => format!("IN {},(C)", REGISTERS[register]),
            (1, AT_HL, 1) => "OUT (C),0".into(),
            (1, register, 1) => format!("OUT (C),{}", REGISTERS[register]),
            (1, pair, 2) => format!("{} HL,{}", ["SBC", "ADC"][pair % 2], self.pair(pair, "SP")),
            (1, pair @ (0 | 2 | 4 | 6), 3) => {
                format!("LD ({}),{}", self.word(), self.pair(pair, "SP"))
            }
            (1, pair, 3) => format!("LD {},({})", self.pair(pair, "SP"), self.word()),
            (1, _, 4) => "NEG".into(),
            (1, 1, 5) => "RETI".into(),
            (1, _, 5) => "RETN".into(),
            (1, mode, 6) => format!("IM {}", [0, 0, 1, 2][mode % 4]),
            (1, which @ ..6, 7) => {
                ["LD I,A", "LD R,A", "LD A,I", "LD A,R", "RRD", "RLD"][which].into()
            }
            (2, direction @ 4.., operation @ ..4) => BLOCKS[direction - 4][operation].into(),
            _ => format!("DEFB $ED,${opcode:02X}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::process::Command;

    use super::*;

    /// Every opcode after every prefix, with a positive and a negative operand.
    fn every_instruction() -> impl Iterator<Item = [u8; 4]> {
        (0..=u8::MAX).flat_map(|opcode| {
            [0x12, 0xF3].into_iter().flat_map(move |operand| {
                let prefixed = [0xCB, 0xED, 0xDD, 0xFD].map(|it| [it, opcode, operand, 0x34]);
                let indexed_bits = [0xDD, 0xFD].map(|it| [it, 0xCB, operand, opcode]);
                [[opcode, operand, 0x34, 0x56]].into_iter().chain(prefixed).chain(indexed_bits)
            })
        })
    }

    #[test]
    fn every_instruction_fits_in_four_bytes_and_has_the_flow_that_its_name_says() {
        for bytes in every_instruction() {
            let Disassembly { text, length } = Disassembly::of(0xFFFE, bytes);
            let flow = match text.split(' ').next().unwrap() {
                "CALL" | "RST" => Flow::Call,
                "RET" | "RETI" | "RETN" => Flow::Return,
                name if BLOCKS[2..].as_flattened().contains(&name) => Flow::Repeat,
                _ => Flow::Other,
            };
            assert!((1..=4).contains(&length) && Flow::of(bytes) == flow, "{text}");
        }
    }

    #[test]
    #[ignore = "needs objdump from binutils-z80"]
    fn every_opcode_reads_as_in_gnu_objdump() {
        // NOPs after each keep the two in step, whatever its length.
        const SPACING: usize = 8;
        let all: Vec<_> = every_instruction().collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(
            &file,
            all.iter().flat_map(|it| [*it, [0; 4]]).flatten().collect::<Vec<_>>(),
        )
        .unwrap();
        let mut objdump = Command::new("z80-unknown-coff-objdump");
        let dump =
            objdump.args(["-Dz", "-b", "binary", "-m", "z80-full"]).arg(file.path()).output();
        let dump = String::from_utf8(dump.unwrap().stdout).unwrap();
        let rows = dump.lines().filter_map(|row| {
            let [address, bytes, text] = row.split('\t').collect::<Vec<_>>()[..] else {
                return None;
            };
            let text =
                text.replace("0x", "$").replace(", ", ",").replace("sli", "sll").to_uppercase();
            let address = usize::from_str_radix(address.trim().trim_end_matches(':'), 16).ok()?;
            Some((address, (text, bytes.split_whitespace().count() as u16)))
        });
        let theirs: HashMap<_, _> = rows.collect();

        let mut copies = std::collections::BTreeSet::new();
        for (index, bytes) in all.into_iter().enumerate() {
            let Disassembly { text, length } = Disassembly::of((index * SPACING) as u16, bytes);
            let expected = &theirs[&(index * SPACING)];
            // objdump has no name for the undocumented copies of NEG, RETN and IM.
            let is_copy = bytes[0] == 0xED && matches!(fields(bytes[1]), (1, _, 4..=6));
            if is_copy && expected.0.starts_with("DEFB") && length == expected.1 {
                copies.insert(bytes[1]);
            } else {
                assert_eq!(&(text, length), expected, "{bytes:02X?}");
            }
        }
        assert_eq!(copies.len(), 18);
    }
}
