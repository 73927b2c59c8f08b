//! Whether a symbol file is that of the code in memory.

use super::rows::Row;
use super::shapes::shape;
use super::{BankedAddress, SymbolFile};
use crate::diagnostic::{Code, Diagnostic};
use crate::machine::Machine;
use crate::z80::Disassembly;

/// A program may change this many of its own instructions, if they are a small part of it.
const CHANGES_ALLOWED: usize = 2;
const FEWEST_CALLS: usize = 3;
/// So many instructions are read from each label.
const RUN: usize = 64;
const CALL: u8 = 0xCD;
const JR: u8 = 0x18;
const JP: u8 = 0xC3;
const RET: u8 = 0xC9;

/// None where nothing has been loaded yet.
fn code_at(place: BankedAddress, machine: &Machine) -> Option<[u8; 4]> {
    let code = [0, 1, 2, 3].map(|offset| place.plus(offset).peek(machine).unwrap_or(0));
    (code != [0; 4] && !machine.memory.is_system_code(place.address)).then_some(code)
}

impl SymbolFile {
    /// A warning, unless it fits.
    pub fn staleness(&self, machine: &Machine) -> Option<Diagnostic> {
        let evidence = self.wrong_line(machine).or_else(|| self.wrong_calls(machine))?;
        let message = format!("{} is stale, and does not fit the code: {evidence}", self.name);
        let help = "assemble it again, so that the code and its symbols are made together";
        Some(Diagnostic::warning(Code::Symbols, message).with_help(help))
    }

    fn wrong_line(&self, machine: &Machine) -> Option<String> {
        let mut compared = 0;
        let mut wrong = Vec::new();
        for (place, line) in self.line_starts() {
            let row = Row::of(&line.source.text[line.source.line(line.row)]);
            let Some((written, code)) = row.shape().zip(code_at(place, machine)) else { continue };
            let found = Disassembly::of(place.address, code).text;
            compared += 1;
            if shape(&found) != written {
                wrong.push(format!("{line} has `{}`, where memory has `{found}`", row.statement));
            }
        }
        let is_stale = wrong.len() > CHANGES_ALLOWED.min(compared / 10);
        if is_stale { wrong.into_iter().next() } else { None }
    }

    /// Routines have labels, so calls that mostly lead between them are those of other code.
    fn wrong_calls(&self, machine: &Machine) -> Option<String> {
        let extent = self.extent.as_ref()?;
        let mut calls = std::collections::BTreeMap::new();
        for mut place in self.labels.keys().copied() {
            for _ in 0..RUN {
                let Some(code) = code_at(place, machine) else { break };
                match code {
                    [CALL, low, high, _] => {
                        _ = calls.insert(place, u16::from_le_bytes([low, high]))
                    }
                    [JR | JP | RET, ..] => break,
                    _ => {}
                }
                place = place.plus(Disassembly::of(place.address, code).length);
                if self.labels.contains_key(&place) {
                    break;
                }
            }
        }
        calls.retain(|_, target| extent.contains(target));
        let strays = calls.values().filter(|target| !self.targets.contains(target)).count();
        (strays >= FEWEST_CALLS && 2 * strays > calls.len())
            .then(|| format!("{strays} of {} calls lead where it has no label", calls.len()))
    }
}
