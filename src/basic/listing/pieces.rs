//! What each stretch of a listing's text was read as.

use std::ops::Range;

use super::Listing;
use crate::basic::index::{Symbol, Target, symbols};
use crate::basic::keyword::{PEEK, POKE, REM};
use crate::basic::number;
use crate::basic::scanner::{Item, Statement, statements};
use crate::basic::source_map::SourceLine;
use crate::basic::text::{directive, is_directive};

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
        pieces.sort_by_key(|piece| piece.span.start);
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
        for statement in statements(&line.text) {
            let kinds = kinds(&statement, &line.text);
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
fn kinds(statement: &Statement, line: &[u8]) -> Vec<PieceKind> {
    let (mentions, target) = (symbols(statement), Target::of(statement, line));
    let mut mentions = mentions.iter().peekable();
    let mut wants_address = false;
    let kind = |(item, bytes): &(Item, Range<usize>)| {
        let symbol = mentions.next_if(|(.., its_bytes)| its_bytes == bytes).map(|it| &it.0);
        let is_address = wants_address;
        wants_address = matches!(item, Item::Keyword(PEEK | POKE))
            || wants_address && *item == Item::Symbol(b'(');
        match (item, symbol) {
            (Item::Name(_), Some(Symbol::Function(_))) => PieceKind::Function,
            (Item::Name(_), Some(Symbol::Parameter { .. })) => PieceKind::Parameter,
            (Item::Name(_), _) => PieceKind::Variable,
            (Item::Number(_), _) if matches!(target, Some(Target::Line(_, ref it)) if it == bytes) => {
                PieceKind::Line
            }
            (&Item::Number(Some(value)), _) if is_address => {
                PieceKind::Address(number::unpack(value) as u16)
            }
            (Item::Number(_), _) => PieceKind::Number,
            (Item::String, _) => PieceKind::String,
            (&Item::Keyword(token), _) => PieceKind::Keyword(token),
            (&Item::Symbol(symbol), _) => PieceKind::Symbol(symbol),
        }
    };
    statement.items.iter().map(kind).collect()
}
