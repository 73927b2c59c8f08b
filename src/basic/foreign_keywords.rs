//! Keywords that belong to another model than the one at hand.

use super::keyword::{self, CONTINUE, DELETE, FREE, GO_TO, IF, ON_ERR, PEEK, RESET, SOUND, STICK};
use super::scanner::{Item, Statement, statements};
use super::tokenizer::keywords_at;
use super::{Program, number};
use crate::machine::Model;

#[derive(Clone, Copy)]
pub struct ForeignKeyword {
    pub spelling: &'static str,
    /// The commonest model that has it.
    pub model: Model,
    pub line: u16,
    /// It comes after an IF, and so may never be reached.
    pub is_guarded: bool,
}

impl Program {
    /// The statements that `model` has no keyword for.
    pub fn foreign_keywords(&self, model: Model) -> impl Iterator<Item = ForeignKeyword> {
        self.lines().flat_map(move |line| {
            let (mut found, mut is_guarded) = (Vec::new(), false);
            for statement in statements(line.text()) {
                let lacked =
                    tokens_in_use(&statement).filter(|&it| !keyword::is_keyword(it, model));
                found.extend(lacked.filter_map(|token| {
                    let (spelling, model) =
                        keyword::spelling(token).zip(Model::with_keyword(token))?;
                    Some(ForeignKeyword { spelling, model, line: line.number, is_guarded })
                }));
                is_guarded |= statement.command() == Some(IF);
            }
            found
        })
    }

    /// Whether it can act on a PEEK of the ROM or the 128K's system variables, as programs do to tell
    /// which machine they are on.
    pub fn looks_at_its_machine(&self) -> bool {
        let all = || self.lines().flat_map(|line| statements(line.text()));
        let is_look = |pair: &[(Item, _)]| match pair {
            [(Item::Keyword(PEEK), _), (Item::Number(Some(address)), _)] => {
                matches!(number::unpack(*address) as u16, ..0x4000 | 0x5B00..0x5C00)
            }
            _ => false,
        };
        all().any(|it| it.command() == Some(IF)) && all().any(|it| it.items.windows(2).any(is_look))
    }
}

/// Machine code is often kept in lines that never run. The Timex's tokens are common bytes in it,
/// so they count only in a statement of the right shape.
fn tokens_in_use(statement: &Statement) -> impl Iterator<Item = u8> {
    let is_basic = statement.items.iter().all(|(item, _)| match item {
        Item::Symbol(symbol) => b"()+-*/^=<>,;'#".contains(symbol),
        Item::Number(hidden) => hidden.is_some(),
        _ => true,
    });
    let has = |symbol: u8| statement.items.iter().any(|it| it.0 == Item::Symbol(symbol));
    statement.items.iter().enumerate().filter_map(move |(index, (item, _))| {
        let (&Item::Keyword(token), next) = (item, statement.item(index + 1)) else { return None };
        let is_in_use = match token {
            keyword::SPECTRUM | keyword::PLAY => index == 0,
            _ if !is_basic || !statement.command().is_some_and(keyword::is_command) => false,
            ON_ERR => index == 0 && matches!(next, Some(Item::Keyword(GO_TO | CONTINUE | RESET))),
            SOUND | DELETE => index == 0 && has(b','),
            STICK => next == Some(&Item::Symbol(b'(')),
            FREE => matches!(
                next,
                None | Some(Item::Symbol(_) | Item::Keyword(keyword::OR..keyword::DEF_FN))
            ),
            _ => false,
        };
        is_in_use.then_some(token)
    })
}

/// The first word of `text`, outside its strings, that is used as a keyword which `model` lacks: a
/// command at the start of a statement, or STICK with its bracket. Anywhere else it is a name.
pub fn spelt_in(text: &[u8], model: Model) -> Option<(&'static str, Model)> {
    let is_letter = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphabetic);
    let mut in_string = false;
    (0..text.len()).find_map(|at| {
        in_string ^= text[at] == b'"';
        if in_string || !is_letter(at) || at > 0 && is_letter(at - 1) {
            return None;
        }
        keyword::lacked_by(model).find_map(|(token, spelling, other)| {
            let (_, length) =
                keywords_at(&text[at..], other).into_iter().find(|it| it.0 == token)?;
            let next = text[at + length..].trim_ascii_start().first();
            let is_used = match token {
                STICK => next == Some(&b'('),
                _ if !keyword::is_command(token) || !text[..at].trim_ascii().is_empty() => false,
                _ => next != Some(&b'=') && (!is_letter(at + length) || token == ON_ERR),
            };
            is_used.then_some((spelling, other))
        })
    })
}
