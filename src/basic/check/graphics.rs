//! The 128K takes the codes of UDGs T and U for its two new keywords, and prints them as those.

use crate::basic::charset::{self, FIRST_UDG, UDG_COUNT};
use crate::basic::scanner::{Item, Statement};
use crate::basic::source_map::SourceLine;
use crate::basic::{Diagnostic, Source, keyword};
use crate::diagnostic::Code;
use crate::machine::Model;

/// The code of the warning.
/// One warning for each such UDG, at the first string or CHR$ that has it.
pub fn udgs_that_are_keywords(
    statements: &[(&SourceLine, Statement)],
    model: Model,
    source: &Source,
) -> Vec<Diagnostic> {
    let lost = (FIRST_UDG..FIRST_UDG + UDG_COUNT).filter(|&code| keyword::is_keyword(code, model));
    let warnings = lost.filter_map(|code| {
        let span = statements.iter().find_map(|(line, statement)| {
            Some(line.span(find_use(code, line, statement)?, source))
        })?;
        let (letter, spelling) = (char::from(b'A' + code - FIRST_UDG), keyword::spelling(code)?);
        let message = format!("on the {model}, UDG {letter} prints as {spelling}");
        let help = "use one of the UDGs from A to S, or run it on a 48K";
        Some(Diagnostic::warning(Code::UdgIsKeyword, message).at(span).with_help(help))
    });
    warnings.collect()
}

fn find_use(code: u8, line: &SourceLine, statement: &Statement) -> Option<std::ops::Range<usize>> {
    let is_after = |index: usize, distance: usize, token: u8| {
        index.checked_sub(distance).and_then(|it| statement.item(it)) == Some(&Item::Keyword(token))
    };
    // After USR, a UDG only gives an address.
    statement.items.iter().enumerate().find_map(|(index, (item, bytes))| match *item {
        Item::String if !is_after(index, 1, keyword::USR) => {
            let mut at = bytes.start;
            while *line.text[..bytes.end].get(at)? != code {
                at += 1 + charset::operand_count(line.text[at]);
            }
            Some(at..at + 1)
        }
        Item::Number(Some([0, 0, low, 0, 0])) if low == code => (is_after(index, 1, keyword::CHR)
            && !is_after(index, 2, keyword::USR))
        .then(|| bytes.clone()),
        _ => None,
    })
}
