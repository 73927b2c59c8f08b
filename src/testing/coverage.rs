//! Which lines of each program the tests ran.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::basic::{Listing, Program, keyword};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Origin, Profile, Target};
use crate::error::Result;
use crate::files;
use crate::formats::symbols::BankedAddress;
use crate::setup::Setup;

/// Of one tape.
const MOST_PROGRAMS: usize = 100;

#[derive(Default)]
pub struct Coverage {
    /// By name. A file that several programs include is here once.
    files: BTreeMap<String, CoveredFile>,
    /// The programs of each thing that is loaded, however a script spells its path.
    loaded: HashMap<Target, Vec<CoveredProgram>>,
    /// For each of those, the file and the row of each line of its machine code.
    code: HashMap<Target, HashMap<BankedAddress, (String, usize)>>,
    /// About each thing that is loaded and has no BASIC in it.
    pub warnings: Vec<Diagnostic>,
}

struct CoveredFile {
    /// The executable lines, by their rows.
    lines: BTreeMap<usize, Line>,
    /// Its text, unless a file on the disk has that.
    text: Option<Arc<str>>,
}

struct Line {
    /// What the user knows it by: its row in a listing, or its number in a stored program.
    place: usize,
    text: String,
    count: u64,
}

struct CoveredProgram {
    /// In bytes.
    size: usize,
    /// Each line as it was typed, by its number.
    typed: HashMap<u16, Vec<u8>>,
    /// For each BASIC line, its file and its row there.
    rows: HashMap<u16, (String, usize)>,
}

fn identity(target: &Target) -> Target {
    match target {
        Target::File(path) => Target::File(files::resolved(path)),
        game => game.clone(),
    }
}

/// Calling a function changes the bytes after its DEF FN, so those are left out.
fn typed_lines(program: &Program) -> HashMap<u16, Vec<u8>> {
    let typed =
        |text: &[u8]| text.iter().copied().take_while(|&it| it != keyword::DEF_FN).collect();
    program.lines().map(|line| (line.number, typed(line.text()))).collect()
}

impl Coverage {
    pub(super) fn add_program(&mut self, target: &Target, origin: &Origin) {
        let program = identity(target);
        for (address, line) in origin.symbols.line_starts() {
            let name = &line.source.name;
            let file = self.files.entry(name.clone()).or_insert_with(|| CoveredFile {
                lines: BTreeMap::new(),
                text: (!Path::new(name).is_file()).then(|| line.source.text.clone()),
            });
            file.lines.entry(line.row).or_insert_with(|| Line {
                place: line.row,
                text: line.text().into(),
                count: 0,
            });
            self.code.entry(program.clone()).or_default().insert(address, (name.clone(), line.row));
        }
        if self.loaded.contains_key(&program) {
            return;
        }
        let is_on_disk = matches!(target, Target::File(_)) && !origin.is_packed;
        let programs: Vec<_> = match (&origin.listing, files::open_target(target)) {
            (Some(listing), _) => vec![self.add_lines(listing, is_on_disk, false)],
            (None, Ok(opened)) => {
                let setup = Setup::default();
                let stored = opened.stored_listings(&setup, MOST_PROGRAMS);
                stored.map(|listing| self.add_lines(&listing, is_on_disk, true)).collect()
            }
            (None, Err(_)) => Vec::new(),
        };
        if programs.is_empty() && !self.code.contains_key(&program) {
            let message = "it has no coverage, because there is no BASIC program in it";
            self.warnings.push(Diagnostic::warning(Code::Coverage, message).in_file(&origin.name));
        }
        self.loaded.insert(program, programs);
    }

    fn add_lines(
        &mut self,
        listing: &Listing,
        is_on_disk: bool,
        is_stored: bool,
    ) -> CoveredProgram {
        let mut rows = HashMap::new();
        for line in listing.lines.iter().filter(|line| line.is_executable()) {
            let (source, span) = listing.source.in_file(line.start..line.start);
            let mut name = source.name.clone();
            if is_on_disk {
                name = files::relative(name.as_ref(), Path::new("")).display().to_string();
            }
            // lcov has no way to write a line break in a name.
            let is_readable = is_on_disk && !is_stored && !name.contains('\n');
            let file = self.files.entry(name.clone()).or_insert(CoveredFile {
                lines: BTreeMap::new(),
                text: (!is_readable).then(|| source.text.clone()),
            });
            let row = source.line_of(span.start);
            let place = if is_stored { line.number.into() } else { row };
            let text = source.text[source.line(row)].trim().into();
            file.lines.entry(row).or_insert(Line { place, text, count: 0 });
            rows.insert(line.number, (name, row));
        }
        CoveredProgram {
            size: listing.program.bytes.len(),
            typed: typed_lines(&listing.program),
            rows,
        }
    }

    /// A line that was typed or loaded over one of a program's does not count as that one.
    pub(super) fn add_run(&mut self, target: Option<&Target>, profile: Option<&Profile>) {
        let (Some(target), Some(profile)) = (target, profile) else { return };
        let code = self.code.get(&identity(target));
        for (place, count) in &profile.code.counts {
            if let Some((name, row)) =
                code.and_then(|it| it.get(place).or(it.get(&place.address.into())))
                && let Some(line) = self.files.get_mut(name).and_then(|it| it.lines.get_mut(row))
            {
                line.count += count;
            }
        }
        let Some(programs) = self.loaded.get(&identity(target)) else { return };
        let ran: HashMap<_, _> =
            profile.programs.iter().map(|(size, it)| (size, typed_lines(it))).collect();
        for (&(size, number), count) in &profile.entries {
            let owners =
                programs.iter().filter(|it| it.typed.get(&number) == ran[&size].get(&number));
            // Two programs of a tape may well share a line.
            let owner = owners.min_by_key(|it| it.size.abs_diff(size));
            if let Some((name, row)) = owner.and_then(|it| it.rows.get(&number))
                && let Some(line) = self.files.get_mut(name).and_then(|it| it.lines.get_mut(row))
            {
                line.count += count;
            }
        }
    }

    /// A program that is in no text file has its listing written to a folder beside the report.
    pub fn write_lcov(&self, path: &Path) -> Result<()> {
        let mut lcov = String::new();
        for (name, file) in &self.files {
            let source = match &file.text {
                Some(text) => write_listing(path, name, text)?,
                None => name.into(),
            };
            let _ = writeln!(lcov, "TN:\nSF:{}", source.display());
            for (row, line) in &file.lines {
                let _ = writeln!(lcov, "DA:{row},{}", line.count);
            }
            let _ =
                writeln!(lcov, "LF:{}\nLH:{}\nend_of_record", file.lines.len(), file.run_count());
        }
        files::write_result(path, lcov.as_bytes())
    }

    /// Each file's share, and its lines that never ran.
    pub fn summary(&self) -> String {
        let mut text = String::new();
        for (name, file) in &self.files {
            let run = file.run_count();
            let all = file.lines.len();
            let _ =
                writeln!(text, "coverage of {name}: {run} of {all} lines, {}%", 100 * run / all);
            for line in file.lines.values().filter(|line| line.count == 0) {
                let _ = writeln!(text, "  never run: {name}:{}: {}", line.place, line.text);
            }
        }
        text
    }
}

/// Its name has a checksum of its text, so that it never takes the place of other text.
fn write_listing(report: &Path, name: &str, text: &str) -> Result<PathBuf> {
    let beside = if files::is_stream(report) { Path::new("lcov") } else { report };
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let words: Vec<_> =
        name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let checksum = sha1_smol::Sha1::from(text).digest().to_string();
    let name = format!("{}-{}.bas", words.join("-"), &checksum[..8]);
    let path = beside.with_extension("listings").join(name);
    if files::check_replacement(&path, text.as_bytes(), false).is_err() {
        // Someone has edited it.
        return files::write_new(path.with_extension(""), "bas", text.as_bytes());
    }
    files::write_with_folders(&path, text.as_bytes())?;
    Ok(path)
}

impl CoveredFile {
    fn run_count(&self) -> usize {
        self.lines.values().filter(|line| line.count > 0).count()
    }
}
