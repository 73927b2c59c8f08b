//! The files of sjasmplus, pasmo, z88dk and Boriel's compiler. Each is known by its rows.

use std::collections::BTreeSet;
use std::path::Path;

use super::lines::{Definition, find_lines};
use super::sources::Sources;
use super::{BankedAddress, FIRST_RAM, ReadSource, SourceLine, SymbolFile, is_name};
use crate::basic;
use crate::diagnostic::{Code, Diagnostic};
use crate::error::Result;
use crate::machine::PAGE_SIZE;

/// The names that compilers make up begin with these.
const MADE_UP: [&str; 4] = ["__LABEL", "__C_LINE_", "__ASM_LINE_", "__CDBINFO__"];
const SLD_HEADER: &str = "|SLD.data.version|";

impl SymbolFile {
    pub fn read(name: &str, bytes: &[u8], read_source: ReadSource) -> Result<Self> {
        let text = basic::read_text(name, bytes)?;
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
        let mut sources = Sources::new(read_source);
        match sld {
            Some(sld) => {
                // Its includes show where the others are.
                sld.main_path.into_iter().for_each(|path| _ = sources.get(path));
                file.add_lines(sld.instructions, &mut sources);
            }
            None => {
                let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
                let beside = ["asm", "a80", "z80s", "s"].map(|it| format!("{stem}.{it}"));
                let named = definitions.iter().filter_map(|it| Some(it.written_at?.0));
                let named = named.collect::<BTreeSet<_>>().into_iter().map(String::from);
                let paths: Vec<_> = beside.into_iter().chain(named).collect();
                file.lines = find_lines(&paths, &mut definitions, &mut sources);
            }
        }
        file.sources = sources.found;
        definitions.into_iter().for_each(|it| file.define(it));
        if file.values.is_empty() && file.lines.is_empty() {
            let error = Diagnostic::error(Code::Symbols, "there are no symbols in it");
            return Err(error.in_file(name).into());
        }
        let addresses = || file.labels.keys().chain(file.lines.keys()).map(|it| it.address);
        file.extent = addresses().min().zip(addresses().max()).map(|(first, last)| first..=last);
        Ok(file)
    }

    fn add_lines(&mut self, instructions: Vec<Instruction>, sources: &mut Sources) {
        for (place, path, row) in instructions {
            match sources.get(path) {
                Some(source) if (1..=source.line_of(source.text.len())).contains(&row) => {
                    self.lines.insert(place, SourceLine { source, row });
                }
                Some(_) => {}
                None => _ = self.missing_path.get_or_insert_with(|| path.into()),
            }
        }
    }

    fn define(&mut self, Definition { name, place, is_constant, .. }: Definition) {
        let Some(place) = place else { return };
        if !is_constant {
            self.targets.insert(place.address);
        }
        // pasmo numbers its local labels, and sjasmplus those in macros.
        let is_numbered = name.is_empty() || name.starts_with(|it: char| it.is_ascii_digit());
        if is_numbered || MADE_UP.iter().any(|it| name.starts_with(it)) {
            return;
        } else if !is_constant {
            self.labels.entry(place).or_insert_with(|| name.clone());
        }
        self.values.entry(name).or_default().push(place);
    }

    /// A note, if it has lines in a source that was not found.
    pub fn missing_source(&self) -> Option<Diagnostic> {
        let path = self.missing_path.as_ref()?;
        let message = format!("its source {path} was not found, so those lines are unknown");
        let help = "with `--fullpath`, sjasmplus records where each source is";
        Some(Diagnostic::note(Code::Symbols, message).in_file(&self.name).with_help(help))
    }
}

fn hexadecimal(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}

/// A small negative number comes as 32 bits or more.
fn unbanked(value: u64) -> Option<BankedAddress> {
    let fits = value <= 0xFFFF || i16::try_from(value as i32).is_ok_and(i16::is_negative);
    fits.then(|| (value as u16).into())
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
        is_constant: !(FIRST_RAM.into()..=0xFFFF).contains(&value),
        written_at: None,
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
    // A compiler may put a function and a scope between the file and the line.
    let (path, row) = facts.get(5).and_then(|it| it.rsplit_once(':')).unwrap_or_default();
    let path = path.split("::").next().unwrap_or(path);
    let is_compiled = path.ends_with(".c") || path.ends_with(".h");
    let name = name.trim();
    let is_made_up = is_compiled && (name.starts_with("l_") || name.starts_with("i_"));
    Some(Definition {
        name: if is_made_up { String::new() } else { name.into() },
        place: if is_constant {
            unbanked(value)
        } else {
            Some(BankedAddress::new(value as u16, bank))
        },
        is_constant,
        written_at: if is_constant || is_compiled {
            None
        } else {
            Some(path).zip(row.parse().ok())
        },
    })
}

/// `8000: ._name`, where the dot stands for the outermost namespace. BASIC's labels have their own.
fn boriel(row: &str) -> Option<Definition<'_>> {
    let (value, name) = row.split_once(": ")?;
    let name = name.trim().trim_start_matches('.').trim_start_matches("LABEL.");
    let place = unbanked(hexadecimal(value)?);
    is_name(name).then(|| Definition {
        name: name.into(),
        place,
        is_constant: false,
        written_at: None,
    })
}

/// Its address, and the path and the row of its source.
type Instruction<'a> = (BankedAddress, &'a str, usize);

/// sjasmplus's `--sld`, whose rows are `file|line|macro's file|macro's line|page|value|type|data`.
#[derive(Default)]
struct Sld<'a> {
    /// In bytes. None on a device that has no more pages than it can show.
    page_size: Option<usize>,
    instructions: Vec<Instruction<'a>>,
    /// That of the source which names the device.
    main_path: Option<&'a str>,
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
        let place = unbanked(value.parse::<i64>().ok()?.cast_unsigned());
        let place = place.map(|it| BankedAddress::new(it.address, bank));
        let mut define = |name, is_constant| {
            definitions.push(Definition { name, place, is_constant, written_at: None });
        };
        match kind {
            "T" => {
                let row = line.split(':').next()?.parse().ok()?;
                self.instructions.extend(place.map(|place| (place, file, row)));
            }
            "Z" => {
                self.main_path.get_or_insert(file);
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
}
