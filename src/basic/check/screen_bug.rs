//! The ROM's SCREEN$ stacks its result twice. The spare copy does no harm unless another value was
//! already waiting, in which case it is taken for that value.

use crate::basic::keyword::{
    self, AND, AT, DATA, DEF_FN, FN, FOR, INPUT, LET, LPRINT, NOT, OR, PRINT, SCREEN, STEP, TO,
};
use crate::basic::scanner::{Item, Statement};
use crate::basic::source_map::SourceLine;
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::Code;

/// The code of the warning.
pub fn spoilt(line: &SourceLine, statement: &Statement, source: &Source) -> Option<Diagnostic> {
    let bytes = statement.items[first_spoilt(statement)?].1.clone();
    let warning = Diagnostic::warning(Code::ScreenBug, "the ROM's bug in SCREEN$ will spoil this expression")
        .with_help("use --rom-fix screen, or a `# rom-fix: screen` line; for a real Spectrum, LET a string take the SCREEN$ first");
    Some(warning.at(line.span(bytes, source)))
}

/// The first SCREEN$ that comes, past any functions, brackets and signs, after an operator or an
/// earlier argument.
fn first_spoilt(statement: &Statement) -> Option<usize> {
    let command = statement.command().unwrap_or(0);
    let (mut is_waiting, mut depth) = (false, 0);
    let (mut is_past_assignment, mut is_in_at) = (false, false);
    for (index, pair) in (1..).zip(statement.items.windows(2)) {
        let (follows_value, item) = (ends_value(&pair[0].0), &pair[1].0);
        let is_call = statement.item(index + 1) == Some(&Item::Symbol(b'('));
        if is_waiting && *item == Item::Keyword(SCREEN) && is_call {
            return Some(index);
        }
        is_waiting = match *item {
            Item::Symbol(b'(' | b'+' | b'-') if !follows_value => is_waiting,
            Item::Keyword(token @ FN..=NOT) if token != AT => is_waiting,
            Item::Symbol(b'=') if matches!(command, LET | FOR | DEF_FN) => is_past_assignment,
            Item::Symbol(b',') if depth > 0 => false,
            Item::Symbol(b',') if matches!(command, PRINT | LPRINT | INPUT) => is_in_at,
            Item::Symbol(b',') => command != DATA,
            Item::Symbol(symbol) => b"+-*/^=<>".contains(&symbol),
            Item::Keyword(TO | STEP) => depth <= 0,
            Item::Keyword(token) => matches!(token, AND | OR) || keyword::is_comparison(token),
            _ => false,
        };
        match item {
            Item::Symbol(b'(') => depth += 1,
            Item::Symbol(b')') => depth -= 1,
            Item::Symbol(b'=') => is_past_assignment |= depth <= 0,
            Item::Symbol(b';' | b'\'') => is_in_at = false,
            Item::Keyword(AT) => is_in_at = true,
            _ => {}
        }
    }
    None
}

fn ends_value(item: &Item) -> bool {
    match item {
        Item::Keyword(token) => keyword::is_value(*token),
        Item::Symbol(symbol) => *symbol == b')',
        _ => true,
    }
}
