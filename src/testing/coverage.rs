//! Which lines of each listing the tests ran.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use crate::basic::Listing;
use crate::driver::{Profile, Target};
use crate::files;

#[derive(Default)]
pub struct Coverage {
    /// By the listing's name.
    listings: BTreeMap<String, Vec<Line>>,
    /// The name for each file, however a script spells its path.
    names: HashMap<Target, String>,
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
    pub(super) fn add_listing(&mut self, target: &Target, listing: &Listing) {
        let source = &listing.source;
        let name = self.names.entry(identity(target)).or_insert_with(|| source.name.clone());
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
        self.listings.insert(name.clone(), lines);
    }

    pub(super) fn add_run(&mut self, target: &Target, profile: &Profile) {
        let lines = self.names.get(&identity(target)).and_then(|name| self.listings.get_mut(name));
        for line in lines.into_iter().flatten() {
            line.count += profile.lines.get(&line.number).map_or(0, |cost| cost.count);
        }
    }

    pub fn lcov(&self) -> String {
        let mut text = String::new();
        for (name, lines) in &self.listings {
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
        for (name, lines) in &self.listings {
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
