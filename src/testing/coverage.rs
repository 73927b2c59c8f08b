//! Which lines of each program the tests ran.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::Path;

use super::Finished;
use crate::basic::{Listing, ReadOptions};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Origin, Target};
use crate::files;

/// Of one tape.
const MOST_PROGRAMS: usize = 100;

#[derive(Default)]
pub struct Coverage {
    /// By name. A file that several programs include is here once.
    files: BTreeMap<String, Covered>,
    /// The name and the programs of each thing that is loaded, however a script spells its path.
    loaded: HashMap<Target, (String, Vec<Program>)>,
    /// What is missing from the report, or doubtful in it, and why.
    gaps: Vec<Diagnostic>,
}

struct Covered {
    /// The executable lines of a listing by their rows, or of a stored program by their numbers.
    lines: BTreeMap<usize, Line>,
    is_in_lcov: bool,
}

struct Line {
    text: String,
    count: u64,
}

struct Program {
    /// In bytes. The programs of a tape are told apart by it.
    size: usize,
    /// For each BASIC line, its file and its place there.
    places: HashMap<u16, (String, usize)>,
}

fn identity(target: &Target) -> Target {
    match target {
        Target::File(path) => Target::File(files::resolved(path)),
        game => game.clone(),
    }
}

impl Coverage {
    pub(super) fn add_program(&mut self, target: &Target, origin: &Origin) {
        if self.loaded.contains_key(&identity(target)) {
            return;
        }
        let why_not_in_lcov = match target {
            Target::Game(_) => Some("it is built in"),
            _ if origin.is_packed => Some("it is inside an archive"),
            _ => origin.name.contains('\n').then_some("its name has a line break"),
        };
        let is_on_disk = matches!(target, Target::File(_)) && !origin.is_packed;
        let shown = |name: &str| match is_on_disk {
            true => files::relative(name.as_ref(), Path::new("")).display().to_string(),
            false => name.into(),
        };
        let (name, is_in_lcov) = (shown(&origin.name), why_not_in_lcov.is_none());
        let programs: Vec<_> = match (&origin.listing, files::open_target(target)) {
            (Some(listing), _) => vec![self.add_lines(listing, is_in_lcov, |start, _| {
                let (file, row) = listing.source.file_and_line(start);
                (shown(file), row)
            })],
            (None, Ok(opened)) => {
                let stored = opened.stored_listings(ReadOptions::default(), MOST_PROGRAMS);
                let add = |listing: Listing| {
                    let name = listing.source.name.replacen(&origin.name, &name, 1);
                    self.add_lines(&listing, is_in_lcov, |_, number| (name.clone(), number.into()))
                };
                stored.map(add).collect()
            }
            (None, Err(_)) => Vec::new(),
        };
        if programs.is_empty() {
            self.add_gap(&name, "it has no coverage, because there is no BASIC program in it");
        } else if let Some(why) = why_not_in_lcov {
            self.add_gap(&name, &format!("it is left out of the lcov file, because {why}"));
        }
        self.loaded.insert(identity(target), (name, programs));
    }

    /// `place_of` is given a line's offset in the source, and its number.
    fn add_lines(
        &mut self,
        listing: &Listing,
        is_in_lcov: bool,
        place_of: impl Fn(usize, u16) -> (String, usize),
    ) -> Program {
        let (source, mut places) = (&listing.source, HashMap::new());
        for line in listing.lines.iter().filter(|line| line.is_executable()) {
            let (name, place) = place_of(line.start, line.number);
            let text = source.text[source.line(source.line_of(line.start))].trim().into();
            let file = self.files.entry(name.clone());
            let file = file.or_insert(Covered { lines: BTreeMap::new(), is_in_lcov });
            file.lines.entry(place).or_insert(Line { text, count: 0 });
            places.insert(line.number, (name, place));
        }
        Program { size: listing.program.bytes.len(), places }
    }

    pub(super) fn add_run(&mut self, target: Option<&Target>, run: &Finished) {
        let (Some(target), Some(profile)) = (target, &run.profile) else { return };
        let Some((name, programs)) = self.loaded.get(&identity(target)) else { return };
        let mut has_strays = false;
        for (&(size, number), count) in &profile.entries {
            let candidates: Vec<_> =
                programs.iter().filter(|it| programs.len() == 1 || it.size == size).collect();
            let [program] = candidates[..] else {
                has_strays = true;
                continue;
            };
            let line = program.places.get(&number);
            if let Some(line) =
                line.and_then(|(file, place)| self.files.get_mut(file)?.lines.get_mut(place))
            {
                line.count += count;
            }
        }
        let name = name.clone();
        if has_strays {
            self.add_gap(&name, "some lines that ran are not counted, because it is not known which of its programs they are in");
        }
        if run.has_other_program {
            let message = "a test loaded or typed other lines over it, and those are counted as \
                its lines of the same numbers";
            self.add_gap(&name, message);
        }
    }

    fn add_gap(&mut self, name: &str, message: &str) {
        let gap = Diagnostic::warning(Code::Coverage, message).in_file(name);
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    pub fn gaps(&self) -> &[Diagnostic] {
        &self.gaps
    }

    pub fn lcov(&self) -> String {
        let mut text = String::new();
        for (name, file) in self.files.iter().filter(|it| it.1.is_in_lcov) {
            let _ = writeln!(text, "TN:\nSF:{name}");
            for (place, line) in &file.lines {
                let _ = writeln!(text, "DA:{place},{}", line.count);
            }
            let _ =
                writeln!(text, "LF:{}\nLH:{}\nend_of_record", file.lines.len(), file.run_count());
        }
        text
    }

    /// Each file's share, and its lines that never ran.
    pub fn summary(&self) -> String {
        let mut text = String::new();
        for (name, file) in &self.files {
            let (run, all) = (file.run_count(), file.lines.len());
            let _ =
                writeln!(text, "coverage of {name}: {run} of {all} lines, {}%", 100 * run / all);
            for (place, line) in file.lines.iter().filter(|(_, line)| line.count == 0) {
                let _ = writeln!(text, "  never run: {name}:{place}: {}", line.text);
            }
        }
        text
    }
}

impl Covered {
    fn run_count(&self) -> usize {
        self.lines.values().filter(|line| line.count > 0).count()
    }
}
