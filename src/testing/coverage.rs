//! Which lines of each listing the tests ran.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::Path;

use super::Finished;
use crate::diagnostic::Diagnostic;
use crate::driver::{Origin, Target};
use crate::files;

#[derive(Default)]
pub struct Coverage {
    /// By the listing's name.
    listings: BTreeMap<String, Covered>,
    /// The name for each program, however a script spells its path.
    names: HashMap<Target, String>,
    /// What is missing from the report, or doubtful in it, and why.
    gaps: Vec<Diagnostic>,
}

struct Covered {
    lines: Vec<Line>,
    /// A program that reads lcov can open it.
    is_plain_file: bool,
}

/// An executable line.
struct Line {
    number: u16,
    in_file: usize,
    text: String,
    count: u64,
}

fn identity(target: &Target) -> Target {
    match target {
        Target::File(path) => Target::File(files::resolved(path)),
        game => game.clone(),
    }
}

impl Coverage {
    pub(super) fn add_program(&mut self, target: &Target, origin: &Origin) {
        let name = match target {
            Target::File(path) if !origin.is_packed => {
                files::relative(path, Path::new("")).display().to_string()
            }
            _ => origin.name.clone(),
        };
        if self.names.insert(identity(target), name.clone()).is_some() {
            return;
        }
        let Some(listing) = &origin.listing else {
            return self.add_gap(&name, "it has no coverage, because it is not a listing");
        };
        let why_not_in_lcov = match target {
            Target::Game(_) => Some("it is built in"),
            _ if origin.is_packed => Some("it is inside an archive"),
            _ => name.contains('\n').then_some("its name has a line break"),
        };
        if let Some(why) = why_not_in_lcov {
            self.add_gap(&name, &format!("it is left out of the lcov file, because {why}"));
        }
        let source = &listing.source;
        let lines = listing.lines.iter().filter(|line| line.is_executable()).map(|line| {
            let in_file = source.line_of(line.start);
            Line {
                number: line.number,
                in_file,
                text: source.text[source.line(in_file)].trim().into(),
                count: 0,
            }
        });
        let mut lines: Vec<_> = lines.collect();
        lines.sort_by_key(|line| line.in_file);
        self.listings.insert(name, Covered { lines, is_plain_file: why_not_in_lcov.is_none() });
    }

    pub(super) fn add_run(&mut self, target: Option<&Target>, run: &Finished) {
        let (Some(target), Some(profile)) = (target, &run.profile) else { return };
        let Some(name) = self.names.get(&identity(target)).cloned() else { return };
        for line in self.listings.get_mut(&name).into_iter().flat_map(|it| &mut it.lines) {
            line.count += profile.lines.get(&line.number).map_or(0, |cost| cost.count);
        }
        if run.has_other_program {
            let message = "a test loaded or typed other lines over it, and those are counted as \
                its lines of the same numbers";
            self.add_gap(&name, message);
        }
    }

    fn add_gap(&mut self, name: &str, message: &str) {
        let gap = Diagnostic::warning("coverage", message).in_file(name);
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    pub fn gaps(&self) -> &[Diagnostic] {
        &self.gaps
    }

    pub fn lcov(&self) -> String {
        let mut text = String::new();
        for (name, Covered { lines, .. }) in self.listings.iter().filter(|it| it.1.is_plain_file) {
            let _ = writeln!(text, "TN:\nSF:{name}");
            for line in lines {
                let _ = writeln!(text, "DA:{},{}", line.in_file, line.count);
            }
            let _ = writeln!(text, "LF:{}\nLH:{}\nend_of_record", lines.len(), run_count(lines));
        }
        text
    }

    /// Each listing's share, and its lines that never ran.
    pub fn summary(&self) -> String {
        let mut text = String::new();
        for (name, Covered { lines, .. }) in &self.listings {
            let (run, all) = (run_count(lines), lines.len());
            let percent = (100 * run).checked_div(all).unwrap_or(100);
            let _ = writeln!(text, "coverage of {name}: {run} of {all} lines, {percent}%");
            for line in lines.iter().filter(|line| line.count == 0) {
                let _ = writeln!(text, "  never run: {name}:{}: {}", line.in_file, line.text);
            }
        }
        text
    }
}

fn run_count(lines: &[Line]) -> usize {
    lines.iter().filter(|line| line.count > 0).count()
}
