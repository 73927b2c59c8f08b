//! What a whole listing tells about any one line of it: its variables, and its habits.

use std::collections::HashMap;

use super::spelling::{
    keycap_command, keywords_at, looks_like_assignment, near_keywords, word_length,
};
use crate::basic::keyword::{self, REM};
use crate::basic::text::Opening;
use crate::machine::Model;

/// What one line shows of how its listing is written.
#[derive(Default)]
pub(super) struct Habits {
    /// The names that it assigns to.
    pub assigned: Vec<Vec<u8>>,
    /// Its commands in capitals, less those in lower case.
    pub capitals: isize,
    /// One of its commands runs straight on into a letter.
    pub omits_spaces: bool,
}

pub struct Vocabulary {
    pub model: Model,
    /// `$FF` and `%101` are numbers.
    pub has_basin_numbers: bool,
    /// The names that are assigned to, in lower case and without spaces, each as it was written.
    names: HashMap<Vec<u8>, Vec<u8>>,
    /// How many more of its commands are in capitals than in lower case.
    capitals: isize,
    /// Some command runs straight on into a letter.
    pub(super) omits_spaces: bool,
}

impl Vocabulary {
    pub fn new(model: Model) -> Self {
        Self {
            model,
            has_basin_numbers: false,
            names: HashMap::new(),
            capitals: 0,
            omits_spaces: false,
        }
    }

    pub(super) fn learn(&mut self, habits: &Habits) {
        self.capitals += habits.capitals;
        self.omits_spaces |= habits.omits_spaces;
        habits.assigned.iter().for_each(|name| self.learn_name(name));
    }

    pub fn learn_name(&mut self, written: &[u8]) {
        self.names.entry(normalized(written)).or_insert_with(|| written.to_vec());
    }

    /// How a known name was first written.
    pub(super) fn name(&self, written: &[u8]) -> Option<&[u8]> {
        self.names.get(&normalized(written)).map(Vec::as_slice)
    }

    /// Whether `word` is a known name, a keyword, or a part of one such as the GO of GO TO.
    pub fn knows(&self, word: &str) -> bool {
        let mut parts = keyword::all(self.model).flat_map(|(_, it)| it.split([' ', '$']));
        let may_be_keyword = !self.writes_capitals() || !word.contains(char::is_lowercase);
        self.name(word.as_bytes()).is_some()
            || may_be_keyword
                && (parts.any(|part| part.eq_ignore_ascii_case(word))
                    || keywords_at(word.as_bytes(), self.model).iter().any(|it| it.1 == word.len()))
    }

    pub fn writes_capitals(&self) -> bool {
        self.capitals > 0
    }

    /// Guesses what a row is from how it begins, without asking the ROM.
    pub fn opening(&self, text: &str) -> Opening {
        let text = text.trim_start_matches([':', ' ']).as_bytes();
        let word = &text[..word_length(text)];
        if !word.first().is_some_and(u8::is_ascii_alphabetic) {
            return Opening::Fragment;
        }
        let in_capitals = !word.iter().any(u8::is_ascii_lowercase);
        let is_capitalised = !in_capitals && word[0].is_ascii_uppercase();
        let has_code = text.iter().any(|byte| b"=;$\"<>*+".contains(byte));
        let word_count = text
            .split(|&byte| byte == b' ')
            .filter(|word| word.first().is_some_and(u8::is_ascii_alphabetic))
            .count();
        let is_sentence = word_count >= 3
            && !has_code
            && !in_capitals
            && (is_capitalised || self.writes_capitals());

        let mut keywords = keywords_at(text, self.model);
        keywords.extend(keycap_command(text));
        let is_whole = |length: usize| !text.get(length).is_some_and(u8::is_ascii_alphabetic);
        let command = keywords.iter().find(|&&(token, length)| {
            keyword::is_command(token)
                && (is_whole(length)
                    || has_code
                    || self.omits_spaces
                    || word.len() <= length + 1 && (in_capitals || !self.writes_capitals())
                    || text[length].is_ascii_lowercase() != text[length - 1].is_ascii_lowercase())
        });
        let is_code_like =
            in_capitals || has_code || !is_capitalised && !self.writes_capitals() && word_count < 3;
        let is_misspelt = || {
            word.len() > 2
                && near_keywords(&String::from_utf8_lossy(word), self.model)
                    .iter()
                    .any(|it| it.0 <= 1 && keyword::is_command(it.1))
        };
        let is_another_models = || {
            keyword::missing_from(self.model).any(|(token, _, model)| {
                let mut keywords = keywords_at(text, model).into_iter();
                keyword::is_command(token) && keywords.any(|it| it.0 == token && is_whole(it.1))
            })
        };
        match command {
            Some((REM, _)) => Opening::Remark,
            _ if is_sentence => Opening::Prose,
            Some(_) => Opening::Command,
            None if looks_like_assignment(text)
                || is_code_like && (is_misspelt() || is_another_models()) =>
            {
                Opening::NearMiss
            }
            None if !is_capitalised && keywords.iter().any(|&(_, length)| is_whole(length)) => {
                Opening::Fragment
            }
            None if has_code || self.name(word).is_some() || word_count == 1 && !is_capitalised => {
                Opening::Fragment
            }
            None => Opening::Prose,
        }
    }
}

fn normalized(name: &[u8]) -> Vec<u8> {
    name.iter().filter(|&&byte| byte != b' ').map(u8::to_ascii_lowercase).collect()
}
