//! Keyword tokens. The spellings are read from the ROM's own table.

use std::sync::LazyLock;

use crate::machine::{BASIC_ROM, Model};

/// The TS 2068's own keywords have the codes of the delete key, `{`, `|`, `}`, `~` and `©`.
pub const DELETE: u8 = 12;
pub const ON_ERR: u8 = 123;
pub const STICK: u8 = 124;
pub const SOUND: u8 = 125;
pub const FREE: u8 = 126;
pub const RESET: u8 = 127;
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
pub const EXP: u8 = 0xB9;
pub const PEEK: u8 = 0xBE;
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
pub const CAT: u8 = 0xCF;
pub const FORMAT: u8 = 0xD0;
pub const MOVE: u8 = 0xD1;
pub const ERASE: u8 = 0xD2;
pub const OPEN: u8 = 0xD3;
pub const CLOSE: u8 = 0xD4;
pub const MERGE: u8 = 0xD5;
pub const VERIFY: u8 = 0xD6;
pub const INK: u8 = 0xD9;
pub const INVERSE: u8 = 0xDD;
pub const OVER: u8 = 0xDE;
pub const OUT: u8 = 0xDF;
pub const LPRINT: u8 = 0xE0;
pub const LLIST: u8 = 0xE1;
pub const STOP: u8 = 0xE2;
pub const READ: u8 = 0xE3;
pub const DATA: u8 = 0xE4;
pub const RESTORE: u8 = 0xE5;
pub const NEW: u8 = 0xE6;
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
pub const POKE: u8 = 0xF4;
pub const PRINT: u8 = 0xF5;
pub const RUN: u8 = 0xF7;
pub const SAVE: u8 = 0xF8;
pub const RANDOMIZE: u8 = 0xF9;
pub const IF: u8 = 0xFA;
pub const CLEAR: u8 = 0xFD;
pub const RETURN: u8 = 0xFE;
pub const COPY: u8 = 0xFF;

/// By token, of any model.
static SPELLINGS: LazyLock<[Option<String>; 256]> = LazyLock::new(|| {
    let mut spellings = [const { None }; 256];
    let extra = Model::ALL.into_iter().flat_map(|model| model.rom().extra_keywords);
    let extra = extra.map(|&(token, spelling)| (token, spelling.into()));
    for (token, spelling) in (RND..=u8::MAX).zip(rom_words(&BASIC_ROM[0x0096..])).chain(extra) {
        spellings[usize::from(token)] = Some(spelling);
    }
    spellings
});

/// A ROM table of words, each ended by a character with bit 7 set.
pub fn rom_words(table: &[u8]) -> impl Iterator<Item = String> {
    let words = table.split_inclusive(|byte| byte & 0x80 != 0);
    words.map(|word| word.iter().map(|byte| char::from(byte & 0x7F)).collect())
}

/// The keyword that `token` is on some model, when it is outside a string or a remark.
pub fn spelling(token: u8) -> Option<&'static str> {
    SPELLINGS[usize::from(token)].as_deref()
}

/// Whether `code` is one of the model's keywords.
pub fn is_keyword(code: u8, model: Model) -> bool {
    code >= RND || model.rom().extra_keywords.iter().any(|it| it.0 == code)
}

/// Each of a model's keywords, with its spelling.
pub fn all(model: Model) -> impl Iterator<Item = (u8, &'static str)> {
    let common = (RND..=u8::MAX).filter_map(|token| Some((token, spelling(token)?)));
    model.rom().extra_keywords.iter().copied().chain(common)
}

/// The keywords that only other models have, each with the commonest of those.
pub fn missing_from(model: Model) -> impl Iterator<Item = (u8, &'static str, Model)> {
    let missing = (0..RND).filter(move |&token| !is_keyword(token, model));
    missing.filter_map(|token| Some((token, spelling(token)?, Model::with_keyword(token)?)))
}

pub fn is_command(token: u8) -> bool {
    matches!(token, DELETE | ON_ERR | SOUND | RESET | SPECTRUM | PLAY | DEF_FN..)
}

/// RND, INKEY$, PI and FREE, which are values by themselves.
pub fn is_value(token: u8) -> bool {
    matches!(token, RND..=PI | FREE)
}

/// Whether it gives a value, from an operand or by itself. BIN is only a way to write a number.
pub fn is_function(token: u8) -> bool {
    matches!(token, STICK | FREE | RND..=NOT) && !matches!(token, AT | TAB)
}

pub fn is_comparison(token: u8) -> bool {
    matches!(token, LESS_OR_EQUAL..=NOT_EQUAL)
}

/// Whether it can stand where a value or a print item is wanted.
pub fn can_begin_operand(token: u8) -> bool {
    matches!(token, STICK | FREE | RND..=BIN | LINE | TO | INK..=OVER)
}

/// Whether it can come straight after a value.
pub fn can_follow_operand(token: u8) -> bool {
    matches!(token, OR | AND | LINE..=STEP | SCREEN | CODE | DATA)
}
