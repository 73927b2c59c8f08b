//! The files of sjasmplus, pasmo, z88dk and Boriel's compiler. Each is known by its rows.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::sources::Definition;
use super::{BankedAddress, FIRST_RAM, ReadSource, SourceLine, SymbolFile, is_name, sources};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::error::Result;
use crate::formats;
use crate::machine::PAGE_SIZE;

const SLD_HEADER: &str = "|SLD.data.version|";

impl SymbolFile {
    pub fn read(name: &str, bytes: &[u8], read_source: ReadSource) -> Result<Self> {
        let text = formats::text(name, bytes)?;
        let mut file = Self { name: name.into(), ..Self::default() };
        let rows = text.lines().map(|span| (text.text[span.clone()].trim(), span));
        let rows = rows.filter(|(row, _)| !row.is_empty() && !row.starts_with(';'));
        let mut sld = text.text.starts_with(SLD_HEADER).then(Sld::default);
        let mut definitions = Vec::new();
        for (row, span) in rows {
            let read = match &mut sld {
                Some(sld) => sld.row(row, &mut definitions),
                None => (equate(row).or_else(|| z88dk(row)).or_else(|| boriel(row)))
                    .map(|it| definitions.push(it)),
            };
            read.ok_or_else(|| {
                Diagnostic::error(Code::Symbols, "this is not a row of a symbol file")
                    .with_help(
                        "typein reads those of sjasmplus, pasmo, z88dk and Boriel's compiler",
                    )
                    .at(span)
                    .in_source(&text)
            })?;
        }
        match sld {
            Some(sld) => file.lines = sld.lines(read_source).collect(),
            None => {
                let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
                let beside = ["asm", "a80", "z80s", "s"].map(|it| format!("{stem}.{it}"));
                let named: BTreeSet<_> = definitions.iter().filter_map(|it| it.source).collect();
                let paths = named.into_iter().map(String::from).chain(beside).collect();
                file.lines = sources::find_lines(paths, &mut definitions, read_source);
            }
        }
        definitions.into_iter().for_each(|it| file.define(it));
        if file.values.is_empty() && file.lines.is_empty() {
            let error = Diagnostic::error(Code::Symbols, "there are no symbols in it");
            return Err(error.in_file(name).into());
        }
        let addresses = || file.labels.keys().chain(file.lines.keys()).map(|it| it.address);
        file.extent = addresses().min().zip(addresses().max()).map(|(first, last)| first..=last);
        Ok(file)
    }

    fn define(&mut self, Definition { name, place, is_constant, .. }: Definition) {
        let Some(place) = place else { return };
        if !is_constant {
            self.labels.entry(place).or_insert_with(|| name.clone());
        }
        self.values.entry(name).or_default().push(place);
    }
}

fn hexadecimal(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}

fn unbanked(value: u64) -> Option<BankedAddress> {
    u16::try_from(value).ok().map(Into::into)
}

/// pasmo's `name EQU 08000H`, or `name: EQU 0x00008000` from `sjasmplus --sym`.
fn equate(row: &str) -> Option<Definition<'_>> {
    let [name, equ, value] = row.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let digits = value.strip_prefix("0x").or(value.strip_suffix(['H', 'h']))?;
    let value = hexadecimal(digits)?;
    equ.eq_ignore_ascii_case("equ").then(|| Definition {
        name: name.trim_end_matches(':').into(),
        place: unbanked(value),
        // Neither says which are labels. The source may.
        is_constant: value < FIRST_RAM.into(),
        source: None,
    })
}

/// `name = $8000 ; addr, public, , module, section, file:line`. Old versions stop at the `;`.
fn z88dk(row: &str) -> Option<Definition<'_>> {
    let (definition, facts) = row.split_once(';').unwrap_or((row, ""));
    let (name, value) = definition.split_once('=')?;
    let value = hexadecimal(value.trim().strip_prefix('$')?)?;
    let facts: Vec<_> = facts.splitn(6, ',').map(str::trim).collect();
    let is_constant = facts[0] == "const";
    // A bank is in a section's name, or above an address's 16 bits.
    let section = facts.get(4).and_then(|it| it.strip_prefix("BANK_")?.get(..2).or(it.get(5..)));
    let section = section.and_then(|it| it.trim_end_matches('_').parse().ok());
    let bank = section.or(u8::try_from(value >> 16).ok().filter(|&bank| bank > 0));
    let source =
        facts.get(5).and_then(|it| it.split_once(".asm").map(|(stem, _)| &it[..stem.len() + 4]));
    Some(Definition {
        name: name.trim().into(),
        place: if is_constant {
            unbanked(value)
        } else {
            Some(BankedAddress::new(value as u16, bank))
        },
        is_constant,
        source: if is_constant { None } else { source },
    })
}

/// `8000: ._name`, where the dot stands for the outermost namespace.
fn boriel(row: &str) -> Option<Definition<'_>> {
    let (value, name) = row.split_once(": ")?;
    let name = name.trim().trim_start_matches('.');
    let place = unbanked(hexadecimal(value)?);
    is_name(name).then(|| Definition { name: name.into(), place, is_constant: false, source: None })
}

/// sjasmplus's `--sld`, whose rows are `file|line|macro's file|macro's line|page|value|type|data`.
#[derive(Default)]
struct Sld<'a> {
    /// In bytes. None on a device that has no more pages than it can show.
    page_size: Option<usize>,
    instructions: Vec<(BankedAddress, &'a str, usize)>,
    has_full_labels: bool,
}

impl<'a> Sld<'a> {
    fn row(&mut self, row: &'a str, definitions: &mut Vec<Definition>) -> Option<()> {
        if row.starts_with(SLD_HEADER) || row.starts_with("||") {
            return Some(());
        }
        let [file, line, _, _, page, value, kind, data] =
            row.splitn(8, '|').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let pages = self.page_size.zip(page.parse::<usize>().ok());
        let bank =
            pages.and_then(|(size, page)| (page.checked_mul(size)? / PAGE_SIZE).try_into().ok());
        let address = u16::try_from(value.parse::<i64>().ok()?).ok();
        let place = address.map(|address| BankedAddress::new(address, bank));
        let mut define = |name, is_constant| {
            // A constant's page is only where the assembler happened to be.
            let place = if is_constant { address.map(Into::into) } else { place };
            definitions.push(Definition { name, place, is_constant, source: None });
        };
        match kind {
            "T" => self.instructions.push((place?, file, line.split(':').next()?.parse().ok()?)),
            "Z" => {
                let fact =
                    |name| data.split(',').find_map(|it| it.strip_prefix(name)?.parse().ok());
                let count: usize = fact("pages.count:")?;
                self.page_size =
                    fact("pages.size:").filter(|size| count.saturating_mul(*size) > 4 * PAGE_SIZE);
            }
            "L" => {
                let fields: Vec<_> = data.split(',').collect();
                let (parts, traits) = fields.split_at_checked(3)?;
                let has = |any: &[&str]| traits.iter().any(|it| any.contains(it));
                let parts: Vec<_> = parts.iter().copied().filter(|it| !it.is_empty()).collect();
                if !has(&["+module", "+endmod", "+sizeof"]) {
                    define(parts.join("."), has(&["+equ", "+struct_def"]));
                }
                self.has_full_labels = true;
            }
            // Older versions have only these two, and newer ones repeat each as an `L`.
            "F" | "D" if !self.has_full_labels => define(data.into(), kind == "D"),
            _ => {}
        }
        Some(())
    }

    /// Those whose sources can be read.
    fn lines(self, read: ReadSource) -> impl Iterator<Item = (BankedAddress, SourceLine)> {
        let mut sources = HashMap::<_, Option<(Source, usize)>>::new();
        self.instructions.into_iter().filter_map(move |(place, path, row)| {
            let counted = || read(path).map(|it| (it.clone(), it.lines().count()));
            let (source, rows) = sources.entry(path).or_insert_with(counted).as_ref()?;
            (1..=*rows).contains(&row).then(|| (place, SourceLine { source: source.clone(), row }))
        })
    }
}
