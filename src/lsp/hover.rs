//! What is shown for the word under the mouse.

use lsp_types::{Hover, Position};

use super::manual::{Keyword, system_variable_markdown};
use super::messages::markdown;
use super::navigation::definitions;
use super::workspace::View;
use crate::basic::{LineName, Piece, PieceKind, Role, Symbol};

pub fn hover(view: &View, position: Position) -> Option<Hover> {
    let offset = view.offset(position)?;
    let pieces = view.listing().pieces_around(offset);
    let under = pieces.iter().find(|it| it.span.contains(&offset));
    let about_piece = under.and_then(|Piece { kind, span }| match *kind {
        PieceKind::Keyword(token) => Some((Keyword::of(token)?.markdown(), span)),
        PieceKind::Address(address) => Some((system_variable_markdown(address)?, span)),
        _ => None,
    });
    let (text, span) = about_piece.or_else(|| {
        let (symbol, occurrence) = view.analysis.index.at(offset)?;
        let is_worth_showing =
            occurrence.role == Role::Reference || matches!(symbol, Symbol::Label(_));
        is_worth_showing.then_some((about_symbol(view, symbol)?, &occurrence.span))
    })?;
    Some(Hover { contents: markdown(text).into(), range: view.range(span.clone()) })
}

/// The line that defines it.
fn about_symbol(view: &View, symbol: &Symbol) -> Option<String> {
    let listing = view.listing();
    let spans = definitions(view, symbol);
    let (heading, start) = match symbol {
        &Symbol::Line(number) => {
            let Some(line) = listing.lines.iter().find(|line| line.number >= number) else {
                return Some(format!("Line {number} is past the last line"));
            };
            let heading = match line.number {
                same if same == number => format!("Line {number}"),
                next => format!("There is no line {number}, so this means line {next}"),
            };
            (heading, line.start)
        }
        Symbol::Label(name) => {
            let number = LineName::Label(name.clone()).number(Some(listing)).ok()?;
            let line = listing.lines.iter().find(|line| line.number == number);
            (format!("Line {number}"), line.map_or(spans.first()?.start, |line| line.start))
        }
        Symbol::Variable(_) if spans.len() > 1 => {
            (format!("Set in {} places, such as", spans.len()), spans[0].start)
        }
        Symbol::Variable(_) => ("Set in".into(), spans.first()?.start),
        Symbol::Function(_) | Symbol::Parameter { .. } => {
            ("Defined in".into(), spans.first()?.start)
        }
    };
    // Indented code cannot be ended by anything in the line, as a fence could.
    let row = &listing.source.text[listing.source.line_around(start)];
    Some(format!("{heading}:\n\n    {}", row.trim()))
}
