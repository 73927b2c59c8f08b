//! The names and source lines of machine code, from the files that assemblers write.

mod finding;
mod fitting;
mod lines;
mod readers;
mod rom;
mod rows;
mod shapes;
mod sources;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

pub use rom::{SystemVariable, entry_point_at};

use crate::basic::parse_address;
use crate::diagnostic::Source;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::sorting::Sorting;

const FIRST_RAM: u16 = 0x4000;
const FIRST_PAGED: u16 = 0xC000;
/// An address that is further than this past a label is not named after it.
const REACH: u16 = 1024;

/// Only an address in the top 16K has a bank. With none, it is in whichever is paged in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BankedAddress {
    pub bank: Option<u8>,
    pub address: u16,
}

impl BankedAddress {
    pub fn new(address: u16, bank: Option<u8>) -> Self {
        Self { bank: if address >= FIRST_PAGED { bank } else { None }, address }
    }

    /// As the processor now sees it.
    pub fn in_machine(address: u16, machine: &Machine) -> Self {
        Self::new(address, Some(machine.memory.latches().top_bank()))
    }

    pub fn is_paged_in(self, machine: &Machine) -> bool {
        self.bank.is_none_or(|bank| bank == machine.memory.latches().top_bank())
    }

    pub fn includes(self, place: Self) -> bool {
        place.spellings().contains(&self)
    }

    pub fn is_next_to_run(self, machine: &Machine) -> bool {
        self.address == machine.cpu.pc && self.is_paged_in(machine)
    }

    /// None if the machine lacks its bank.
    pub fn peek(self, machine: &Machine) -> Option<u8> {
        match self.bank {
            Some(bank) if !self.is_paged_in(machine) => (bank < 8 && machine.model().has_banks())
                .then(|| machine.memory.bank(bank)[usize::from(self.address - FIRST_PAGED)]),
            _ => Some(machine.peek(self.address)),
        }
    }

    pub fn plus(self, offset: u16) -> Self {
        Self::new(self.address.wrapping_add(offset), self.bank)
    }

    /// How a file may have recorded it.
    fn spellings(self) -> [Self; 2] {
        [self, self.address.into()]
    }
}

impl From<u16> for BankedAddress {
    fn from(address: u16) -> Self {
        Self { bank: None, address }
    }
}

/// An address as a user writes it: `32768`, `0x8000`, `$8000`, `score` or `score+1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AddressName {
    Number(u16),
    Symbol { name: String, offset: u16 },
}

pub fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.?!@#".contains(character)
}

/// As assemblers write one: `32768`, `0x8000`, `$8000`, `#8000`, `&8000`, `8000h` or `%1010`.
pub fn parse_number(text: &str) -> Option<u16> {
    let (digits, radix) = match text.as_bytes() {
        [b'#' | b'&', ..] => (&text[1..], 16),
        [b'%', ..] => (&text[1..], 2),
        [b'0'..=b'9', .., b'h' | b'H'] => (&text[..text.len() - 1], 16),
        _ => return parse_address(text),
    };
    u16::from_str_radix(digits, radix).ok()
}

fn is_name(text: &str) -> bool {
    text.starts_with(|it: char| !it.is_ascii_digit() && it != '#') && text.chars().all(is_in_name)
}

impl FromStr for AddressName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, offset) = text.split_once('+').unwrap_or((text, "0"));
        match (parse_number(text), parse_number(offset)) {
            (Some(address), _) => Ok(Self::Number(address)),
            (None, Some(offset)) if is_name(name) => Ok(Self::Symbol { name: name.into(), offset }),
            _ => Err(Error::input("expected an address from 0 to 65535, or a symbol")),
        }
    }
}

impl fmt::Display for AddressName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(address) => write!(f, "address {address}"),
            Self::Symbol { name, offset: 0 } => f.write_str(name),
            Self::Symbol { name, offset } => write!(f, "{name}+{offset}"),
        }
    }
}

/// A row of an assembly source, counted from 1.
#[derive(Clone)]
pub struct SourceLine {
    pub source: Arc<Source>,
    pub row: usize,
}

impl SourceLine {
    fn is(&self, other: &Self) -> bool {
        self.row == other.row && Arc::ptr_eq(&self.source, &other.source)
    }

    pub fn text(&self) -> &str {
        self.source.text[self.source.line(self.row)].trim()
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.row)
    }
}

/// Gives the text of a source, by its path from the symbol file's folder.
pub type ReadSource<'a> = &'a mut dyn FnMut(&str) -> Option<Source>;

#[derive(Default)]
pub struct SymbolFile {
    pub name: String,
    /// A name that is local to a module may have several.
    values: HashMap<String, Vec<BankedAddress>>,
    /// The names that stand for places, and not for constants.
    labels: BTreeMap<BankedAddress, String>,
    /// The addresses of those, and of the labels that a tool has named by number.
    targets: HashSet<u16>,
    /// By the address of each instruction.
    lines: BTreeMap<BankedAddress, SourceLine>,
    sources: Vec<Arc<Source>>,
    /// Of the first source that it has lines in, and that could not be found.
    missing_path: Option<String>,
    /// From the first label or line to the last.
    pub extent: Option<RangeInclusive<u16>>,
}

/// All the names that a run has. The ROM's need no file.
#[derive(Clone, Default)]
pub struct Symbols {
    pub files: Vec<Arc<SymbolFile>>,
}

impl Symbols {
    pub fn address(&self, name: &AddressName) -> Result<BankedAddress> {
        let (name, offset) = match name {
            &AddressName::Number(address) => return Ok(address.into()),
            AddressName::Symbol { name, offset } => (name, *offset),
        };
        match self.values(name)[..] {
            [only] => Ok(only.plus(offset)),
            [] => {
                let in_rom = rom::address_of(name).ok_or_else(|| self.unknown(name))?;
                Ok(BankedAddress::from(in_rom).plus(offset))
            }
            ref all => {
                let shown = all.iter().take(3).map(|&it| match self.label_at(it) {
                    Some(whole) if whole != name => format!("`{whole}`"),
                    _ => format!("0x{:04X}", it.address),
                });
                let shown = shown.collect::<Vec<_>>().join(", ");
                Err(Error::input(format!("`{name}` has {} addresses, such as {shown}", all.len())))
            }
        }
    }

    pub fn has_own(&self, name: &str) -> bool {
        !self.values(name).is_empty()
    }

    /// A compiler puts `_` before its author's names, and an assembler a module's name. Those and
    /// case matter only where they tell names apart.
    fn values(&self, name: &str) -> Vec<BankedAddress> {
        let exactly = |name: &str| {
            let all = self.files.iter().filter_map(|file| file.values.get(name));
            all.flatten().copied().collect::<Vec<_>>()
        };
        let such_that = |is_it: &dyn Fn(&str) -> bool| {
            let all = self.files.iter().flat_map(|file| &file.values);
            all.filter(|(name, _)| is_it(name)).flat_map(|(_, it)| it.clone()).collect()
        };
        let mut found = exactly(name);
        if found.is_empty() {
            found = exactly(&format!("_{name}"));
        }
        if found.is_empty() {
            found = such_that(&|it| it.eq_ignore_ascii_case(name));
        }
        if found.is_empty() {
            let end = format!(".{}", name.trim_start_matches('.'));
            found = such_that(&|it| it.ends_with(&end));
        }
        // Two files of one program give the same address, and only one may know its bank.
        found.order_by_key(|it| (it.address, std::cmp::Reverse(it.bank)));
        found.dedup_by(|later, first| later.includes(*first));
        found
    }

    fn unknown(&self, name: &str) -> Error {
        let names = self.files.iter().flat_map(|file| file.values.keys());
        let nearest = names.map(|it| (strsim::damerau_levenshtein(it, name), it)).min();
        Error::input(match nearest {
            None => format!("there is no symbol `{name}`, since no symbol file was found"),
            Some((..=2, near)) => format!("there is no symbol `{name}`; did you mean `{near}`?"),
            Some(_) => format!("there is no symbol `{name}`"),
        })
    }

    pub fn label_at(&self, place: BankedAddress) -> Option<&str> {
        self.label_before(place).filter(|(offset, _)| *offset == 0).map(|(_, name)| name)
    }

    fn label_before(&self, place: BankedAddress) -> Option<(u16, &str)> {
        // A label with no bank is of whatever is there when no bank that has labels is.
        place.spellings().into_iter().find_map(|place| {
            let first = BankedAddress { address: place.address.saturating_sub(REACH), ..place };
            let all = self.files.iter().filter_map(|it| it.labels.range(first..=place).next_back());
            all.map(|(at, name)| (place.address - at.address, &name[..])).min_by_key(|it| it.0)
        })
    }

    /// Such as `fill+3`.
    pub fn name_of(&self, place: BankedAddress) -> Option<String> {
        let (offset, name) = self.label_before(place)?;
        Some(AddressName::Symbol { name: name.into(), offset }.to_string())
    }

    pub fn line_at(&self, place: BankedAddress) -> Option<&SourceLine> {
        let mut files = self.files.iter();
        files.find_map(|file| place.spellings().iter().find_map(|it| file.lines.get(it)))
    }

    pub fn labels(&self) -> impl Iterator<Item = (BankedAddress, &str)> {
        self.files.iter().flat_map(|file| &file.labels).map(|(&place, name)| (place, &name[..]))
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().flat_map(|file| &file.sources).map(|it| &**it)
    }

    /// Whether the instruction before it is of the same line, as in a macro.
    pub fn is_inside_line(&self, place: BankedAddress) -> bool {
        let Some(line) = self.line_at(place) else { return false };
        let earlier = (1..=4_u16).find_map(|back| self.line_at(place.plus(back.wrapping_neg())));
        earlier.is_some_and(|it| it.is(line))
    }

    /// Whether there is a label there, even one that has no name.
    pub fn is_target(&self, address: u16) -> bool {
        self.files.iter().any(|file| file.targets.contains(&address))
    }

    /// The first instruction of each line. A line that was assembled twice comes twice.
    pub fn line_starts(&self) -> impl Iterator<Item = (BankedAddress, &SourceLine)> {
        self.files.iter().flat_map(|file| file.line_starts())
    }
}

impl SymbolFile {
    fn line_starts(&self) -> impl Iterator<Item = (BankedAddress, &SourceLine)> {
        let mut last = None;
        let lines = self.lines.iter().map(|(&place, line)| (place, line));
        lines.filter(move |&(_, line)| !last.replace(line).is_some_and(|it| it.is(line)))
    }

    pub fn covers(&self, address: u16) -> bool {
        let reach = |it: &RangeInclusive<u16>| *it.start()..=it.end().saturating_add(REACH);
        self.extent.as_ref().is_some_and(|it| reach(it).contains(&address))
    }
}
