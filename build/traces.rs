//! Chooses likely paths through the 48K ROM, for `src/machine/traces.rs` to compile.
//!
//! A wrong guess here costs only speed: each step of a trace first checks that PC has really come to it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

/// Where BASIC spends its time: restarts and the keyboard, BEEP, printing, memory management,
/// the statement loop, graphics, expressions, and the calculator.
const BUSY: [Range<usize>; 15] = [
    0x0010..0x0053,
    0x0074..0x0095,
    0x028E..0x0333,
    0x03B5..0x03F8,
    0x09F4..0x0A11,
    0x0AD9..0x0C86,
    0x0D4D..0x0EAC,
    0x15D4..0x16E5,
    0x196E..0x19FB,
    0x1B28..0x1C01,
    0x1C0D..0x1F60,
    0x1FC3..0x2089,
    0x22AA..0x2320,
    0x24B7..0x32C5,
    0x335B..0x36C4,
];
/// The calculator's table of routines.
const CALCULATOR_TABLE: Range<usize> = 0x32D7..0x335B;
/// A trace ends where another begins once it is this long, and in any case at `LONGEST`.
const LONG_ENOUGH: usize = 6;
const LONGEST: usize = 24;

enum Flow {
    Next,
    Branch(usize),
    Jump(usize),
    Call(usize),
    Return,
    /// To somewhere unknown; the next instruction is at the given address.
    End(usize),
}

struct Instruction {
    prefix: u8,
    opcode: u8,
    length: usize,
    flow: Flow,
}

pub fn generate(rom: &[u8]) -> String {
    let starts = starts(rom);
    let mut code = format!("const LONGEST_TRACE: u32 = {LONGEST};\n\ntraces! {{\n");
    for &start in &starts {
        let _ = write!(code, "    trace_{start:04x} {start:#06x}:");
        for address in path(rom, start, &starts).0 {
            let Instruction { prefix, opcode, length, .. } = decode(rom, address);
            let bytes = u32::from_le_bytes(rom[address..][..4].try_into().expect("four bytes"));
            let _ = write!(
                code,
                " ({address:#06x} {length} {prefix:#04x} {opcode:#04x} {bytes:#010x})"
            );
        }
        code += ";\n";
    }
    code + "}\n"
}

fn is_busy(address: &usize) -> bool {
    BUSY.iter().any(|range| range.contains(address))
}

/// The addresses that control is likely to come to from elsewhere.
fn starts(rom: &[u8]) -> BTreeSet<usize> {
    let mut starts: BTreeSet<usize> = CALCULATOR_TABLE.step_by(2).map(|at| word(rom, at)).collect();
    // The interrupt line is still low for the first instructions of its routine, which are stepped.
    starts.insert(0x003A);
    for range in BUSY {
        let mut address = range.start;
        starts.insert(address);
        while address < range.end {
            let Instruction { length, flow, .. } = decode(rom, address);
            starts.extend(pushed_constant(rom, address));
            address += length;
            match flow {
                Flow::Next => {}
                Flow::Branch(target) => starts.extend([target]),
                Flow::Jump(target) | Flow::Call(target) => starts.extend([target, address]),
                Flow::Return => starts.extend([address]),
                Flow::End(next) => {
                    address = next;
                    starts.insert(address);
                }
            }
        }
    }
    starts.retain(is_busy);
    // A path that is cut short for its length goes on in another.
    let mut unvisited: Vec<usize> = starts.iter().copied().collect();
    while let Some(start) = unvisited.pop() {
        let (_, next) = path(rom, start, &starts);
        unvisited.extend(next.filter(|next| is_busy(next) && starts.insert(*next)));
    }
    starts
}

/// LD rr,nn and PUSH rr, which is how the calculator sets where its routines return.
fn pushed_constant(rom: &[u8], at: usize) -> Option<usize> {
    let is_pushed = matches!(rom[at], 0x01 | 0x11 | 0x21) && rom[at + 3] == rom[at] | 0xC4;
    is_pushed.then(|| word(rom, at + 1))
}

/// Goes into calls and back out of them, and past conditional jumps. Also gives the address that
/// follows the path, if that is known.
fn path(rom: &[u8], start: usize, starts: &BTreeSet<usize>) -> (Vec<usize>, Option<usize>) {
    let (mut path, mut returns, mut address) = (Vec::new(), Vec::new(), start);
    loop {
        path.push(address);
        let Instruction { length, flow, .. } = decode(rom, address);
        address = match flow {
            Flow::Next | Flow::Branch(_) => address + length,
            Flow::Jump(target) => target,
            Flow::Call(target) => {
                returns.push(address + length);
                target
            }
            Flow::Return if !returns.is_empty() => returns.pop().unwrap_or_default(),
            Flow::Return | Flow::End(_) => return (path, None),
        };
        let can_hand_over = path.len() >= LONG_ENOUGH && starts.contains(&address);
        if can_hand_over || path.len() == LONGEST || !is_busy(&address) {
            return (path, Some(address));
        }
    }
}

fn word(rom: &[u8], at: usize) -> usize {
    u16::from_le_bytes([rom[at], rom[at + 1]]).into()
}

fn decode(rom: &[u8], at: usize) -> Instruction {
    let (first, second) = (rom[at], rom[at + 1]);
    let prefixed = |length, flow| Instruction { prefix: first, opcode: second, length, flow };
    match (first, second) {
        (0xCB, _) => return prefixed(2, Flow::Next),
        (0xED, 0xB0..=0xBB) => return prefixed(2, Flow::Branch(at)),
        (0xED, _) => return prefixed(if second & 0xC7 == 0x43 { 4 } else { 2 }, Flow::Next),
        (0xDD | 0xFD, 0xCB) => return prefixed(4, Flow::Next),
        (0xDD | 0xFD, _) => {
            let has_displacement = matches!(second, 0x34..=0x36 | 0x70..=0x77)
                || (0x40..0xC0).contains(&second) && second & 7 == 6;
            return prefixed(1 + length(second) + usize::from(has_displacement), Flow::Next);
        }
        _ => {}
    }
    let relative = (at + 2).wrapping_add_signed((second as i8).into());
    let flow = match first {
        0x10 | 0x20 | 0x28 | 0x30 | 0x38 => Flow::Branch(relative),
        0x18 => Flow::Jump(relative),
        0xC3 => Flow::Jump(word(rom, at + 1)),
        0xCD => Flow::Call(word(rom, at + 1)),
        0xC9 => Flow::Return,
        0x76 | 0xE9 => Flow::End(at + 1),
        // RST 8 is followed by an error's number, and RST 28 by calculator codes up to a 38.
        0xCF => Flow::End(at + 2),
        0xEF => Flow::End(at + 1 + rom[at..].iter().position(|&code| code == 0x38).unwrap_or(0)),
        _ if first & 0xC7 == 0xC7 => Flow::Call(usize::from(first & 0x38)),
        _ if matches!(first & 0xC7, 0xC2 | 0xC4) => Flow::Branch(word(rom, at + 1)),
        _ => Flow::Next,
    };
    Instruction { prefix: 0, opcode: first, length: length(first), flow }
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
