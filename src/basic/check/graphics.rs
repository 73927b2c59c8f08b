//! The 128K takes the codes of UDGs T and U for its two new keywords, and prints them as those.

use crate::basic::charset::{self, FIRST_UDG, UDG_COUNT};
use crate::basic::source_map::{SourceLine, each_statement};
use crate::basic::syntax::{Kind, Node};
use crate::basic::{Diagnostic, Source, keyword};
use crate::diagnostic::Code;
use crate::machine::Model;

/// The code of the warning.
/// One warning for each such UDG, at the first string or CHR$ that has it.
pub fn udgs_that_are_keywords(
    lines: &[SourceLine],
    model: Model,
    source: &Source,
) -> Vec<Diagnostic> {
    let lost = (FIRST_UDG..FIRST_UDG + UDG_COUNT).filter(|&code| keyword::is_keyword(code, model));
    let warnings = lost.filter_map(|code| {
        let span = each_statement(lines).find_map(|(line, statement)| {
            Some(line.span(find_use(code, &line.text, &statement.parts)?, source))
        })?;
        let letter = char::from(b'A' + code - FIRST_UDG);
        let spelling = keyword::spelling(code)?;
        let message = format!("on the {model}, UDG {letter} prints as {spelling}");
        let help = "use one of the UDGs from A to S, or run it on a 48K";
        Some(Diagnostic::warning(Code::UdgIsKeyword, message).at(span).with_help(help))
    });
    warnings.collect()
}

fn find_use(code: u8, line: &[u8], nodes: &[Node]) -> Option<std::ops::Range<usize>> {
    nodes.iter().find_map(|node| match node.kind {
        // After USR, a UDG only gives an address.
        Kind::Function(keyword::USR) => None,
        Kind::Function(keyword::CHR) if node.children[0].constant() == Some(code.into()) => {
            Some(node.children[0].span.clone())
        }
        Kind::String { .. } => {
            let mut at = node.span.start;
            while *line[..node.span.end].get(at)? != code {
                at += 1 + charset::operand_count(line[at]);
            }
            Some(at..at + 1)
        }
        _ => find_use(code, line, &node.children),
    })
}
