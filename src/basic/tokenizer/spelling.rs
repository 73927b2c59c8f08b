//! Recognising keywords that are spelt out in letters, rightly or nearly so.

use std::sync::LazyLock;

use crate::basic::keyword::{self, CONTINUE, INVERSE, RANDOMIZE};
use crate::machine::Model;
use crate::sorting::Sorting;

/// Looking no further ahead than this keeps the time for a line in proportion to its length.
pub const LOOK_AHEAD: usize = 256;

/// The spellings that every model has, in order, so that those with one initial are found quickly.
static COMMON: LazyLock<Vec<(u8, &str)>> = LazyLock::new(|| {
    let others = [(RANDOMIZE, "RANDOMISE"), (INVERSE, "INV.")];
    let mut all: Vec<_> = keyword::all(Model::Spectrum48).chain(others).collect();
    all.order_by_key(|&(_, spelling)| spelling);
    all
});

pub fn word_length(text: &[u8]) -> usize {
    text.iter().take(LOOK_AHEAD).take_while(|byte| byte.is_ascii_alphanumeric()).count()
}

/// The keywords that `text` begins with, longest first. Case and the space in GO TO do not matter.
pub fn keywords_at(text: &[u8], model: Model) -> Vec<(u8, usize)> {
    let spelt = |spelling: &str| {
        spelling.bytes().try_fold(0, |at, wanted| match wanted {
            b' ' => Some(at + text[at..].iter().take_while(|&&byte| byte == b' ').count()),
            _ => text.get(at)?.eq_ignore_ascii_case(&wanted).then_some(at + 1),
        })
    };
    let first = text.first().map(u8::to_ascii_uppercase);
    let common = &COMMON[COMMON.partition_point(|it| it.1.bytes().next() < first)..];
    let common = common.iter().take_while(|it| it.1.bytes().next() == first);
    let spellings = model.rom().extra_keywords.iter().chain(common);
    let mut found: Vec<_> =
        spellings.filter_map(|&(token, spelling)| Some((token, spelt(spelling)?))).collect();
    found.order_by_key(|&(_, length)| std::cmp::Reverse(length));
    found
}

/// RAND or CONT, as the keys of the 48K shorten them. They count only at the start of a statement,
/// since `rand` and `cont` are good names too.
pub fn keycap_command(text: &[u8]) -> Option<(u8, usize)> {
    let begins =
        |word: &[u8]| text.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    let (token, word) =
        [(RANDOMIZE, b"RAND"), (CONTINUE, b"CONT")].into_iter().find(|it| begins(it.1))?;
    let is_whole = !text.get(word.len()).is_some_and(u8::is_ascii_alphabetic) || begins(b"RANDUSR");
    (is_whole && !looks_like_assignment(text)).then_some((token, word.len()))
}

/// Whether `text` begins with `name=`, `name$=` or `name(...)=`.
pub fn looks_like_assignment(text: &[u8]) -> bool {
    let rest = &text[word_length(text)..];
    let rest = rest.strip_prefix(b"$").unwrap_or(rest).trim_ascii_start();
    let close = rest.iter().take(LOOK_AHEAD).position(|&byte| byte == b')');
    let rest = match close {
        Some(close) if rest[0] == b'(' => rest[close + 1..].trim_ascii_start(),
        _ => rest,
    };
    rest.starts_with(b"=")
}

/// The keywords that `word` may be a slip for, likeliest first, each after how many letters are wrong.
pub fn near_keywords(word: &str, model: Model) -> Vec<(usize, u8, &'static str)> {
    let slips = match word.len() {
        2..=4 => 1,
        5..=12 => 2,
        _ => return Vec::new(),
    };
    let word = word.to_ascii_uppercase();
    let distance =
        |spelling: &str| strsim::damerau_levenshtein(&word, &spelling.replace([' ', '#'], ""));
    let all = keyword::all(model).map(|(token, spelling)| (distance(spelling), token, spelling));
    let mut near: Vec<_> = all.filter(|it| it.0 <= slips).collect();
    near.order_by_key(|&(distance, _, it)| (distance, it.as_bytes()[0] != word.as_bytes()[0], it));
    near
}
