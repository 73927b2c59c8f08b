//! The conventions of the tools that write listings.

use std::fmt;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    Plain,
    Zmakebas,
    Listbasic,
    Basin,
    Bas2tap,
    Slady,
    Txt2bas,
    Unicode,
    Typein,
}

impl Dialect {
    pub const NAMES: [(&str, Self); 9] = [
        ("plain", Self::Plain),
        ("zmakebas", Self::Zmakebas),
        ("listbasic", Self::Listbasic),
        ("basin", Self::Basin),
        ("bas2tap", Self::Bas2tap),
        ("slady-bas2tap", Self::Slady),
        ("txt2bas", Self::Txt2bas),
        ("unicode", Self::Unicode),
        ("typein", Self::Typein),
    ];

    pub fn named(name: &str) -> Result<Self> {
        let name = if name == "tzxcat" { "unicode" } else { name };
        let found = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let known = || Self::NAMES.map(|(name, _)| name).join(", ");
        found
            .map(|&(_, dialect)| dialect)
            .ok_or_else(|| Error::input(format!("the dialects are {}", known())))
    }

    pub fn has_backslash_escapes(self) -> bool {
        matches!(self, Self::Zmakebas | Self::Listbasic | Self::Basin)
    }

    pub fn has_continuations(self) -> bool {
        matches!(self, Self::Zmakebas | Self::Basin)
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize].0)
    }
}
