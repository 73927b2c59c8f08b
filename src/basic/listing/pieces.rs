//! What each stretch of a listing's text was read as.

use std::ops::Range;

use super::Listing;
use super::line::SourceLine;
use crate::basic::keyword::{PEEK, POKE, REM};
use crate::basic::syntax::{Item, Kind, Statement, Symbol};
use crate::basic::text::{directive, is_directive};
use crate::sorting::Sorting;

pub struct Piece {
    pub kind: PieceKind,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    Keyword(u8),
    Symbol(u8),
    Variable,
    Function,
    Parameter,
    Number,
    /// A number that PEEK or POKE takes for an address.
    Address(u16),
    /// A line's number or a label, where it is defined or used.
    Line,
    String,
    /// A comment, or what follows REM.
    Comment,
    Directive,
}

impl Listing {
    /// In the source's order. None overlaps another.
    pub fn pieces(&self) -> Vec<Piece> {
        let source = &self.source;
        let labels = self.labels.iter().map(|it| Piece { kind: PieceKind::Line, span: it.clone() });
        // A row of code may begin as a comment does, and then its own pieces come first.
        let comments = source.lines().filter_map(|row| {
            let text = source.text[row.clone()].trim_start();
            let is_allowance = directive(text).is_some_and(|(key, _)| key == "allow");
            let kind = match is_directive(text) || is_allowance {
                true => PieceKind::Directive,
                false => PieceKind::Comment,
            };
            text.starts_with(['#', ';'])
                .then(|| Piece { kind, span: row.end - text.len()..row.end })
        });
        let code = self.lines.iter().flat_map(|line| self.pieces_of(line));
        let mut pieces: Vec<_> = labels.chain(code).chain(comments).collect();
        pieces.retain(|piece| !piece.span.is_empty());
        pieces.order_by_key(|piece| piece.span.start);
        pieces.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        pieces
    }

    /// Those of the line that an offset is in.
    pub fn pieces_around(&self, offset: usize) -> Vec<Piece> {
        let line = self.lines.iter().find(|line| line.extent().contains(&offset));
        line.map(|line| self.pieces_of(line)).unwrap_or_default()
    }

    fn pieces_of(&self, line: &SourceLine) -> Vec<Piece> {
        let mut pieces =
            vec![Piece { kind: PieceKind::Line, span: line.number_span(&self.source) }];
        for statement in line.statements.iter() {
            let kinds = kinds(statement);
            for ((_, bytes), kind) in statement.items.iter().zip(kinds) {
                let is_remark = kind == PieceKind::Keyword(REM);
                let end = if is_remark { bytes.start + 1 } else { bytes.end };
                let span = line.span(bytes.start..end, &self.source);
                let is_label =
                    kind == PieceKind::Number && self.source.text[span.start..].starts_with('@');
                pieces.push(Piece { kind: if is_label { PieceKind::Line } else { kind }, span });
                pieces.extend(is_remark.then(|| Piece {
                    kind: PieceKind::Comment,
                    span: line.span(end..bytes.end, &self.source),
                }));
            }
        }
        pieces
    }
}

/// One for each item.
fn kinds(statement: &Statement) -> Vec<PieceKind> {
    let symbols = statement.symbols().into_iter().map(|(symbol, _, bytes)| {
        let kind = match symbol {
            Symbol::Function(_) => PieceKind::Function,
            Symbol::Parameter { .. } => PieceKind::Parameter,
            Symbol::Variable(_) => PieceKind::Variable,
            Symbol::Line(_) | Symbol::Label(_) => PieceKind::Line,
        };
        (bytes.start, kind)
    });
    let poked = if statement.command == Some(POKE) { statement.parts.first() } else { None };
    let peeks = statement.nodes().filter(|node| node.kind == Kind::Function(PEEK));
    let addresses = peeks.map(|peek| &peek.children[0]).chain(poked).filter_map(|address| {
        // In `23672+i`, the first number is the one that says where.
        let mut first = address.unbracketed();
        while first.kind == Kind::Operation {
            first = &first.children[0];
        }
        Some((first.span.start, PieceKind::Address(first.constant()? as u16)))
    });
    let plain_kind = |(item, _): &(Item, Range<usize>)| match *item {
        Item::Name(_) => PieceKind::Variable,
        Item::Number(_) => PieceKind::Number,
        Item::String => PieceKind::String,
        Item::Keyword(token) => PieceKind::Keyword(token),
        Item::Symbol(symbol) => PieceKind::Symbol(symbol),
    };
    let mut kinds: Vec<_> = statement.items.iter().map(plain_kind).collect();
    for (start, kind) in symbols.chain(addresses) {
        if let Ok(index) = statement.items.binary_search_by_key(&start, |it| it.1.start)
            && matches!(statement.items[index].0, Item::Name(_) | Item::Number(_))
        {
            kinds[index] = kind;
        }
    }
    kinds
}
