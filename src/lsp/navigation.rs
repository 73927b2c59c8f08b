//! Definitions, references and the outline.

use std::ops::Range;

use lsp_types::{
    DocumentHighlight, DocumentHighlightKind, DocumentSymbol, Location, Position, ReferenceContext,
    SymbolKind,
};

use super::workspace::View;
use crate::basic::{Occurrence, Role, Section, SectionKind, Symbol};

/// A jump to a line that is missing goes to the next one. A variable has a definition wherever it
/// is created.
pub fn definitions(view: &View, symbol: &Symbol) -> Vec<Range<usize>> {
    let listing = view.listing();
    if let &Symbol::Line(number) = symbol {
        let line = listing.lines.iter().find(|line| line.number >= number);
        return line.map(|line| line.number_span(&listing.source)).into_iter().collect();
    }
    let occurrences = view.analysis.index.occurrences(symbol).iter();
    occurrences.filter(|it| it.role == Role::Definition).map(|it| it.span.clone()).collect()
}

pub fn definition(view: &View, position: Position) -> Vec<Location> {
    let symbol = view.symbol_at(position);
    let spans = symbol.into_iter().flat_map(|(symbol, _)| definitions(view, symbol));
    spans.map(|span| view.location(span)).collect()
}

fn occurrences(view: &View, position: Position) -> &[Occurrence] {
    view.symbol_at(position).map_or(&[], |(symbol, _)| view.analysis.index.occurrences(symbol))
}

pub fn references(view: &View, position: Position, context: ReferenceContext) -> Vec<Location> {
    let all = occurrences(view, position).iter();
    let wanted = all.filter(|it| context.include_declaration || it.role == Role::Reference);
    wanted.map(|it| view.location(it.span.clone())).collect()
}

pub fn highlights(view: &View, position: Position) -> Vec<DocumentHighlight> {
    let highlights = occurrences(view, position).iter().filter_map(|it| {
        let kind = match it.role {
            Role::Definition => DocumentHighlightKind::Write,
            Role::Reference => DocumentHighlightKind::Read,
        };
        Some(DocumentHighlight { range: view.range(it.span.clone())?, kind: Some(kind) })
    });
    highlights.collect()
}

pub fn outline(view: &View) -> Vec<DocumentSymbol> {
    let symbols = view.listing().outline(&view.analysis.index).into_iter().filter_map(|section| {
        let Section { kind, name, remark, span, head } = section;
        let kind = match kind {
            SectionKind::Subroutine => SymbolKind::Function,
            SectionKind::Label => SymbolKind::Key,
            SectionKind::Function => SymbolKind::Operator,
        };
        let range = view.range(span)?;
        let head = view.range(head)?;
        Some(DocumentSymbol::new(name, Some(remark), kind, None, None, range, head, None))
    });
    symbols.collect()
}
