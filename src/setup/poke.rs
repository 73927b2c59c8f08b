//! A POKE, as people write one.

use std::fmt;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Poke {
    /// A RAM bank of the 128K. With none, the address is as BASIC sees it.
    pub bank: Option<u8>,
    pub address: u16,
    pub value: u8,
}

impl Poke {
    pub const FIRST_RAM: u16 = 0x4000;

    /// `35899,0`, with or without the word POKE. `3:49152,0` is in bank 3.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.to_ascii_lowercase();
        let numbers = text.trim().trim_start_matches("poke").split_once(',');
        let (place, value) =
            numbers.ok_or(Error::input("write an address and a value, such as 35899,0"))?;
        let (bank, address) = match place.split_once(':') {
            Some((bank, address)) => {
                let bank = bank.trim().parse().ok().filter(|&bank| bank < 8);
                (Some(bank.ok_or(Error::input("the bank is a number from 0 to 7"))?), address)
            }
            None => (None, place),
        };
        let address = address.trim().parse().ok().filter(|&address| address >= Self::FIRST_RAM);
        let value = value.trim().parse().ok();
        Ok(Self {
            bank,
            address: address.ok_or(Error::input("the address is a number from 16384 to 65535"))?,
            value: value.ok_or(Error::input("the value is a number from 0 to 255"))?,
        })
    }
}

impl fmt::Display for Poke {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(bank) = self.bank {
            write!(f, "{bank}:")?;
        }
        write!(f, "{},{}", self.address, self.value)
    }
}
