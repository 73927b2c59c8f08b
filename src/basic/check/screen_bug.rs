//! The ROM's SCREEN$ stacks its result twice. The spare copy does no harm unless another value was
//! already waiting, in which case it is taken for that value.

use super::lints::Finding;
use crate::basic::Diagnostic;
use crate::basic::keyword::{
    self, AND, AT, DATA, FOR, INPUT, LET, LPRINT, NOT, OR, PRINT, SCREEN, STEP, TO,
};
use crate::basic::program::{Item, Statement};

/// The code of the warning.
pub const SCREEN_BUG: &str = "screen-bug";

pub fn spoilt(statement: &Statement) -> Vec<Finding> {
    let is_function = |index: usize| {
        statement.item(index) == Some(&Item::Keyword(SCREEN))
            && statement.item(index + 1) == Some(&Item::Symbol(b'('))
    };
    let first = (0..statement.items.len())
        .find(|&index| is_function(index) && has_waiting_value(statement, index));
    let warning = Diagnostic::warning(SCREEN_BUG, "the ROM's bug in SCREEN$ will spoil this expression")
        .help("use --rom-fix screen, or a `# rom-fix: screen` line; for a real Spectrum, LET a string take the SCREEN$ first");
    first.map(|index| (warning, statement.items[index].1.clone())).into_iter().collect()
}

/// Looks back past functions, brackets and signs, for an operator or an earlier argument.
fn has_waiting_value(statement: &Statement, index: usize) -> bool {
    let items: Vec<&Item> = statement.items[..index].iter().map(|(item, _)| item).collect();
    let command = statement.command().unwrap_or(0);
    let depth_at = |at: usize| {
        let count =
            |symbol| items[..at].iter().filter(|item| ***item == Item::Symbol(symbol)).count();
        count(b'(').saturating_sub(count(b')'))
    };
    let ends_value = |item: &Item| match item {
        Item::Keyword(token) => keyword::is_value(*token),
        Item::Symbol(symbol) => *symbol == b')',
        _ => true,
    };
    for at in (1..index).rev() {
        return match *items[at] {
            Item::Symbol(b'(') if !ends_value(items[at - 1]) => continue,
            Item::Symbol(b'+' | b'-') if !ends_value(items[at - 1]) => continue,
            Item::Keyword(keyword::FN..=NOT) if *items[at] != Item::Keyword(AT) => continue,
            Item::Symbol(b'=') if matches!(command, LET | FOR | keyword::DEF_FN) => (0..at)
                .any(|earlier| *items[earlier] == Item::Symbol(b'=') && depth_at(earlier) == 0),
            Item::Symbol(b',') if depth_at(at) > 0 => false,
            Item::Symbol(b',') if matches!(command, PRINT | LPRINT | INPUT) => {
                let item_start = items[..at]
                    .iter()
                    .rev()
                    .find(|item| matches!(item, Item::Keyword(AT) | Item::Symbol(b';' | b'\'')));
                item_start == Some(&&Item::Keyword(AT))
            }
            Item::Symbol(b',') => command != DATA,
            Item::Symbol(symbol) => b"+-*/^=<>".contains(&symbol),
            Item::Keyword(TO | STEP) => depth_at(at) == 0,
            Item::Keyword(token) => matches!(token, AND | OR) || keyword::is_comparison(token),
            _ => false,
        };
    }
    false
}
