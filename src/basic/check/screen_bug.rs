//! The ROM's SCREEN$ stacks its result twice. The spare copy does no harm unless another value was
//! already waiting, in which case it is taken for that value.

use crate::basic::keyword::{DATA, INPUT, LPRINT, PRINT, READ, SCREEN, STEP, TO};
use crate::basic::source_map::{SourceLine, each_statement};
use crate::basic::syntax::{Kind, Node};
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::{Code, Remedy, Setting};
use crate::machine::RomFix;

/// One warning for each statement that has such a SCREEN$.
pub fn spoilt(lines: &[SourceLine], source: &Source) -> Vec<Diagnostic> {
    let warnings = each_statement(lines).filter_map(|(line, statement)| {
        // These deal with each value before they work out the next.
        let is_list = matches!(statement.command, Some(PRINT | LPRINT | INPUT | DATA | READ));
        let mut is_waiting = false;
        let screen = statement.parts.iter().find_map(|part| {
            is_waiting |= !is_list && matches!(part.kind, Kind::Mark(b',') | Kind::Clause(TO | STEP));
            first_spoilt(part, is_waiting)
        })?;
        let message = "the ROM's bug in SCREEN$ will spoil this expression";
        let warning = Diagnostic::warning(Code::ScreenBug, message)
            .at(line.span(screen.span.start..screen.span.start + 1, source))
            .with_remedy(Remedy { setting: Setting::RomFix(RomFix::Screen), effect: "corrects it" })
            .with_help("so does a `# rom-fix: screen` line; for a real Spectrum, LET a string take the SCREEN$ first");
        Some(warning)
    });
    warnings.collect()
}

/// `is_waiting` says whether a value is on the stack as `node` begins.
fn first_spoilt(node: &Node, is_waiting: bool) -> Option<&Node> {
    if is_waiting && node.kind == Kind::Function(SCREEN) {
        return Some(node);
    }
    let stacks_each = matches!(node.kind, Kind::Operation | Kind::Clause(_));
    let mut children = node.children.iter().enumerate();
    children
        .find_map(|(index, it)| first_spoilt(it, if index == 0 { is_waiting } else { stacks_each }))
}
