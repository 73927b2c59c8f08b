//! Semantic tokens. They show how the listing has been read, so a name is never coloured as a keyword.

use std::rc::Rc;

use lsp_types::{
    Position, Range, SemanticToken, SemanticTokenTypes as Type, SemanticTokens,
    SemanticTokensLegend,
};
use serde::de::IgnoredAny;

use super::messages::Answer;
use super::workspace::View;
use crate::basic::{PieceKind, keyword};

const TYPES: [Type; 10] = [
    Type::Keyword,
    Type::Function,
    Type::Operator,
    Type::Variable,
    Type::Parameter,
    Type::Number,
    Type::String,
    Type::Comment,
    Type::Macro,
    Type::Label,
];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(String::from).into(),
        token_modifiers: Vec::new(),
    }
}

/// Its place in the legend.
fn type_of(kind: PieceKind) -> Option<u32> {
    let wanted = match kind {
        PieceKind::Keyword(token) if keyword::is_comparison(token) => Type::Operator,
        PieceKind::Keyword(keyword::FN | keyword::AT | keyword::TAB) => Type::Keyword,
        PieceKind::Keyword(keyword::RND..=keyword::CHR) | PieceKind::Function => Type::Function,
        PieceKind::Keyword(_) => Type::Keyword,
        PieceKind::Symbol(b'+' | b'-' | b'*' | b'/' | b'^' | b'<' | b'=' | b'>') => Type::Operator,
        PieceKind::Symbol(_) => return None,
        PieceKind::Variable => Type::Variable,
        PieceKind::Parameter => Type::Parameter,
        PieceKind::Number | PieceKind::Address(_) => Type::Number,
        PieceKind::String => Type::String,
        PieceKind::Comment => Type::Comment,
        PieceKind::Directive => Type::Macro,
        PieceKind::Line => Type::Label,
    };
    (0..).zip(TYPES).find(|(_, it)| *it == wanted).map(|(index, _)| index)
}

pub fn tokens(view: &View, _: IgnoredAny) -> Answer<SemanticTokens> {
    let mut data = Vec::new();
    let mut last = Position::new(0, 0);
    for piece in view.listing().pieces() {
        let (text, span) = view.in_file(piece.span);
        let Some(token_type) = type_of(piece.kind) else { continue };
        if !Rc::ptr_eq(text, &view.text) {
            continue;
        }
        // A token may not go on to another line, as a wrapped string does.
        for row in text.source.line_of(span.start)..=text.source.line_of(span.end) {
            let row = text.source.line(row);
            let Range { start, end } = text.range(span.start.max(row.start)..span.end.min(row.end));
            if start < end {
                let from = if start.line == last.line { last.character } else { 0 };
                data.push(SemanticToken {
                    delta_line: start.line - last.line,
                    delta_start: start.character - from,
                    length: end.character.saturating_sub(start.character),
                    token_type,
                    token_modifiers_bitset: 0,
                });
                last = start;
            }
        }
    }
    Ok(SemanticTokens { result_id: None, data })
}
