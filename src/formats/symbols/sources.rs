//! Source lines for a symbol file that has none. From each label, the lengths of the instructions
//! give their addresses, as far as the first row whose length is not certain.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::shapes::{length, shape};
use super::{BankedAddress, ReadSource, SourceLine};
use crate::diagnostic::Source;

const MOST_SOURCES: usize = 1000;
const DIRECTIVES: [&str; 16] = [
    "org", "end", "include", "incbin", "if", "else", "endif", "macro", "endm", "rept", "irp",
    "proc", "endp", "db", "dw", "ds",
];

/// A row of a symbol file.
pub(super) struct Definition<'a> {
    pub name: String,
    /// None if it is too big for an address.
    pub place: Option<BankedAddress>,
    pub is_constant: bool,
    pub source: Option<&'a str>,
}

/// A row of source, without its comment.
pub struct Row<'a> {
    label: Option<&'a str>,
    pub statement: &'a str,
}

impl<'a> Row<'a> {
    pub fn of(text: &'a str) -> Self {
        let code = text.split(';').next().unwrap_or(text).trim_end();
        let end = code.trim_start().find([':', ' ', '\t']).unwrap_or(code.trim_start().len());
        let (first, rest) = code.trim_start().split_at(end);
        // With no colon, a label is in the first column, where pasmo also allows an instruction.
        let is_label = rest.starts_with(':')
            || !code.starts_with(char::is_whitespace)
                && length(&shape(code)).is_none()
                && !DIRECTIVES.contains(&&first.to_ascii_lowercase()[..]);
        match is_label && !first.is_empty() {
            true => Self { label: Some(first), statement: rest.trim_start_matches(':').trim() },
            false => Self { label: None, statement: code.trim() },
        }
    }

    fn directive(&self) -> String {
        let first = self.statement.split_whitespace().next().unwrap_or_default();
        first.trim_start_matches(['.', '#']).to_ascii_lowercase()
    }

    /// None for anything but one plain instruction. A colon may join several, or be a character.
    pub fn shape(&self) -> Option<String> {
        let shape = shape(self.statement);
        (!self.statement.contains([':', '\\']) && length(&shape).is_some()).then_some(shape)
    }
}

/// `paths` may be missing. It also learns from the sources which names are constants.
pub(super) fn find_lines(
    mut paths: Vec<String>,
    definitions: &mut [Definition],
    read: ReadSource,
) -> BTreeMap<BankedAddress, SourceLine> {
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    while sources.len() < MOST_SOURCES
        && let Some(path) = paths.pop()
    {
        let Some(source) = read(&path).filter(|it| seen.insert(it.name.clone())) else { continue };
        let includes = rows(&source).filter(|row| row.directive() == "include");
        let includes = includes.filter_map(|row| row.statement.split_once(char::is_whitespace));
        paths.extend(includes.map(|(_, path)| path.trim().trim_matches(['"', '\'']).to_owned()));
        sources.push(source);
    }

    // A name that is defined twice, as under IF and ELSE, tells nothing.
    let mut counts = HashMap::<&str, (usize, bool)>::new();
    for row in sources.iter().flat_map(rows) {
        let Some(label) = row.label else { continue };
        let (count, is_constant) = counts.entry(label).or_default();
        *count += 1;
        *is_constant = is_equate(&row);
    }
    let mut labels = HashMap::new();
    for definition in definitions {
        if let Some((&name, &(1, is_constant))) = counts.get_key_value(&definition.name[..]) {
            definition.is_constant = is_constant;
            let place = if is_constant { None } else { definition.place };
            labels.entry(name).and_modify(|it| *it = None).or_insert(place);
        }
    }
    sources.iter().flat_map(|source| lines_of(source, &labels)).collect()
}

fn rows(source: &Source) -> impl Iterator<Item = Row<'_>> {
    source.lines().map(|span| Row::of(&source.text[span]))
}

fn is_equate(row: &Row) -> bool {
    ["equ", "defl", "="].contains(&&row.directive()[..])
}

fn lines_of(
    source: &Source,
    labels: &HashMap<&str, Option<BankedAddress>>,
) -> Vec<(BankedAddress, SourceLine)> {
    let mut lines = Vec::new();
    // How many of those are settled, and the address of the next instruction.
    let mut settled = 0;
    let mut next: Option<BankedAddress> = None;
    for (row, number) in rows(source).zip(1..) {
        if let Some(&Some(place)) = row.label.and_then(|it| labels.get(it)) {
            // The lengths do not add up, so the source is not what was assembled.
            if next.is_some_and(|next| next != place) && row.directive() != "org" {
                lines.truncate(settled);
            }
            settled = lines.len();
            next = Some(place);
        }
        if let Some((place, shape)) = next.zip(row.shape()) {
            lines.push((place, SourceLine { source: source.clone(), row: number }));
            next = length(&shape).map(|length| place.plus(length));
        } else if !row.statement.is_empty() && !is_equate(&row) {
            settled = lines.len();
            next = origin(&row).map(Into::into);
        }
    }
    lines
}

/// The address of an ORG that has a plain number.
fn origin(row: &Row) -> Option<u16> {
    let [_, number] = row.statement.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let address = match number.strip_suffix(['h', 'H']).or(number.strip_prefix('#')) {
        Some(digits) => u16::from_str_radix(digits, 16).ok(),
        None => crate::basic::parse_address(number),
    };
    if row.directive() == "org" { address } else { None }
}
