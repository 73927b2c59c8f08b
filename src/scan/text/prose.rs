//! What is likely to come next in a string or a remark. Words keep to one case and numbers to
//! digits, which tells O from 0 where their looks do not. English is expected, but only mildly.

use std::sync::LazyLock;

use crate::basic::charset::{FIRST_BLOCK, FIRST_UDG};

/// These often come in long runs.
const RULES: &[u8] = b"*-=_.#";

/// Which letters follow which is counted from these.
const WORDS: &str = "the of and to in is you that it for was on are as with his they at be this have \
    from or one had by word but not what all were we when your can said there use an each which she \
    do how their if will up other about out many then them these so some her would make like him into \
    time has look two more write go see number no way could people my than first been call who its \
    now find long down day did get come made may part over new sound take only little work know place \
    year live me back give most very after thing our just name good think say great where help through \
    much before line right too mean old any same tell follow came want show also around form three \
    small set put end does another well large must big even such because turn here why ask went \
    press key play player game again score high level lives left move start stop enter yes sorry \
    win won lose lost try wait please instructions screen colour graphics data print input value \
    program routine loop main variables initialise draw check choose random bonus points money bet \
    fire jump ship alien space quit menu save load tape total speed board square correct wrong guess \
    the the the you you your to to and and of a a is in any key press for are hit next zero size quick";

/// For a letter or, last, a space: the cost of each of those after it.
static PAIRS: LazyLock<[[f32; 27]; 27]> = LazyLock::new(|| {
    let mut counts = [[0.0_f32; 27]; 27];
    let mut totals = [1.0_f32; 27];
    for pair in WORDS.as_bytes().windows(2) {
        counts[index(pair[0])][index(pair[1])] += 1.0;
        totals[index(pair[1])] += 1.0;
    }
    let all: f32 = totals.iter().sum();
    let cost = |last: usize, next: usize| {
        let in_english = counts[last][next] / totals[last];
        -(0.55 * in_english + 0.25 * totals[next] / all + 0.2 / 27.0).ln()
    };
    std::array::from_fn(|last| std::array::from_fn(|next| cost(last, next)))
});

fn index(code: u8) -> usize {
    if code.is_ascii_alphabetic() { usize::from(code.to_ascii_lowercase() - b'a') } else { 26 }
}

/// One code for all those that the same things follow.
pub fn kind(code: u8) -> u8 {
    match code {
        b'A'..=b'Z' | b'a'..=b'z' => code,
        b'0'..=b'9' => b'0',
        FIRST_BLOCK.. => FIRST_BLOCK,
        _ if RULES.contains(&code) => code,
        _ => b' ',
    }
}

/// `last` is a [`kind`].
pub fn cost(last: u8, code: u8) -> f32 {
    let pair = PAIRS[index(last)][index(code)];
    if RULES.contains(&code) {
        return if code == last { 1.5 } else { 5.0 };
    }
    match (if RULES.contains(&last) { b' ' } else { last }, kind(code)) {
        (_, b' ') if code == b' ' => pair.min(2.5),
        (_, b' ') if b",!?:'()".contains(&code) => 4.8,
        (_, b' ') => 7.0,
        (b'0', b'0') | (FIRST_BLOCK, FIRST_BLOCK) => 2.8,
        (b' ' | FIRST_BLOCK, b'0') => 3.9,
        (_, FIRST_BLOCK) if code >= FIRST_UDG => 7.0,
        (_, b'0' | FIRST_BLOCK) | (b'0', _) => 6.8,
        (b'a'..=b'z', b'A'..=b'Z') => pair + 4.0,
        (b'A'..=b'Z', b'a'..=b'z') | (b' ' | FIRST_BLOCK, _) => pair + 0.9,
        _ => pair,
    }
}
