//! Keyword tokens. The spellings are read from the ROM's own table.

use std::sync::LazyLock;

use crate::machine::{BASIC_ROM, Model};

/// On the 128K, the last two UDGs are these keywords.
pub const SPECTRUM: u8 = 0xA3;
pub const PLAY: u8 = 0xA4;
pub const RND: u8 = 0xA5;
pub const PI: u8 = 0xA7;
pub const FN: u8 = 0xA8;
pub const SCREEN: u8 = 0xAA;
pub const AT: u8 = 0xAC;
pub const TAB: u8 = 0xAD;
pub const VAL_STRING: u8 = 0xAE;
pub const CODE: u8 = 0xAF;
pub const VAL: u8 = 0xB0;
pub const USR: u8 = 0xC0;
pub const CHR: u8 = 0xC2;
pub const NOT: u8 = 0xC3;
pub const BIN: u8 = 0xC4;
pub const OR: u8 = 0xC5;
pub const AND: u8 = 0xC6;
pub const LESS_OR_EQUAL: u8 = 0xC7;
pub const NOT_EQUAL: u8 = 0xC9;
pub const LINE: u8 = 0xCA;
pub const THEN: u8 = 0xCB;
pub const TO: u8 = 0xCC;
pub const STEP: u8 = 0xCD;
pub const DEF_FN: u8 = 0xCE;
pub const MERGE: u8 = 0xD5;
pub const INK: u8 = 0xD9;
pub const INVERSE: u8 = 0xDD;
pub const OVER: u8 = 0xDE;
pub const LPRINT: u8 = 0xE0;
pub const LLIST: u8 = 0xE1;
pub const STOP: u8 = 0xE2;
pub const READ: u8 = 0xE3;
pub const DATA: u8 = 0xE4;
pub const RESTORE: u8 = 0xE5;
pub const CONTINUE: u8 = 0xE8;
pub const DIM: u8 = 0xE9;
pub const REM: u8 = 0xEA;
pub const FOR: u8 = 0xEB;
pub const GO_TO: u8 = 0xEC;
pub const GO_SUB: u8 = 0xED;
pub const INPUT: u8 = 0xEE;
pub const LOAD: u8 = 0xEF;
pub const LIST: u8 = 0xF0;
pub const LET: u8 = 0xF1;
pub const PAUSE: u8 = 0xF2;
pub const NEXT: u8 = 0xF3;
pub const PRINT: u8 = 0xF5;
pub const RUN: u8 = 0xF7;
pub const SAVE: u8 = 0xF8;
pub const RANDOMIZE: u8 = 0xF9;
pub const IF: u8 = 0xFA;
pub const RETURN: u8 = 0xFE;

static SPELLINGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let in_rom = rom_words(&BASIC_ROM[0x0096..]).take(usize::from(u8::MAX - RND) + 1);
    ["SPECTRUM", "PLAY"].map(String::from).into_iter().chain(in_rom).collect()
});

/// A ROM table of words, each ended by a character with bit 7 set.
pub fn rom_words(table: &[u8]) -> impl Iterator<Item = String> {
    let words = table.split_inclusive(|byte| byte & 0x80 != 0);
    words.map(|word| word.iter().map(|byte| char::from(byte & 0x7F)).collect())
}

pub fn spelling(token: u8) -> Option<&'static str> {
    Some(&SPELLINGS[usize::from(token.checked_sub(SPECTRUM)?)])
}

fn first_token(model: Model) -> u8 {
    model.rom().extra_keywords.first().map_or(RND, |&(token, _)| token)
}

/// Whether `code` is one of the model's keywords, and so is not a character there.
pub fn is_keyword(code: u8, model: Model) -> bool {
    code >= first_token(model)
}

/// Each of a model's keywords, with its spelling.
pub fn all(model: Model) -> impl Iterator<Item = (u8, &'static str)> {
    (first_token(model)..=u8::MAX).filter_map(|token| Some((token, spelling(token)?)))
}

pub fn is_command(token: u8) -> bool {
    matches!(token, SPECTRUM | PLAY | DEF_FN..)
}

/// RND, INKEY$ and PI, which are values by themselves.
pub fn is_value(token: u8) -> bool {
    matches!(token, RND..=PI)
}

pub fn is_comparison(token: u8) -> bool {
    matches!(token, LESS_OR_EQUAL..=NOT_EQUAL)
}

/// Whether it can stand where a value or a print item is wanted.
pub fn can_begin_operand(token: u8) -> bool {
    matches!(token, RND..=BIN | LINE | TO | INK..=OVER)
}

/// Whether it can come straight after a value.
pub fn can_follow_operand(token: u8) -> bool {
    matches!(token, OR | AND | LINE..=STEP | SCREEN | CODE | DATA)
}
