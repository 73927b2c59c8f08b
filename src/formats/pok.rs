//! The `.pok` files in which cheats are collected.

use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::Result;
use crate::setup::Poke;

/// One cheat in a `.pok` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trainer {
    pub name: String,
    pub pokes: Vec<Poke>,
    /// Where the player is to put a value of their own, such as a number of lives.
    pub asked: Vec<Poke>,
}

/// A line is `N` and a cheat's name, `M` or `Z` and one of its POKEs, or `Y` at the end.
pub fn read(source: &Source) -> Result<Vec<Trainer>> {
    /// In place of a value, for one that the player gives.
    const ASK: u16 = 256;
    let mut trainers: Vec<Trainer> = Vec::new();
    for span in source.lines() {
        let error =
            |message| Diagnostic::error(Code::File, message).at(span.clone()).in_source(source);
        let mut characters = source.text[span.clone()].trim().chars();
        match (characters.next(), characters.as_str(), trainers.last_mut()) {
            (None, ..) => {}
            (Some('Y'), ..) => break,
            (Some('N'), name, _) => {
                trainers.push(Trainer { name: name.trim().into(), ..Trainer::default() });
            }
            (Some('M' | 'Z'), numbers, Some(trainer)) => {
                let numbers: Option<Vec<u16>> =
                    numbers.split_whitespace().map(|number| number.parse().ok()).collect();
                let Some(&[bank @ ..=15, address, value @ ..=ASK, ..]) = numbers.as_deref() else {
                    return Err(error("a POKE is a bank, an address and a value up to 256").into());
                };
                let poke =
                    Poke { bank: (bank < 8).then_some(bank as u8), address, value: value as u8 };
                if value == ASK { &mut trainer.asked } else { &mut trainer.pokes }.push(poke);
            }
            _ => return Err(error("a .pok file has an N line, and then M and Z lines").into()),
        }
    }
    if trainers.is_empty() {
        return Err(Diagnostic::error(Code::File, "it has no POKEs").in_source(source).into());
    }
    Ok(trainers)
}
