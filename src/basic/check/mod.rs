//! Saying what is wrong with a line that the ROM refuses, or with a program that it accepts.

mod advice;
mod blocks;
mod causes;
mod confusions;
mod faulty;
mod flow;
mod quirks;
mod references;
mod statements;
mod tr_dos;
mod val_strings;

pub use blocks::Block;
pub use causes::explain_refusal;
pub use confusions::{Hint, LineText, MisreadingSearch, as_digits, misread_command, misread_label};
pub use faulty::FaultyText;
pub use tr_dos::judge_dos_command;

use std::collections::HashSet;
use std::ops::Range;

use super::listing::SourceLine;
use super::{Diagnostic, Findings, Listing, Role, Severity, Source, Variables, keyword};
use crate::diagnostic::Code;
use crate::machine::RomFix;
use crate::sorting::Sorting;
use faulty::Faulty;

/// Each check is one of its methods.
struct Checker<'a> {
    listing: &'a Listing,
    source: &'a Source,
    faulty: Faulty,
    /// Of all that it finds.
    severity: Severity,
    found: Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    fn new(listing: &'a Listing, severity: Severity) -> Self {
        Self {
            listing,
            source: &listing.source,
            faulty: Faulty::default(),
            severity,
            found: Vec::new(),
        }
    }

    fn report(&mut self, code: Code, span: Range<usize>, message: String) -> &mut Diagnostic {
        let finding = Diagnostic::note(code, message).at(span);
        self.found.push_mut(Diagnostic { severity: self.severity, ..finding })
    }

    /// With MERGE, the lines and variables that seem to be missing may be in the other program.
    fn has_whole_program(&self) -> bool {
        let merges = |line: &SourceLine| line.commands().any(|command| command == keyword::MERGE);
        !self.listing.may_be_merged && !self.listing.lines.iter().any(merges)
    }

    /// A listing with errors gets none, since they would mislead.
    fn shown(self) -> Vec<Diagnostic> {
        let mut findings = Findings::default();
        if !self.listing.has_errors() {
            findings.extend(self.found);
        }
        self.listing.shown(findings.placed_in(self.source))
    }
}

/// The warnings about a program, in the source's order. Faulty lines get none, and cause none.
pub fn lint(
    listing: &Listing,
    faulty: Vec<FaultyText>,
    hints: &[Hint],
    rom_fix: Option<RomFix>,
) -> Vec<Diagnostic> {
    let mut checker = Checker::new(listing, Severity::Warning);
    checker.faulty = Faulty::of(faulty, &listing.source);
    let saved: HashSet<_> = Variables(listing.program.variables.clone()).names().collect();
    let created = listing
        .index
        .variables()
        .filter(|(_, all)| all.iter().any(|it| it.role == Role::Definition));
    let defined = created.map(|(name, _)| name).chain(&saved).cloned().collect();

    checker.spelt_keywords(&defined);
    checker.udgs_that_are_keywords();
    if listing.model.rom().basic.screen_bug.is_some() && rom_fix != Some(RomFix::Screen) {
        checker.screen_bug();
    }
    checker.out_of_range();
    if checker.has_whole_program() {
        checker.missing_lines();
        checker.unset_variables(&defined, hints);
        checker.bad_calls();
        checker.read_without_data();
        checker.loops_without_for(&saved);
    }
    let start = |warning: &Diagnostic| warning.span.as_ref().map_or(0, |span| span.start);
    checker.found.retain(|warning| !checker.faulty.contains(start(warning)));
    checker.found.order_by_key(start);
    checker.found
}

impl Listing {
    /// Findings that may be harmless.
    pub fn advice(&self) -> Vec<Diagnostic> {
        let mut checker = Checker::new(self, Severity::Advice);
        checker.out_of_sequence();
        checker.swallowed_lines();
        checker.near_directives();
        if checker.has_whole_program() {
            checker.unused_variables();
            checker.flow();
        }
        checker.shown()
    }
}
