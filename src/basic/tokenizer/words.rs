//! The ways in which a run of letters can be read, likeliest first.

use super::spelling::{
    LOOK_AHEAD, keycap_command, keywords_at, looks_like_assignment, word_length,
};
use super::vocabulary::Vocabulary;
use crate::basic::keyword::{self, FOR, IF, LET, REM, THEN};

/// Names with spaces are looked for up to this length, and words are split up to it.
const LONGEST_NAME: usize = 48;

/// What the grammar wants next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Command,
    /// The name after LET, FOR, NEXT, DIM or FN.
    Variable,
    Operand,
    Operator,
}

/// One way to read the start of a run of letters, with how many characters it takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Keyword(u8, usize),
    Name(usize),
}

/// The rest of a line, which begins with a letter.
pub struct Words<'a> {
    pub text: &'a [u8],
    pub vocabulary: &'a Vocabulary,
}

impl Words<'_> {
    /// The ways to read it, likeliest first. There is always at least one.
    pub fn readings(&self, wanted: Wanted) -> Vec<Word> {
        let mut readings = match wanted {
            Wanted::Command => self.command().into_iter().collect(),
            Wanted::Variable => vec![Word::Name(self.assigned_name())],
            Wanted::Operand | Wanted::Operator => self.in_expression(wanted),
        };
        if readings.is_empty() {
            readings.push(self.whole_keyword().unwrap_or(Word::Name(word_length(self.text))));
        }
        readings
    }

    fn keywords(&self, at: usize) -> Vec<(u8, usize)> {
        keywords_at(&self.text[at..], self.vocabulary.model)
    }

    /// Whether a keyword that ends at `end` runs on into a letter.
    pub fn runs_into_letter(&self, end: usize) -> bool {
        self.text[end - 1].is_ascii_alphabetic()
            && self.text.get(end).is_some_and(u8::is_ascii_alphabetic)
    }

    /// The keyword that it begins with, if that does not run on into a letter.
    fn whole_keyword(&self) -> Option<Word> {
        let (token, length) =
            self.keywords(0).into_iter().find(|&(_, length)| !self.runs_into_letter(length))?;
        Some(Word::Keyword(token, length))
    }

    /// `printer=5` and `remainder=5` lack a LET: they are not PRINT and REM, though the ROM would
    /// take them so.
    fn command(&self) -> Option<Word> {
        let spelt_out = self.keywords(0).into_iter().find(|&(token, _)| keyword::is_command(token));
        let (token, length) = spelt_out.or_else(|| keycap_command(self.text))?;
        let lacks_let = looks_like_assignment(self.text)
            && word_length(self.text) >= length
            && match token {
                _ if !self.runs_into_letter(length) => false,
                LET | FOR | IF => {
                    self.text[..=length].iter().all(u8::is_ascii_lowercase)
                        && self.vocabulary.writes_capitals()
                }
                _ => {
                    !self.vocabulary.omits_spaces
                        || token == REM && self.text[0].is_ascii_lowercase()
                }
            };
        (!lacks_let).then_some(Word::Keyword(token, length))
    }

    /// Before an equals sign every word is part of the name, as in `LET time to go=3`.
    fn assigned_name(&self) -> usize {
        let spaced = self
            .text
            .iter()
            .take(LOOK_AHEAD)
            .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b' ')
            .count();
        if self.text.get(spaced) == Some(&b'=') {
            self.text[..spaced].trim_ascii_end().len()
        } else {
            word_length(self.text)
        }
    }

    /// The longest known name that ends where a word does.
    fn known_name(&self) -> Option<(usize, &[u8])> {
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b' ';
        let reach = self.text.iter().take(LONGEST_NAME).take_while(is_part).count();
        let ends_word =
            |&end: &usize| self.text[end - 1] != b' ' && word_length(&self.text[end..]) == 0;
        let ends = (1..=reach)
            .rev()
            .filter(ends_word)
            .filter(|&end| self.text.get(end) != Some(&b'$') || end == 1);
        // To the ROM `cos t` is the variable `cost`, but nobody writes it so.
        let known = ends.filter_map(|end| Some((end, self.vocabulary.name(&self.text[..end])?)));
        known
            .into_iter()
            .find(|&(end, written)| written.contains(&b' ') || !self.text[..end].contains(&b' '))
    }

    /// In an expression a word may be a keyword, a name, or several of them with no spaces between.
    fn in_expression(&self, wanted: Wanted) -> Vec<Word> {
        let word = word_length(self.text);
        let is_unlike_keywords = self.vocabulary.writes_capitals()
            && !self.text[..word].iter().any(u8::is_ascii_uppercase);
        let known = if wanted == Wanted::Operand { self.known_name() } else { None };
        match (self.whole_keyword(), known) {
            (Some(keyword @ Word::Keyword(token, length)), Some((end, written))) => {
                let is_other_case =
                    written != &self.text[..end] && self.text[0].is_ascii_uppercase();
                let takes_what_follows = !keyword::is_value(token) && self.has_operand_at(length);
                if length > end || length == end && (is_other_case || takes_what_follows) {
                    vec![keyword, Word::Name(end)]
                } else {
                    vec![Word::Name(end), keyword]
                }
            }
            // Reading it as a name must not hide an error: `LEN b` is not the variable `LENb`.
            (Some(keyword @ Word::Keyword(_, length)), None) => {
                let may_be_name = length < word || is_unlike_keywords && !self.has_operand_at(word);
                [keyword]
                    .into_iter()
                    .chain((may_be_name && wanted == Wanted::Operand).then_some(Word::Name(word)))
                    .collect()
            }
            _ => {
                let (mut sure, doubtful): (Vec<_>, Vec<_>) =
                    self.splits(0, wanted).into_iter().partition(|&split| {
                        known.is_none()
                            && !is_unlike_keywords
                            && self.explains_rest(0, split, &mut 200)
                    });
                sure.push(Word::Name(known.map_or(word, |(end, _)| end)));
                [sure, doubtful].concat()
            }
        }
    }

    /// Whether a value comes next, after any spaces.
    fn has_operand_at(&self, at: usize) -> bool {
        let rest = self.text[at..].trim_ascii_start();
        let is_operator = |&(token, length): &(u8, usize)| {
            keyword::can_follow_operand(token)
                && !matches!(token, keyword::CODE | keyword::SCREEN)
                && word_length(&rest[length..]) == 0
        };
        rest.first().is_some_and(|&next| next.is_ascii_alphanumeric() || b"(\".".contains(&next))
            && !keywords_at(rest, self.vocabulary.model).iter().any(is_operator)
    }

    /// How the word at `at` could begin if spaces were left out of it.
    fn splits(&self, at: usize, wanted: Wanted) -> Vec<Word> {
        let fits = if wanted == Wanted::Operand {
            keyword::can_begin_operand
        } else {
            keyword::can_follow_operand
        };
        let keywords = self.keywords(at).into_iter().filter(|&(token, _)| fits(token));
        let inner = 1..word_length(&self.text[at..]).min(LONGEST_NAME);
        let ends = inner.filter(|end| {
            wanted == Wanted::Operand
                && self.keywords(at + end).iter().any(|it| keyword::can_follow_operand(it.0))
        });
        keywords
            .map(|(token, length)| Word::Keyword(token, length))
            .chain(ends.map(Word::Name))
            .collect()
    }

    /// Whether `split` and the rest of its word are all keywords, numbers and known names.
    fn explains_rest(&self, at: usize, split: Word, steps_left: &mut u32) -> bool {
        let is_known =
            |start: usize, end: usize| self.vocabulary.name(&self.text[start..end]).is_some();
        let (mut next, mut wanted) = match split {
            Word::Keyword(THEN, _) => return true,
            Word::Keyword(token, length) if keyword::is_value(token) => {
                (at + length, Wanted::Operator)
            }
            Word::Keyword(keyword::FN, length) => {
                return word_length(&self.text[at + length..]) == 1;
            }
            Word::Keyword(_, length) => (at + length, Wanted::Operand),
            Word::Name(length) if is_known(at, at + length) => (at + length, Wanted::Operator),
            Word::Name(_) => return false,
        };
        let digits = self.text[next..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        if wanted == Wanted::Operand && digits > 0 {
            next += digits;
            wanted = Wanted::Operator;
        }
        let end = next + word_length(&self.text[next..]);
        *steps_left = steps_left.saturating_sub(1);
        next == end
            || wanted == Wanted::Operand && is_known(next, end)
            || *steps_left > 0
                && self
                    .splits(next, wanted)
                    .into_iter()
                    .any(|split| self.explains_rest(next, split, steps_left))
    }
}
