//! POKEs: `ADDRESS,VALUE` as people write them, and the `.pok` files in which cheats are collected.

use crate::diagnostic::{Diagnostic, Source};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Poke {
    /// A RAM bank of the 128K. With none, the address is as BASIC sees it.
    pub bank: Option<u8>,
    pub address: u16,
    pub value: u8,
}

/// One cheat in a `.pok` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trainer {
    pub name: String,
    pub pokes: Vec<Poke>,
    /// Where the player is to put a value of their own, such as a number of lives.
    pub asked: Vec<Poke>,
}

const FIRST_RAM: u16 = 0x4000;

impl Poke {
    /// `35899,0`, with or without the word POKE.
    pub fn parse(text: &str) -> std::result::Result<Self, String> {
        let text = text.to_ascii_lowercase();
        let numbers = text.trim().trim_start_matches("poke").split_once(',');
        let (address, value) = numbers.ok_or("write an address and a value, such as 35899,0")?;
        let address = address.trim().parse().ok().filter(|&address| address >= FIRST_RAM);
        Ok(Self {
            bank: None,
            address: address.ok_or("the address is a number from 16384 to 65535")?,
            value: value.trim().parse().map_err(|_| "the value is a number from 0 to 255")?,
        })
    }
}

/// A line is `N` and a cheat's name, `M` or `Z` and one of its POKEs, or `Y` at the end.
pub fn read(source: &Source) -> Result<Vec<Trainer>> {
    /// In place of a value, for one that the player gives.
    const ASK: u16 = 256;
    let mut trainers: Vec<Trainer> = Vec::new();
    for span in source.lines() {
        let error = |message| Diagnostic::error("file", message).at(span.clone()).in_source(source);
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
        return Err(Diagnostic::error("file", "it has no POKEs").in_source(source).into());
    }
    Ok(trainers)
}
