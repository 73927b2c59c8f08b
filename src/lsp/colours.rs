//! Semantic tokens. They show how the listing has been read, so a name is never coloured as a keyword.

use std::rc::Rc;

use lsp_types::{Position, Range};

use super::workspace::View;
use crate::basic::{PieceKind, keyword};

pub const TYPES: [&str; 10] = [
    "keyword",
    "function",
    "operator",
    "variable",
    "parameter",
    "number",
    "string",
    "comment",
    "macro",
    "label",
];

/// Its place in the legend.
fn type_of(kind: PieceKind) -> Option<u32> {
    let wanted = match kind {
        PieceKind::Keyword(token) if keyword::is_comparison(token) => "operator",
        PieceKind::Keyword(keyword::FN | keyword::AT | keyword::TAB) => "keyword",
        PieceKind::Keyword(keyword::RND..=keyword::CHR) | PieceKind::Function => "function",
        PieceKind::Keyword(_) => "keyword",
        PieceKind::Symbol(b'+' | b'-' | b'*' | b'/' | b'^' | b'<' | b'=' | b'>') => "operator",
        PieceKind::Symbol(_) => return None,
        PieceKind::Variable => "variable",
        PieceKind::Parameter => "parameter",
        PieceKind::Number | PieceKind::Address(_) => "number",
        PieceKind::String => "string",
        PieceKind::Comment => "comment",
        PieceKind::Directive => "macro",
        PieceKind::Line => "label",
    };
    TYPES.iter().position(|&it| it == wanted).map(|index| index as u32)
}

/// Five numbers for each: its line and its start, from the one before; its length; its type; and no modifiers.
pub fn tokens(view: &View) -> Vec<u32> {
    let mut data = Vec::new();
    let mut last = Position::new(0, 0);
    for piece in view.listing().pieces() {
        let (text, span) = view.in_file(piece.span);
        let Some(kind) = type_of(piece.kind) else { continue };
        if !Rc::ptr_eq(text, &view.text) {
            continue;
        }
        // A token may not go on to another line, as a wrapped string does.
        for row in text.source.line_of(span.start)..=text.source.line_of(span.end) {
            let row = text.source.line(row);
            let Range { start, end } = text.range(span.start.max(row.start)..span.end.min(row.end));
            if start < end {
                let from = if start.line == last.line { last.character } else { 0 };
                let length = end.character.saturating_sub(start.character);
                data.extend([start.line - last.line, start.character - from, length, kind, 0]);
                last = start;
            }
        }
    }
    data
}
