//! A listing that has been read: its program, where each part of that is in the text, and what is
//! wrong with it.

mod compiler;
mod editor;
mod expression;
mod machine;
mod notes;
mod outline;
mod pieces;
mod reader;
mod running;

pub use expression::Expression;
pub use outline::{Section, SectionKind};
pub use pieces::{Piece, PieceKind};
pub use running::{LineName, explain_report};

use std::ops::Range;

use super::check::{self, Surroundings, lint};
use super::index::Index;
use super::judge::Judge;
use super::source_map::{MappedProgram, SourceLine, too_big};
use super::text::{Labels, directive, foreign_basic};
use super::{
    Diagnostic, Dialect, Directives, ForeignKeyword, Program, Source, Verdicts, console,
    typein_dialect,
};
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
        if let Some(error) = later_dialect(&source) {
            mapped = refused(error);
        } else if !model.has_rom() {
            mapped = refused(console::missing_rom(model));
        } else if dialect == Dialect::Typein {
            typein_dialect::read(&source, judge(), &mut mapped);
        } else {
            notice = reader::read(
                &source,
                dialect,
                judge(),
                setup.is_forced(),
                &mut directives,
                &mut mapped,
            );
            if !setup.is_forced()
                && let Some(error) = other_basic(&mapped, &source)
            {
                (mapped, notice) =
                    (MappedProgram { program: mapped.program, ..refused(error) }, None);
            }
        }

        if let Some((label, span)) =
            directives.autostart_label.as_ref().filter(|_| !mapped.is_cut_short)
        {
            let line = mapped.label_lines.get(label).and_then(|&line| line.try_into().ok());
            let error = Diagnostic::error(Code::Label, format!("there is no label @{label}"));
            mapped.diagnostics.extend(line.is_none().then(|| error.at(span.clone())));
            mapped.program.autostart = line;
        }
        if let Some((start, span)) = directives.autostart.zip(Directives::autostart_span(&source))
            && !mapped.is_cut_short
            && mapped.lines.iter().map(|line| line.number).max().is_some_and(|last| last < start)
        {
            let message = format!("line {start} is past the last line, so nothing will run");
            mapped.diagnostics.push(Diagnostic::warning(Code::Directive, message).at(span));
        }
        let size = mapped.program.size();
        if size > console::room(model) && !mapped.diagnostics.iter().any(Diagnostic::is_error) {
            mapped.diagnostics.push(too_big(&size.to_string(), model));
        }
        let surroundings = Surroundings { model, rom_fix: setup.rom_fix, may_be_merged: false };
        Self {
            setup: given.clone(),
            dialect,
            directives,
            notice,
            ..Self::linted(source, mapped, surroundings)
        }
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
        if self.is_stored {
            let row = self.source.line_of(finding.span.as_ref().map_or(0, |span| span.start));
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
        Self {
            diagnostics: placed(diagnostics, &source),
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
        let mut advice = check::advice(
            &self.source,
            &self.program,
            &self.lines,
            &self.index,
            self.may_be_merged,
        );
        advice.extend(check::near_directives(&self.source));
        placed(advice, &self.source).into_iter().map(|it| self.with_line_number(it)).collect()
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
        const EACH_ONE: [Code; 5] =
            [Code::Syntax, Code::LineNumber, Code::Directive, Code::Wrapping, Code::UdgIsKeyword];
        const FIRST_ONLY: [Code; 2] = [Code::ScreenBug, Code::SpeltKeyword];
        // Two files may use one line number without their author seeing it.
        let may_clash = |code| code == Code::Retyped && self.source.has_includes();
        let each =
            self.diagnostics.iter().filter(|it| EACH_ONE.contains(&it.code) || may_clash(it.code));
        let first = FIRST_ONLY
            .iter()
            .filter_map(|&code| self.diagnostics.iter().find(|it| it.code == code));
        self.layout_note()
            .into_iter()
            .chain(self.machine_note())
            .chain(each.chain(first).cloned())
            .collect()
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

/// In the source's order, each in its own file, and without those that the source allows.
fn placed(mut findings: Vec<Diagnostic>, source: &Source) -> Vec<Diagnostic> {
    check::drop_allowed(&mut findings, source);
    findings.sort_by_key(|it| it.span.as_ref().map(|span| span.start));
    findings.into_iter().map(|it| it.in_source(source)).collect()
}

/// Names a listing in another BASIC, in place of an error for each of its lines.
fn other_basic(mapped: &MappedProgram, source: &Source) -> Option<Diagnostic> {
    // A line that another model would accept is no sign of another BASIC.
    let errors = mapped.diagnostics.iter().filter(|it| it.is_error() && it.remedy.is_none());
    let mut faulty: Vec<_> =
        errors.filter_map(|it| Some(source.line_of(it.span.as_ref()?.start))).collect();
    if mapped.lines.is_empty() {
        faulty = (1..=source.lines().count()).collect();
    }
    faulty.sort_unstable();
    let (name, span) = foreign_basic(source, &faulty)?;
    let error = Diagnostic::error(Code::OtherBasic, format!("this looks like {name}"));
    Some(error.at(span).with_help("typein runs the BASIC of the ZX Spectrum and the TS 2068"))
}

/// Refuses a text with a line such as `# dialect: typein 2`, which must not be guessed at.
fn later_dialect(source: &Source) -> Option<Diagnostic> {
    let span = source.lines().find(|span| {
        matches!(directive(&source.text[span.clone()]), Some(("dialect", name)) if name.starts_with("typein") && name != "typein")
    })?;
    let error = Diagnostic::error(Code::Directive, "this listing was written by a later typein");
    Some(error.at(span).with_help("upgrade typein to read it"))
}

/// A text that is refused as a whole, for one reason.
fn refused(error: Diagnostic) -> MappedProgram {
    MappedProgram { diagnostics: vec![error], is_cut_short: true, ..MappedProgram::default() }
}
