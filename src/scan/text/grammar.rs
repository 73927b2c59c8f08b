//! What is likely to come next in a listed line. It is loose, and forbids nothing: it only puts the
//! readings in order for the ROM to judge.

use crate::basic::charset::{FIRST_BLOCK, FIRST_UDG};
use crate::basic::keyword::{self, REM, THEN};

/// What is added for something that is out of place.
const MISPLACED: f32 = 9.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Margin,
    /// After so many digits of the line's number.
    LineNumber(u8),
    Command,
    /// A value is due.
    Operand,
    Digits,
    Name {
        is_capital: bool,
    },
    /// After a whole value.
    Operator,
    Quoted(Class),
    Remark(Class),
}

/// Of the last character in a string or a remark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Gap,
    Capital,
    Small,
    Digit,
    Graphic,
}

impl State {
    pub fn is_text(self) -> bool {
        matches!(self, Self::Quoted(_) | Self::Remark(_))
    }

    /// The cost of ending the line here.
    pub fn at_end(self) -> f32 {
        match self {
            Self::Margin | Self::LineNumber(_) | Self::Quoted(_) => MISPLACED,
            _ => 0.0,
        }
    }

    /// The next state, and the cost of the character.
    pub fn after_character(self, code: u8) -> (Self, f32) {
        let expected = match (self, code) {
            (Self::Quoted(_), b'"') => Some((Self::Operator, 2.0)),
            (Self::Quoted(last), _) => Some(in_text(last, code, Self::Quoted)),
            (Self::Remark(last), _) => Some(in_text(last, code, Self::Remark)),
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
            (Self::Operand, _) => as_operand(code),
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
    pub fn after_keyword(self, token: u8) -> Option<(Self, f32)> {
        let is_expected = match self {
            Self::Margin | Self::Quoted(_) | Self::Remark(_) => return None,
            Self::LineNumber(_) | Self::Command => keyword::is_command(token),
            Self::Operand => keyword::can_begin_operand(token),
            _ => keyword::can_follow_operand(token) || keyword::is_comparison(token),
        };
        let next = match token {
            REM => Self::Remark(Class::Gap),
            THEN => Self::Command,
            _ if keyword::is_value(token) => Self::Operator,
            _ => Self::Operand,
        };
        Some((next, if is_expected { 3.0 } else { 3.0 + MISPLACED }))
    }
}

fn as_operand(code: u8) -> Option<(State, f32)> {
    Some(match code {
        b'0'..=b'9' => (State::Digits, 2.8),
        b'.' => (State::Digits, 4.5),
        b'a'..=b'z' => (State::Name { is_capital: false }, 3.6),
        b'A'..=b'Z' => (State::Name { is_capital: true }, 4.2),
        b'"' => (State::Quoted(Class::Gap), 2.0),
        b'(' | b' ' => (State::Operand, 2.5),
        b'-' => (State::Operand, 3.5),
        b':' => (State::Command, 3.0),
        b'#' | b'\'' | b',' | b';' => (State::Operand, 5.5),
        b')' => (State::Operator, 5.0),
        b'+' | b'*' | b'!' => (State::Operand, 8.0),
        _ => return None,
    })
}

fn after_value(code: u8) -> Option<(State, f32)> {
    Some(match code {
        b',' | b';' | b'=' => (State::Operand, 1.8),
        b':' => (State::Command, 1.8),
        b')' => (State::Operator, 2.0),
        b' ' => (State::Operator, 2.5),
        b'+' | b'-' | b'*' | b'(' => (State::Operand, 2.8),
        b'/' | b'<' | b'>' => (State::Operand, 3.5),
        b'^' | b'\'' => (State::Operand, 5.5),
        // Two quotes in a string stand for one.
        b'"' => (State::Quoted(Class::Gap), 6.0),
        _ => return None,
    })
}

/// Words keep to one case and numbers to digits, which tells O from 0 where their looks do not.
fn in_text(last: Class, code: u8, state: fn(Class) -> State) -> (State, f32) {
    use Class::{Capital, Digit, Gap, Graphic, Small};
    let class = match code {
        b'A'..=b'Z' => Capital,
        b'a'..=b'z' => Small,
        b'0'..=b'9' => Digit,
        FIRST_BLOCK.. => Graphic,
        _ => Gap,
    };
    let cost = match (last, class) {
        (_, Gap) if code == b' ' => 1.6,
        (_, Gap) if b".,!?:'-*=()".contains(&code) => 4.8,
        (_, Gap) => 7.0,
        _ if last == class => 2.8,
        (Gap | Graphic, Capital | Small | Digit) | (Capital, Small) => 3.9,
        (_, Graphic) if code >= FIRST_UDG => 7.0,
        _ => 6.8,
    };
    let is_rare = b"jqxz".contains(&code.to_ascii_lowercase());
    (state(class), if is_rare { cost + 1.5 } else { cost })
}
