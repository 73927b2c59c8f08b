//! Warnings about the blocks of bytes that follow a listing on its tape.

use std::ops::Range;

use crate::basic::keyword::{CLEAR, CODE, FOR, GO_SUB, GO_TO, LOAD, NEXT, SCREEN};
use crate::basic::source_map::{SourceLine, each_statement};
use crate::basic::syntax::{Node, Target};
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::Code;
use crate::machine::{Model, Stack};

/// The bytes of the ROM's stack that are in use during a LOAD.
const STACK_DEPTH: usize = 24;

pub struct Block<'a> {
    /// Its name on the tape, without the spaces after it.
    pub name: Vec<u8>,
    pub start: u16,
    pub length: usize,
    /// The file and the line that ask for it.
    pub file: &'a Source,
    pub row: Range<usize>,
}

/// A LOAD of CODE or of a SCREEN$.
struct Load<'a> {
    /// None if it may be any name.
    name: Option<&'a [u8]>,
    address: Option<&'a Node>,
    may_repeat: bool,
}

pub fn block_warnings(blocks: &[Block], lines: &[SourceLine], model: Model) -> Vec<Diagnostic> {
    let mut loads = loads(lines);
    let stacks = stacks(lines, model);
    let mut warnings = Vec::new();
    for block in blocks {
        let warning = |message: String| {
            Diagnostic::warning(Code::Block, message).at(block.row.clone()).in_source(block.file)
        };
        let by_name = loads.iter().position(|it| it.name == Some(&block.name));
        let Some(index) = by_name.or_else(|| loads.iter().position(|it| it.name.is_none())) else {
            let help = "each block needs a `LOAD \"\" CODE` or a `LOAD \"\" SCREEN$`, in the order of these lines";
            warnings.push(warning("this block is never loaded".into()).with_help(help));
            continue;
        };
        let start = loads[index].address.map_or(Some(block.start.into()), Node::constant);
        if !loads[index].may_repeat {
            loads.remove(index);
        }
        let Some(start) = start.map(|it| it as usize) else { continue };
        let overlaps =
            |stack: &Range<usize>| start < stack.end && stack.start < start + block.length;
        if !stacks.is_empty() && stacks.iter().all(overlaps) {
            let message = format!(
                "this block would land on the stack, which is just below {}",
                stacks[0].end
            );
            let help = format!(
                "`CLEAR {}` before its LOAD moves the stack below it",
                start.saturating_sub(1)
            );
            warnings.push(warning(message).with_help(help));
        }
    }
    warnings
}

fn loads(lines: &[SourceLine]) -> Vec<Load<'_>> {
    let jumps = each_statement(lines).filter(|(_, it)| matches!(it.command, Some(GO_TO | GO_SUB)));
    let earliest_target = jumps
        .filter_map(|(line, jump)| match jump.target(&line.text)? {
            Target::Line(number, _) => Some(number),
            Target::Computed(_) => Some(0),
        })
        .min();
    let mut loads = Vec::new();
    let mut open_loops = 0_usize;
    for (line, statement) in each_statement(lines) {
        match (statement.command, statement.clause(CODE).or(statement.clause(SCREEN))) {
            (Some(FOR), _) => open_loops += 1,
            (Some(NEXT), _) => open_loops = open_loops.saturating_sub(1),
            (Some(LOAD), Some(clause)) => {
                let name = statement.parts[0].inside_quotes().filter(|name| !name.is_empty());
                loads.push(Load {
                    name: name
                        .map(|it| line.text[it.start..it.end.min(it.start + 10)].trim_ascii_end()),
                    address: clause.children.first(),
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
fn stacks(lines: &[SourceLine], model: Model) -> Vec<Range<usize>> {
    let clears = each_statement(lines).filter(|(_, it)| it.command == Some(CLEAR));
    let ramtops = clears.filter_map(|(_, clear)| clear.parts.first()).map(Node::constant);
    // The two bytes at RAMTOP only mark the end of the GO SUBs.
    let tops: Option<Vec<_>> = ramtops.map(|it| Some((it? as usize).saturating_sub(1))).collect();
    let tops = match (model.rom().stack, tops) {
        (Stack::Below(top), _) => vec![top.into()],
        (_, Some(tops)) if tops.is_empty() => vec![usize::from(model.record().ramtop) - 1],
        (_, tops) => tops.unwrap_or_default(),
    };
    tops.into_iter().map(|top| top.saturating_sub(STACK_DEPTH)..top).collect()
}
