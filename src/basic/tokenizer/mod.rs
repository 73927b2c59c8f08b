//! From characters to keyword tokens. Where a line can be read in more than one way, the likeliest
//! reading is tried first and the ROM decides.

mod lexer;
mod prompt;
mod spelling;
mod vocabulary;
mod words;

pub use lexer::Reading;
pub use prompt::{respell_edit_line, tokenize_command};
pub use spelling::{keywords_at, near_keywords, word_length};
pub use vocabulary::Vocabulary;

use super::rom::judge::{Accepted, Judge, Refusal};
use super::text::Cell;

/// Other readings are tried until this many characters have been through the ROM for one line.
const MOST_CHARACTERS_RETRIED: usize = 16_000;
/// Only this many choices before the place where the ROM stops are tried again, since a wrong one is
/// seldom further back.
const FORKS_RETRIED: usize = 6;

/// Adds a line's names and habits to the vocabulary, and returns the reading that had them.
pub fn learn_from(cells: &[Cell], vocabulary: &mut Vocabulary) -> Reading {
    let reading = Reading::of(cells, vocabulary, &[]);
    vocabulary.learn(&reading.habits);
    reading
}

/// The reading that the ROM accepts, or else the likeliest of those that get furthest.
pub fn tokenize(
    cells: &[Cell],
    vocabulary: &Vocabulary,
    judge: &mut Judge,
) -> (Reading, Result<Accepted, Refusal>) {
    let mut choices = Vec::new();
    let mut reading = Reading::of(cells, vocabulary, &choices);
    let mut verdict = judge.check(&reading.bytes);
    let mut tries_left =
        if judge.is_exhausted() { 0 } else { MOST_CHARACTERS_RETRIED / cells.len().max(50) };

    'improving: while let Err(refusal) = verdict {
        let reached = reading.cell_of(refusal.at);
        let forks = reading.forks.iter().enumerate().filter(|(_, fork)| fork.cell <= reached);
        for (index, fork) in forks.rev().take(FORKS_RETRIED) {
            for option in 1..fork.options {
                if tries_left == 0 {
                    break 'improving;
                }
                tries_left -= 1;
                let mut other_choices = choices.clone();
                other_choices.resize(index, 0);
                other_choices.push(option);
                let other = Reading::of(cells, vocabulary, &other_choices);
                let other_verdict = judge.check(&other.bytes);
                if other_verdict.as_ref().err().is_none_or(|it| other.cell_of(it.at) > reached) {
                    choices = other_choices;
                    reading = other;
                    verdict = other_verdict;
                    continue 'improving;
                }
            }
        }
        break;
    }
    (reading, verdict)
}
