//! Source lines for a symbol file that has none. From each label, the lengths of the instructions
//! give their addresses, in both directions, as far as the first row whose length is not certain.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::rows::Row;
use super::shapes::length;
use super::sources::Sources;
use super::{BankedAddress, SourceLine, parse_number};
use crate::diagnostic::Source;

/// A row of a symbol file.
pub(super) struct Definition<'a> {
    pub name: String,
    /// None if it is too big for an address.
    pub place: Option<BankedAddress>,
    pub is_constant: bool,
    /// The path and the row of its source, which only z88dk gives.
    pub written_at: Option<(&'a str, usize)>,
}

/// A row of source, with the index of the definition of its label.
type LinkedRow = (Row, Option<usize>);

/// `paths` may be missing. It also learns from the sources which names are constants.
pub(super) fn find_lines(
    paths: &[String],
    definitions: &mut [Definition],
    sources: &mut Sources,
) -> BTreeMap<BankedAddress, SourceLine> {
    paths.iter().for_each(|path| _ = sources.get(path));
    let rows_of = |it: &Source| it.lines().map(|span| (Row::of(&it.text[span]), None)).collect();
    let mut files: Vec<_> = sources.found.iter().map(|it| (it.clone(), rows_of(it))).collect();
    link_labels(&mut files, definitions, sources);
    let rows = || files.iter().flat_map(|(_, rows)| rows);
    for (row, index) in rows() {
        if let Some(index) = *index {
            definitions[index].is_constant = row.is_equate();
        }
    }
    let macros = rows().filter(|(row, _)| row.directive() == "macro");
    let macros = macros.flat_map(|(row, _)| {
        row.label.as_deref().or_else(|| row.argument().split([' ', '\t', ',']).next())
    });
    let macros = macros.collect();
    files.iter().flat_map(|(source, rows)| lines_of(source, rows, definitions, &macros)).collect()
}

fn link_labels(
    files: &mut [(Arc<Source>, Vec<LinkedRow>)],
    definitions: &[Definition],
    sources: &mut Sources,
) {
    let mut by_name = HashMap::new();
    let mut by_row = HashMap::new();
    for (index, Definition { name, written_at, .. }) in definitions.iter().enumerate() {
        if let Some((path, row)) = *written_at {
            by_row.extend(sources.get(path).map(|it| ((Arc::as_ptr(&it), row), index)));
        } else {
            by_name.entry(&name[..]).and_modify(|it| *it = None).or_insert(Some(index));
        }
    }
    let mut counts = vec![0; definitions.len()];
    for (source, rows) in &mut *files {
        let mut scope = Scope::default();
        for ((row, link), number) in rows.iter_mut().zip(1..) {
            let names = scope.names_of(row);
            let here = by_row.get(&(Arc::as_ptr(source), number)).copied();
            let here = here.filter(|&index| names.contains(&definitions[index].name));
            *link = here.or_else(|| *names.iter().find_map(|name| by_name.get(&name[..]))?);
            link.iter().for_each(|&index| counts[index] += 1);
        }
    }
    // A name that is defined twice, as under IF and ELSE, tells nothing.
    for (_, link) in files.iter_mut().flat_map(|(_, rows)| rows) {
        link.take_if(|index| counts[*index] > 1);
    }
}

/// What sjasmplus puts before a label.
#[derive(Default)]
struct Scope {
    /// Empty, or with a dot at its end.
    module: String,
    /// The last label that was not a local one.
    parent: String,
}

impl Scope {
    /// What a symbol file may call the label of the next row, the likeliest first.
    fn names_of(&mut self, row: &Row) -> Vec<String> {
        match &row.directive()[..] {
            "module" => self.module = format!("{}.", row.argument()),
            "endmodule" => self.module.clear(),
            _ => {}
        }
        let Some(label) = &row.label else { return Vec::new() };
        let whole = if label.starts_with('.') {
            format!("{}{label}", self.parent)
        } else {
            self.parent = format!("{}{label}", self.module);
            self.parent.clone()
        };
        // These marks are no part of a name in z88dk or sjasmplus. pasmo may be told to ignore case.
        let unmarked = label.trim_start_matches(['.', '@']).into();
        vec![whole, label.clone(), unmarked, label.to_ascii_uppercase()]
    }
}

fn lines_of(
    source: &Arc<Source>,
    rows: &[LinkedRow],
    definitions: &[Definition],
    macros: &HashSet<&str>,
) -> Vec<(BankedAddress, SourceLine)> {
    let line = |row| SourceLine { source: source.clone(), row };
    let mut lines = Vec::new();
    // How many of those are settled, and the address of the next instruction.
    let mut settled = 0;
    let mut next: Option<BankedAddress> = None;
    // The numbers and the lengths of the latest rows, while that address is not known.
    let mut unplaced = Vec::new();
    let mut open_ifs = 0_usize;
    for ((row, link), number) in rows.iter().zip(1..) {
        let directive = row.directive();
        let label = link.map(|index| &definitions[index]).filter(|it| !it.is_constant);
        if let Some(place) = label.and_then(|it| it.place) {
            // The lengths do not add up, so the source is not what was assembled.
            if next.is_some_and(|next| next != place) && directive != "org" {
                lines.truncate(settled);
            }
            let mut earlier = place;
            while directive != "org"
                && let Some((number, length)) = unplaced.pop()
            {
                earlier = earlier.plus(u16::wrapping_neg(length));
                lines.push((earlier, line(number)));
            }
            settled = lines.len();
            next = Some(place);
        }
        open_ifs += usize::from(directive.starts_with("if"));
        open_ifs = open_ifs.saturating_sub(usize::from(directive == "endif"));
        // In the first column, a macro looks like a label.
        let is_macro = row.label.as_ref().is_some_and(|it| macros.contains(&it[..]));
        if let Some(length) = row.shape().and_then(|it| length(&it)) {
            match next {
                Some(place) => lines.push((place, line(number))),
                None => unplaced.push((number, length)),
            }
            next = next.map(|place| place.plus(length));
        } else if is_macro || !row.makes_nothing() {
            unplaced.clear();
            settled = lines.len();
            let is_origin = directive == "org" && open_ifs == 0;
            next = if is_origin { parse_number(row.argument()).map(Into::into) } else { None };
        }
    }
    lines
}
