//! Warnings about the blocks of bytes that follow a listing on its tape.

use std::ops::Range;

use super::Checker;
use crate::basic::keyword::{CLEAR, CODE, FOR, GO_SUB, GO_TO, LOAD, NEXT, SCREEN};
use crate::basic::syntax::{Load, Target};
use crate::basic::{Diagnostic, Listing, Severity, Source};
use crate::diagnostic::Code;
use crate::machine::{PAGE_SIZE, Stack};

/// The bytes of the ROM's stack that are in use during a LOAD.
const STACK_DEPTH: usize = 24;

pub struct Block {
    /// Its name on the tape, without the spaces after it.
    pub name: Vec<u8>,
    pub start: u16,
    pub length: usize,
    /// The file and the line that ask for it.
    pub file: Source,
    pub row: Range<usize>,
}

/// A LOAD of CODE or of a SCREEN$.
struct CodeLoad {
    /// None if it may be any name.
    name: Option<Vec<u8>>,
    /// None if it gives none, and then none again if it computes one.
    address: Option<Option<f64>>,
    may_repeat: bool,
    /// Unlike a tape, a disk may have a name in capitals.
    is_for_disk: bool,
}

impl Listing {
    pub fn block_warnings(&self, blocks: &[Block]) -> Vec<Diagnostic> {
        let mut checker = Checker::new(self, Severity::Warning);
        let mut loads = loads(self);
        let stacks = stacks(self);
        for Block { name, start, length, file, row } in blocks {
            let mut warn = |message: String, help: String| {
                let warning = Diagnostic::warning(Code::Block, message).with_help(help);
                checker.found.push(warning.at(row.clone()).in_source(file));
            };
            let by_name = loads.iter().position(|it| {
                it.name.as_ref().is_some_and(|own| {
                    own == name || it.is_for_disk && own.eq_ignore_ascii_case(name)
                })
            });
            let Some(index) = by_name.or_else(|| loads.iter().position(|it| it.name.is_none()))
            else {
                let help = "each block needs a `LOAD \"\" CODE` or a `LOAD \"\" SCREEN$`, in the order of these lines";
                warn("this block is never loaded".into(), help.into());
                continue;
            };
            let start = loads[index].address.unwrap_or(Some((*start).into()));
            if !loads[index].may_repeat {
                loads.remove(index);
            }
            let Some(start) = start.map(|it| it as usize) else { continue };
            let overlaps = |stack: &Range<usize>| start < stack.end && stack.start < start + length;
            let end_of_ram = usize::from(self.model.record().ramtop).next_multiple_of(PAGE_SIZE);
            if start + length > end_of_ram {
                let message =
                    format!("this block would go past the end of the {}'s RAM", self.model);
                warn(message, format!("that ends at {}", end_of_ram - 1));
            } else if !stacks.is_empty() && stacks.iter().all(overlaps) {
                let top = stacks[0].end;
                let ramtop = start.saturating_sub(1);
                let message =
                    format!("this block would land on the stack, which is just below {top}");
                warn(message, format!("`CLEAR {ramtop}` before its LOAD moves the stack below it"));
            }
        }
        checker.shown()
    }
}

fn loads(listing: &Listing) -> Vec<CodeLoad> {
    let jumps =
        listing.each_statement().filter(|(_, it)| matches!(it.command, Some(GO_TO | GO_SUB)));
    let earliest_target = jumps
        .filter_map(|(line, jump)| match jump.target(&line.text)? {
            Target::Line(number, _) => Some(number),
            Target::Computed(_) => Some(0),
        })
        .min();
    let mut loads = Vec::new();
    let mut open_loops = 0_usize;
    for (line, statement) in listing.each_statement() {
        let acting = statement.acting();
        match (acting.command, acting.clause(CODE).or(acting.clause(SCREEN))) {
            (Some(FOR), _) => open_loops += 1,
            (Some(NEXT), _) => open_loops = open_loops.saturating_sub(1),
            (Some(LOAD), Some(clause)) => {
                let load = Load::of(statement, line.number, &line.text);
                let is_for_disk = load.as_ref().is_some_and(|it| it.is_for_disk);
                let name = load.and_then(|it| it.name).filter(|name| !name.is_empty());
                loads.push(CodeLoad {
                    is_for_disk,
                    name: name.map(|it| it[..it.len().min(10)].trim_ascii_end().into()),
                    address: clause.children.first().map(|it| it.address(&line.text)),
                    may_repeat: open_loops > 0
                        || earliest_target.is_some_and(|it| it <= line.number),
                });
            }
            _ => {}
        }
    }
    loads
}

/// Each place where the stack may be. It is empty if a CLEAR computes its address.
fn stacks(listing: &Listing) -> Vec<Range<usize>> {
    let clears = listing.each_statement().filter(|(_, it)| it.command == Some(CLEAR));
    let ramtops = clears.filter_map(|(line, clear)| Some(clear.parts.first()?.address(&line.text)));
    // The two bytes at RAMTOP only mark the end of the GO SUBs.
    let tops: Option<Vec<_>> = ramtops.map(|it| Some((it? as usize).saturating_sub(1))).collect();
    let tops = match (listing.model.rom().stack, tops) {
        (Stack::Below(top), _) => vec![top.into()],
        (_, Some(tops)) if tops.is_empty() => vec![usize::from(listing.model.record().ramtop) - 1],
        (_, tops) => tops.unwrap_or_default(),
    };
    tops.into_iter().map(|top| top.saturating_sub(STACK_DEPTH)..top).collect()
}
