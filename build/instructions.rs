//! The length of each instruction in the ROM, and where it can go next.

/// Where an instruction goes when it is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Next,
    Jump(usize),
    Call(usize),
    Return,
    /// Somewhere unknown. The code that follows it begins at the given address.
    End(usize),
}

pub struct Instruction {
    /// 0 for none.
    pub prefix: u8,
    pub opcode: u8,
    pub length: usize,
    pub flow: Flow,
    /// It may go on to the next instruction instead.
    pub is_conditional: bool,
}

impl Instruction {
    pub fn at(rom: &[u8], at: usize) -> Self {
        let (first, second) = (rom[at], rom[at + 1]);
        let prefixed = |length, flow| {
            let is_conditional = matches!(flow, Flow::Jump(_));
            Self { prefix: first, opcode: second, length, flow, is_conditional }
        };
        match (first, second) {
            (0xCB, _) => return prefixed(2, Flow::Next),
            (0xED, 0xB0..=0xBB) => return prefixed(2, Flow::Jump(at)),
            // Of R, a trace hands back only the count of fetches.
            (0xED, 0x4F) => panic!("a trace cannot hold the LD R,A at {at:04X}"),
            // A trace takes I to be uncontended, and LD I,A may change that.
            (0xED, 0x47) => return prefixed(2, Flow::End(at + 2)),
            (0xED, _) => return prefixed(if second & 0xC7 == 0x43 { 4 } else { 2 }, Flow::Next),
            (0xDD | 0xFD, 0xCB) => return prefixed(4, Flow::Next),
            (0xDD | 0xFD, _) => {
                let has_displacement = matches!(second, 0x34..=0x36 | 0x70..=0x77)
                    || (0x40..0xC0).contains(&second) && second & 7 == 6;
                return prefixed(1 + length(second) + usize::from(has_displacement), Flow::Next);
            }
            _ => {}
        }
        let flow = match first {
            0x10 | 0x18 | 0x20 | 0x28 | 0x30 | 0x38 => {
                Flow::Jump((at + 2).wrapping_add_signed(second.cast_signed().into()))
            }
            0x76 | 0xE9 => Flow::End(at + 1),
            // RST 8 is followed by an error's number, and RST 28 by calculator codes up to a 38.
            0xCF => Flow::End(at + 2),
            0xEF => Flow::End(at + 1 + rom[at..].iter().position(|&it| it == 0x38).unwrap_or(0)),
            _ if first == 0xC3 || first & 0xC7 == 0xC2 => Flow::Jump(word(rom, at + 1)),
            _ if first == 0xCD || first & 0xC7 == 0xC4 => Flow::Call(word(rom, at + 1)),
            _ if first == 0xC9 || first & 0xC7 == 0xC0 => Flow::Return,
            _ if first & 0xC7 == 0xC7 => Flow::Call(usize::from(first & 0x38)),
            _ => Flow::Next,
        };
        let is_conditional = matches!(first, 0x10 | 0x20 | 0x28 | 0x30 | 0x38)
            || matches!(first & 0xC7, 0xC0 | 0xC2 | 0xC4);
        Self { prefix: 0, opcode: first, length: length(first), flow, is_conditional }
    }

    pub fn may_go_on(&self) -> bool {
        self.is_conditional || self.flow == Flow::Next
    }

    /// IN and OUT can change the paging, after which a trace must not go on.
    pub fn uses_port(&self) -> bool {
        match self.prefix {
            0xED => self.opcode & 0xC6 == 0x40 || self.opcode & 0xE6 == 0xA2,
            prefix => prefix == 0 && matches!(self.opcode, 0xD3 | 0xDB),
        }
    }
}

pub fn word(rom: &[u8], at: usize) -> usize {
    u16::from_le_bytes([rom[at], rom[at + 1]]).into()
}

fn length(opcode: u8) -> usize {
    match opcode {
        0x01 | 0x11 | 0x21 | 0x31 | 0x22 | 0x2A | 0x32 | 0x3A | 0xC3 | 0xCD => 3,
        _ if matches!(opcode & 0xC7, 0xC2 | 0xC4) => 3,
        0x10 | 0x18 | 0x20 | 0x28 | 0x30 | 0x38 | 0xD3 | 0xDB => 2,
        _ if matches!(opcode & 0xC7, 0x06 | 0xC6) => 2,
        _ => 1,
    }
}
