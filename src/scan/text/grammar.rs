//! What is likely to come next in a listed line. It is loose, and forbids nothing: it only puts the
//! readings in order for the ROM to judge.

use super::prose;
use crate::basic::keyword::{self, DIM, FOR, LET, NEXT, READ, REM, THEN};
use crate::scan::letters::FULL_BLOCK;

/// What is added for something that is out of place.
const MISPLACED: f32 = 9.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub place: Place,
    /// The statement has had a keyword that takes two numbers, and no comma yet.
    owes_comma: bool,
    /// Of open brackets.
    depth: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Margin,
    /// After so many digits of the line's number.
    LineNumber(u8),
    Command,
    /// A name is due.
    Variable,
    /// A value is due.
    Operand,
    Digits,
    Name {
        is_capital: bool,
    },
    /// After a whole value.
    Operator,
    /// With the last character, as `prose` tells them apart.
    Quoted(u8),
    Remark(u8),
}

impl State {
    pub const START: Self = Self { place: Place::Margin, owes_comma: false, depth: 0 };

    /// The cost of ending the line here.
    pub fn at_end(self) -> f32 {
        let is_open = matches!(self.place, Place::Margin | Place::LineNumber(_) | Place::Quoted(_));
        // A line may end with a colon, but that is far likelier to be a speck.
        if is_open || self.owes_comma || self.depth > 0 || self.place == Place::Command {
            MISPLACED
        } else {
            0.0
        }
    }

    /// The next state, and the cost of the character.
    pub fn after_character(self, code: u8) -> (Self, f32) {
        let (place, cost) = self.place.after_character(code);
        let mut next = Self { place, ..self };
        let mut is_misplaced = false;
        match code {
            _ if place.is_text() => {}
            b'(' => next.depth = self.depth.saturating_add(1),
            b')' => {
                is_misplaced = self.depth == 0;
                next.depth = self.depth.saturating_sub(1);
            }
            b',' if self.depth == 0 => next.owes_comma = false,
            b':' | b';' => {
                // INPUT may have a semicolon in brackets.
                is_misplaced = self.owes_comma || code == b':' && self.depth > 0;
                next.owes_comma = false;
                next.depth = if code == b':' { 0 } else { self.depth };
            }
            _ => {}
        }
        (next, if is_misplaced { cost + MISPLACED } else { cost })
    }

    /// None where no keyword is looked for.
    pub fn after_keyword(self, token: u8) -> Option<(Self, f32)> {
        let (place, cost) = self.place.after_keyword(token)?;
        let takes_two = matches!(
            keyword::spelling(token)?,
            "AT" | "POKE" | "PLOT" | "DRAW" | "CIRCLE" | "BEEP" | "OUT"
        );
        // A colour may come first, and has a semicolon after it.
        let is_colour = (keyword::INK..=keyword::OVER).contains(&token);
        let owes_comma = takes_two || self.owes_comma && !is_colour;
        if token == THEN && self.depth > 0 {
            return Some((Self { place, ..Self::START }, cost + MISPLACED));
        }
        Some((Self { place, owes_comma, ..self }, cost))
    }
}

impl Place {
    pub fn is_text(self) -> bool {
        matches!(self, Self::Quoted(_) | Self::Remark(_))
    }

    fn after_character(self, code: u8) -> (Self, f32) {
        let expected = match (self, code) {
            (Self::Quoted(_), b'"') => Some((Self::Operator, 2.0)),
            (Self::Quoted(last), _) => {
                Some((Self::Quoted(prose::kind(code)), prose::cost(last, code)))
            }
            (Self::Remark(last), _) => {
                Some((Self::Remark(prose::kind(code)), prose::cost(last, code)))
            }
            // The 128K's cursor is a block.
            (_, FULL_BLOCK) => Some((self, 6.0)),
            (Self::Margin, b' ') => Some((self, 0.0)),
            (Self::Margin, b'0'..=b'9') => {
                Some((Self::LineNumber(1), if code == b'0' { 6.0 } else { 2.0 }))
            }
            (Self::LineNumber(count @ ..4), b'0'..=b'9') => {
                Some((Self::LineNumber(count + 1), 2.0))
            }
            (Self::LineNumber(_), b' ') => Some((Self::Command, 0.0)),
            // The screen marks the current line so.
            (Self::LineNumber(_), b'>') => Some((Self::Command, 4.0)),
            (Self::Margin | Self::LineNumber(_), _) => return (self, 4.0 * MISPLACED),
            (Self::Command, b' ') => Some((self, 0.3)),
            (Self::Command, b':') => Some((self, 6.0)),
            (Self::Command, _) => None,
            (Self::Variable, b'a'..=b'z' | b'A'..=b'Z' | b' ') | (Self::Operand, _) => {
                as_operand(code)
            }
            (Self::Variable, _) => None,
            (Self::Digits, b'0'..=b'9') => Some((self, 2.2)),
            (Self::Digits, b'.') => Some((self, 4.0)),
            (Self::Digits, b'e' | b'E') => Some((Self::Operand, 8.0)),
            (Self::Digits, b'(') => None,
            (Self::Name { .. }, b'$') => Some((Self::Operator, 1.5)),
            (Self::Name { .. }, b'0'..=b'9') => Some((self, 5.2)),
            (Self::Name { is_capital }, b'a'..=b'z' | b'A'..=b'Z') => {
                let next = Self::Name { is_capital: code.is_ascii_uppercase() };
                Some((next, if is_capital == code.is_ascii_uppercase() { 4.3 } else { 6.5 }))
            }
            _ => after_value(code),
        };
        expected.unwrap_or_else(|| {
            let (next, cost) =
                as_operand(code).or(after_value(code)).unwrap_or((Self::Operand, MISPLACED));
            (next, cost + MISPLACED)
        })
    }

    /// None where no keyword is looked for.
    fn after_keyword(self, token: u8) -> Option<(Self, f32)> {
        let is_expected = match self {
            // A remark may hold statements: for a disk system, or that have been put out of use.
            Self::Remark(b' ') if keyword::is_command(token) => true,
            Self::Margin | Self::Quoted(_) | Self::Remark(_) => return None,
            Self::LineNumber(_) | Self::Command => keyword::is_command(token),
            Self::Variable => false,
            Self::Operand => keyword::can_begin_operand(token),
            _ => keyword::can_follow_operand(token) || keyword::is_comparison(token),
        };
        let next = match token {
            REM => Self::Remark(b' '),
            THEN => Self::Command,
            LET | FOR | NEXT | READ | DIM => Self::Variable,
            _ if keyword::is_value(token) => Self::Operator,
            _ => Self::Operand,
        };
        let cost = if self.is_text() { 8.0 } else { 3.0 };
        Some((next, if is_expected { cost } else { cost + MISPLACED }))
    }
}

fn as_operand(code: u8) -> Option<(Place, f32)> {
    Some(match code {
        b'0'..=b'9' => (Place::Digits, 2.8),
        b'.' => (Place::Digits, 4.5),
        b'a'..=b'z' => (Place::Name { is_capital: false }, 3.6),
        b'A'..=b'Z' => (Place::Name { is_capital: true }, 4.2),
        b'"' => (Place::Quoted(b' '), 2.0),
        b'(' | b' ' => (Place::Operand, 2.5),
        b'-' => (Place::Operand, 3.5),
        b':' => (Place::Command, 3.0),
        b'#' | b'\'' | b',' | b';' => (Place::Operand, 5.5),
        b')' => (Place::Operator, 5.0),
        b'+' | b'*' | b'!' => (Place::Operand, 8.0),
        _ => return None,
    })
}

fn after_value(code: u8) -> Option<(Place, f32)> {
    Some(match code {
        b',' | b';' | b'=' => (Place::Operand, 1.8),
        b':' => (Place::Command, 1.8),
        b')' => (Place::Operator, 2.0),
        b' ' => (Place::Operator, 2.5),
        b'+' | b'-' | b'*' | b'(' => (Place::Operand, 2.8),
        b'/' | b'<' | b'>' => (Place::Operand, 3.5),
        b'^' | b'\'' => (Place::Operand, 5.5),
        // Two quotes in a string stand for one.
        b'"' => (Place::Quoted(b' '), 6.0),
        _ => return None,
    })
}
