//! How a program came to be where it is: its GO SUB callers, and the DATA that it read last.

use std::ops::Range;

use super::evaluating::StatementStart;
use super::report::Place;
use super::sysvar;
use crate::basic::keyword::{DATA, READ, RESTORE};
use crate::basic::syntax::{Kind, Program, statements, write_statement};
use crate::machine::{Machine, Model};

/// The byte at RAMTOP, which stands where the high byte of a caller's line would.
const END_OF_CALLERS: u8 = 0x3E;
const DATADD: u16 = 23639;
/// A subroutine that never returns leaves thousands of callers.
const MOST_CALLERS_SHOWN: usize = 8;

#[derive(Clone, Default)]
pub struct Backtrace {
    /// The latest first.
    pub callers: Vec<Place>,
    /// DATADD and CH_ADD, as offsets in the program.
    after_data: Option<usize>,
    scanning: Option<usize>,
}

/// One item of a DATA statement.
struct DataItem {
    line: u16,
    /// Counted from 1, through the whole line.
    number: usize,
    /// In the program.
    extent: Range<usize>,
    bytes: Vec<u8>,
    ends_line: bool,
}

impl Backtrace {
    /// The ROM must be at a statement or a report. Elsewhere ERR_SP may lead to other things.
    pub fn of(machine: &Machine) -> Self {
        Self::above(machine.peek_word(sysvar::ERR_SP), machine)
    }

    /// At any time in a statement.
    pub fn during(machine: &Machine, start: &StatementStart) -> Self {
        Self::above(start.error_stack, machine)
    }

    fn above(error_stack: u16, machine: &Machine) -> Self {
        let memory = machine.basic_memory();
        let first = error_stack.saturating_add(2);
        let entries = (first..machine.peek_word(sysvar::RAMTOP).saturating_sub(1)).step_by(3);
        let entries = entries.map(|at| [0, 1, 2].map(|offset| memory.peek(at + offset)));
        let callers = entries.take_while(|entry| entry[1] != END_OF_CALLERS).map(Place::before);
        let [after_data, scanning] = [DATADD, sysvar::CH_ADD].map(|pointer| {
            machine.peek_word(pointer).checked_sub(machine.peek_word(sysvar::PROG)).map(usize::from)
        });
        Self { callers: callers.collect(), after_data, scanning }
    }

    /// The item that the next READ will take: its line, its number in that line, and its text.
    pub fn next_data(&self, program: &Program, model: Model) -> Option<(u16, usize, String)> {
        let item = data_items(program).find(|item| Some(item.extent.start) > self.after_data)?;
        Some((item.line, item.number, write_statement(&item.bytes, model)))
    }

    /// Sentences about it. `failed` is the statement that has given an error other than Out of DATA,
    /// and `row_of` says where a line is in the source.
    pub fn notes(
        &self,
        program: &Program,
        failed: Option<Place>,
        model: Model,
        row_of: impl Fn(u16) -> Option<String>,
    ) -> Vec<String> {
        let row = |line: u16| row_of(line).map(|row| format!(" ({row})")).unwrap_or_default();
        let calls: Vec<_> = self.callers.chunk_by(|a, b| a == b).collect();
        let mut notes = Vec::new();
        for same in calls.iter().take(MOST_CALLERS_SHOWN) {
            let times =
                if same.len() > 1 { format!(", {} times", same.len()) } else { String::new() };
            notes.push(match same[0].line {
                Some(line) => format!("called by GO SUB in line {}{}{times}", same[0], row(line)),
                None => format!("called by GO SUB in a command{times}"),
            });
        }
        let others: usize = calls.iter().skip(MOST_CALLERS_SHOWN).map(|same| same.len()).sum();
        notes.extend((others > 0).then(|| format!("and by {others} more: is a RETURN missing?")));

        let describe = |DataItem { number, line, bytes, .. }: &DataItem| {
            let text = write_statement(bytes, model);
            format!("item {number} of the DATA in line {line}{}: {text}", row(*line))
        };
        let is_reading = failed.and_then(|place| command_at(program, place)) == Some(READ);
        if is_reading && let Some(item) = self.scanning.and_then(|at| data_item(program, at)) {
            notes.push(format!("READ was reading {}", describe(&item)));
        } else if let Some(item) = self.after_data.and_then(|at| data_item(program, at)) {
            // RESTORE leaves the pointer at the end of the line before its own, as READ may.
            let is_unsure = item.ends_line && restores_a_line(program);
            let caveat = if is_unsure { "unless RESTORE has come since, " } else { "" };
            notes.push(format!("{caveat}READ last took {}", describe(&item)));
        }
        notes
    }
}

fn command_at(program: &Program, place: Place) -> Option<u8> {
    let line = program.lines().find(|line| Some(line.number) == place.line)?;
    statements(line.text()).get(usize::from(place.statement).checked_sub(1)?)?.command
}

fn restores_a_line(program: &Program) -> bool {
    program.statements().any(|it| it.command == Some(RESTORE) && !it.parts.is_empty())
}

/// The item that an offset in the program is in, or is just after.
fn data_item(program: &Program, offset: usize) -> Option<DataItem> {
    data_items(program).find(|item| (item.extent.start..=item.extent.end).contains(&offset))
}

fn data_items(program: &Program) -> impl Iterator<Item = DataItem> {
    let mut next_line = 0;
    program.lines().flat_map(move |line| {
        let text = line.text();
        let origin = next_line + 4;
        next_line = origin + line.body.len();
        (1..).zip(data_extents(text)).map(move |(number, extent)| DataItem {
            line: line.number,
            number,
            extent: origin + extent.start..origin + extent.end,
            ends_line: extent.end == text.len(),
            bytes: text[extent].into(),
        })
    })
}

fn data_extents(line: &[u8]) -> Vec<Range<usize>> {
    let mut extents = Vec::new();
    for statement in statements(line).iter().filter(|it| it.command == Some(DATA)) {
        let mut start = statement.items[0].1.end;
        for comma in statement.parts.iter().filter(|part| part.kind == Kind::Mark(b',')) {
            extents.push(start..comma.span.start);
            start = comma.span.end;
        }
        extents.push(start..statement.extent.end);
    }
    extents
}
