//! Sound BASIC that a ROM gets wrong.

use std::ops::Range;

use super::Checker;
use crate::basic::charset::{self, FIRST_UDG, UDG_COUNT};
use crate::basic::keyword::{self, CHR, DATA, INPUT, LPRINT, PRINT, READ, SCREEN, STEP, TO, USR};
use crate::basic::syntax::{Kind, Node};
use crate::diagnostic::{Code, Edit, Remedy, Setting};
use crate::machine::RomFix;

impl Checker<'_> {
    /// SCREEN$ stacks its result twice. The spare copy does no harm unless another value was already
    /// waiting, in which case it is taken for that value.
    pub fn screen_bug(&mut self) {
        let mut all = self.listing.each_statement().filter_map(|(line, statement)| {
            // These deal with each value before they work out the next.
            let is_list = matches!(statement.command, Some(PRINT | LPRINT | INPUT | DATA | READ));
            let mut is_waiting = false;
            let spoilt = statement.parts.iter().find_map(|part| {
                is_waiting |=
                    !is_list && matches!(part.kind, Kind::Mark(b',') | Kind::Clause(TO | STEP));
                first_spoilt(part, is_waiting)
            });
            spoilt.map(|at| line.span(at..at + 1, self.source))
        });
        let Some(first) = all.next() else { return };
        let message = match all.count() {
            0 => "the ROM's bug in SCREEN$ will spoil this expression".into(),
            others => {
                format!("the ROM's bug in SCREEN$ will spoil this expression, and {others} more")
            }
        };
        let can_be_fixed =
            !self.listing.is_stored && self.listing.directives.setup.rom_fix.is_none();
        let warning = self.report(Code::ScreenBug, first, message);
        warning.remedy =
            Some(Remedy { setting: Setting::RomFix(RomFix::Screen), effect: "corrects it" });
        warning.edit = can_be_fixed.then(|| Edit::new(0..0, "# rom-fix: screen\n").into());
        warning.help = Some("a `# rom-fix: screen` line asks for the correction; for a real Spectrum, LET a string take the SCREEN$ first".into());
    }

    /// The 128K takes the codes of UDGs T and U for its two new keywords, and prints them as those.
    pub fn udgs_that_are_keywords(&mut self) {
        let model = self.listing.model;
        let udgs = FIRST_UDG..FIRST_UDG + UDG_COUNT;
        for (code, spelling) in keyword::all(model).filter(|(code, _)| udgs.contains(code)) {
            let first = self.listing.each_statement().find_map(|(line, statement)| {
                Some(line.span(find_udg(code, &line.text, &statement.parts)?, self.source))
            });
            let Some(span) = first else { continue };
            let letter = char::from(b'A' + code - FIRST_UDG);
            let message = format!("on the {model}, UDG {letter} prints as {spelling}");
            self.report(Code::UdgIsKeyword, span, message).help =
                Some("use one of the UDGs from A to S, or run it on a 48K".into());
        }
    }
}

/// Where such a SCREEN$ begins. `is_waiting` says whether a value is on the stack as `node` begins.
fn first_spoilt(node: &Node, is_waiting: bool) -> Option<usize> {
    if is_waiting && node.kind == Kind::Function(SCREEN) {
        return Some(node.span.start);
    }
    let stacks_each = matches!(node.kind, Kind::Operation | Kind::Clause(_));
    let mut children = node.children.iter().enumerate();
    children.find_map(|(at, it)| first_spoilt(it, if at == 0 { is_waiting } else { stacks_each }))
}

/// In a string, or after CHR$.
fn find_udg(code: u8, line: &[u8], nodes: &[Node]) -> Option<Range<usize>> {
    nodes.iter().find_map(|node| match node.kind {
        // After USR, a UDG only gives an address.
        Kind::Function(USR) => None,
        Kind::Function(CHR) if node.children[0].constant() == Some(code.into()) => {
            Some(node.children[0].span.clone())
        }
        Kind::String { .. } => {
            let mut at = node.span.start;
            while *line[..node.span.end].get(at)? != code {
                at += 1 + charset::operand_count(line[at]);
            }
            Some(at..at + 1)
        }
        _ => find_udg(code, line, &node.children),
    })
}
