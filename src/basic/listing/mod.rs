//! A listing that has been read: its program, where each part of that is in the text, and what is
//! wrong with it.

mod compiler;
mod editor;
mod expression;
mod machine;
mod named_loads;
mod notes;
mod outline;
mod pieces;
mod reader;
mod refusing;
mod running;
mod typein_dialect;

pub use named_loads::NamedLoad;
pub use outline::{Section, SectionKind};
pub use pieces::{Piece, PieceKind};
pub use running::{LineName, explain_report};
pub use typein_dialect::write_listing;

use std::collections::HashMap;
use std::ops::Range;

use super::check::{self, Block, Surroundings, lint};
use super::index::Index;
use super::rom::judge::{Judge, Verdicts};
use super::source_map::{MappedProgram, SourceLine, too_big};
use super::text::Labels;
use super::{Diagnostic, Dialect, Directives, Findings, ForeignKeyword, Program, Source, console};
use crate::diagnostic::{Code, Edit};
use crate::error::{Error, ErrorKind, Result};
use crate::machine::{Model, RomFix};
use crate::setup::Setup;

/// What the user has said, which overrules what the listing says or suggests.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions {
    pub dialect: Option<Dialect>,
    pub model: Option<Model>,
    pub rom_fix: Option<RomFix>,
    /// Keep the lines that the ROM refuses, with a warning.
    pub force: bool,
}

impl From<ReadOptions> for Setup {
    fn from(ReadOptions { dialect, model, rom_fix, force }: ReadOptions) -> Self {
        Self { dialect, model, rom_fix, force: force.then_some(true), ..Self::default() }
    }
}

impl From<&Setup> for Setup {
    fn from(setup: &Setup) -> Self {
        setup.clone()
    }
}

pub struct Listing {
    pub source: Source,
    /// What the user asked for, which overrules the directives.
    pub(super) setup: Setup,
    /// The model whose BASIC it was read in.
    pub model: Model,
    pub dialect: Dialect,
    pub directives: Directives,
    pub program: Program,
    /// In the program's order.
    pub lines: Vec<SourceLine>,
    labels: Vec<Range<usize>>,
    label_lines: Labels,
    /// Where each line, label, variable and function is defined and used.
    pub(super) index: Index,
    /// What would put each wrapped line on one row.
    pub(super) joins: Vec<Edit>,
    may_be_merged: bool,
    /// It is a listing of a stored program, and the user has no such text to look in.
    is_stored: bool,
    /// In the source's order. The program is of no use if any is an error.
    pub diagnostics: Vec<Diagnostic>,
    /// Where the text could be read in another way, even if those warnings are allowed.
    pub(super) guesses: Vec<Diagnostic>,
    /// What was skipped or joined.
    pub notice: Option<String>,
    /// If nothing names a machine, and only another model's BASIC makes sense of it: what shows that.
    pub needed_model: Option<ForeignKeyword>,
}

impl Listing {
    pub fn read(source: Source, setup: impl Into<Setup>) -> Self {
        Self::read_with(source, &setup.into(), None)
    }

    /// The same, but quicker for a text that is much like one that has been read before.
    pub fn read_again(source: Source, setup: &Setup, verdicts: &Verdicts) -> Self {
        Self::read_with(source, setup, Some(verdicts))
    }

    fn read_with(source: Source, given: &Setup, verdicts: Option<&Verdicts>) -> Self {
        let listing = Self::read_as_named(source, given, verdicts);
        let is_named = named_basic(&given.or(&listing.directives.setup)).is_some();
        if is_named { listing } else { listing.in_best_basic(verdicts) }
    }

    fn read_as_named(source: Source, given: &Setup, verdicts: Option<&Verdicts>) -> Self {
        let mut mapped = MappedProgram::default();
        let mut directives = Directives::read(&source, &mut mapped.diagnostics);
        let setup = given.or(&directives.setup);
        let dialect = setup.dialect.unwrap_or_else(|| Dialect::of(&source.text));
        let model = named_basic(&setup).unwrap_or(Model::Spectrum48);
        mapped.program.autostart = directives.autostart;
        mapped.program.name = directives.name.clone();

        let judge = || {
            let mut judge = Judge::new(model);
            judge.verdicts = verdicts.cloned();
            judge.is_usr0 = setup.is_usr0();
            judge
        };
        let mut notice = None;
        if let Some(error) = refusing::later_dialect(&source) {
            mapped = refusing::refused(error);
        } else if !model.has_rom() {
            mapped = refusing::refused(console::missing_rom(model));
        } else if dialect == Dialect::Typein {
            typein_dialect::read(&source, judge(), &mut mapped);
        } else {
            let force = setup.is_forced();
            notice = reader::read(&source, dialect, judge(), force, &mut directives, &mut mapped);
            if !force && let Some(error) = refusing::other_language(&mut mapped, &source) {
                mapped = MappedProgram { program: mapped.program, ..refusing::refused(error) };
                notice = None;
            }
        }
        if !mapped.is_cut_short {
            mapped.diagnostics.extend(notes::nul_bytes(&source, setup.is_forced()));
            mapped.diagnostics.extend(notes::guessed_characters(&mapped.lines, &source));
            find_start(&mut mapped, &directives, &source);
        }
        let size = mapped.program.size();
        if size > console::room(model) && !mapped.diagnostics.has_errors() {
            mapped.diagnostics.push(too_big(&size.to_string(), model));
        }
        let surroundings = Surroundings { model, rom_fix: setup.rom_fix, may_be_merged: false };
        let mut listing = Self {
            setup: given.clone(),
            dialect,
            directives,
            notice,
            ..Self::linted(source, mapped, surroundings)
        };
        listing.diagnostics = listing.without_allowed(listing.diagnostics.clone());
        listing
    }

    /// A program that is already tokenized, as LIST would show it. The ROM is not asked about it.
    pub fn of_program(
        name: &str,
        program: Program,
        setup: impl Into<Setup>,
        may_be_merged: bool,
    ) -> Self {
        let setup = setup.into();
        let model = named_basic(&setup).unwrap_or_else(|| program.model());
        let (source, mapped) = typein_dialect::list(name, program, model);
        let surroundings = Surroundings { model, rom_fix: setup.rom_fix, may_be_merged };
        let mut listing = Self { is_stored: true, ..Self::linted(source, mapped, surroundings) };
        let warnings = std::mem::take(&mut listing.diagnostics);
        listing.diagnostics = warnings.into_iter().map(|it| listing.with_line_number(it)).collect();
        listing
    }

    fn with_line_number(&self, mut finding: Diagnostic) -> Diagnostic {
        if self.is_stored
            && let Some(span) = &finding.span
        {
            let row = self.source.line_of(span.start);
            finding.message =
                format!("in line {}, {}", self.lines[row - 1].number, finding.message);
        }
        finding
    }

    fn linted(source: Source, mapped: MappedProgram, surroundings: Surroundings) -> Self {
        let MappedProgram {
            program,
            lines,
            labels,
            label_lines,
            joins,
            hints,
            faulty,
            is_cut_short,
            mut diagnostics,
        } = mapped;
        let index = Index::of(&lines, &labels, &source);
        if !is_cut_short {
            let mut warnings = lint(&source, &program, &lines, &index, &faulty, surroundings);
            for warning in
                warnings.iter_mut().filter(|it| it.code == Code::NeverSet && it.edit.is_none())
            {
                let name = warning.span.clone().unwrap_or_default();
                hints
                    .iter()
                    .filter(|it| name.contains(&it.span.start))
                    .for_each(|it| it.add_to(warning));
            }
            diagnostics.extend(warnings);
        }
        let diagnostics = diagnostics.placed_in(&source);
        Self {
            guesses: diagnostics.iter().filter(|it| it.code.is_guess()).cloned().collect(),
            diagnostics,
            source,
            setup: Setup::default(),
            model: surroundings.model,
            dialect: Dialect::Typein,
            directives: Directives::default(),
            program,
            lines,
            labels,
            label_lines,
            index,
            joins,
            may_be_merged: surroundings.may_be_merged,
            is_stored: false,
            notice: None,
            needed_model: None,
        }
    }

    /// Findings that may be harmless. A listing with errors gets none, since they would mislead.
    pub fn advice(&self) -> Vec<Diagnostic> {
        if self.has_errors() {
            return Vec::new();
        }
        let Self { source, program, lines, index, may_be_merged, .. } = self;
        let advice = self.placed(check::advice(source, program, lines, index, *may_be_merged));
        advice.into_iter().map(|it| self.with_line_number(it)).collect()
    }

    /// About the blocks that follow it on its tape. As with advice, a listing with errors gets none.
    pub fn block_warnings(&self, blocks: &[Block]) -> Vec<Diagnostic> {
        if self.has_errors() {
            return Vec::new();
        }
        self.placed(check::block_warnings(blocks, &self.lines, self.model))
    }

    fn placed(&self, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut findings = Findings::default();
        findings.extend(found);
        self.without_allowed(findings.placed_in(&self.source))
    }

    /// Drops the findings that an `# allow:` line names. An error cannot be allowed.
    pub fn without_allowed(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        findings.retain(|it| it.is_error() || !self.directives.allowed.contains(&it.code));
        findings
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Fails with all its errors.
    pub fn require_no_errors(&self) -> Result<()> {
        let errors = self.diagnostics.iter().filter(|it| it.is_error()).cloned();
        if self.has_errors() { Err(Error::new(ErrorKind::Input, errors)) } else { Ok(()) }
    }

    /// Its errors, as a terminal shows them.
    #[cfg(test)]
    pub fn errors(&self) -> String {
        self.require_no_errors().err().map(|error| error.to_string()).unwrap_or_default()
    }

    /// What to show before a run or a conversion: the [`Self::layout_note`], and the warnings that
    /// the program may not be, or may not do, what its text says. `check` shows the others too.
    pub fn notices(&self) -> Vec<Diagnostic> {
        let mut counts = HashMap::new();
        let warnings = self.diagnostics.iter().filter(|it| {
            let count: &mut usize = counts.entry(it.code).or_default();
            *count += 1;
            // Two files may use one line number without their author seeing it.
            *count <= it.code.most_before_a_run()
                || it.code == Code::Retyped && self.source.has_includes()
        });
        self.layout_note().into_iter().chain(self.machine_note()).chain(warnings.cloned()).collect()
    }

    /// What was skipped or joined.
    pub fn layout_note(&self) -> Option<Diagnostic> {
        Some(Diagnostic::note(Code::Layout, self.notice.as_ref()?).in_source(&self.source))
    }
}

/// The model whose keywords a set-up has, if it says. USR 0 mode has the 48K's.
fn named_basic(setup: &Setup) -> Option<Model> {
    if setup.is_usr0() { Some(Model::Spectrum48) } else { setup.model }
}

/// Gives the program the line of the label that it starts at, and checks that there is such a line.
fn find_start(mapped: &mut MappedProgram, directives: &Directives, source: &Source) {
    if let Some((label, span)) = &directives.autostart_label {
        let line = mapped.label_lines.get(label).and_then(|&line| line.try_into().ok());
        let error = Diagnostic::error(Code::Label, format!("there is no label @{label}"));
        mapped.diagnostics.extend(line.is_none().then(|| error.at(span.clone())));
        mapped.program.autostart = line;
    }
    let last = mapped.lines.iter().map(|line| line.number).max();
    let own = Directives::autostarts(source).filter(|(_, span)| !source.is_included(span.start));
    if let Some((start, span)) = own.last()
        && last.is_some_and(|last| last < start)
    {
        let message = format!("line {start} is past the last line, so nothing will run");
        mapped.diagnostics.push(Diagnostic::warning(Code::Directive, message).at(span));
    }
}
