//! A listing that has been read: its program, where each part of that is in the text, and what is
//! wrong with it.

mod index;
mod line;
mod outline;
mod pieces;
mod running;

pub use index::{Index, Occurrence};
pub use line::SourceLine;
pub use outline::{Section, SectionKind};
pub use pieces::{Piece, PieceKind};
pub use running::{LineName, explain_report};

use std::collections::HashMap;
use std::ops::Range;

use super::syntax::{Node, Statement};
use super::text::Labels;
use super::{Diagnostic, Dialect, Directives, ForeignKeyword, Program, Source};
use crate::diagnostic::{Code, Edit};
use crate::error::{Error, ErrorKind, Result};
use crate::machine::Model;
use crate::setup::Setup;

#[derive(Default)]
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
    /// Where each `@label` is defined.
    pub(super) labels: Vec<Range<usize>>,
    pub(super) label_lines: Labels,
    /// Where each line, label, variable and function is defined and used.
    pub(super) index: Index,
    /// What would put each wrapped line on one row, in order.
    pub(super) joins: Vec<Edit>,
    /// Another program may MERGE this one, and so supply lines and variables.
    pub(super) may_be_merged: bool,
    /// It is a listing of a stored program, and the user has no such text to look in.
    pub(super) is_stored: bool,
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
    pub(super) fn each_statement(&self) -> impl Iterator<Item = (&SourceLine, &Statement)> {
        self.lines.iter().flat_map(|line| line.statements.iter().map(move |it| (line, it)))
    }

    pub(super) fn each_node(&self) -> impl Iterator<Item = (&SourceLine, &Node)> {
        self.each_statement().flat_map(|(line, it)| it.nodes().map(move |node| (line, node)))
    }

    /// The index of the line that a jump to `number` leads to.
    pub(super) fn destination(&self, number: u16) -> usize {
        self.lines.partition_point(|line| line.number < number)
    }

    /// Drops the findings that an `# allow:` line names, unless they are errors. Those about a stored
    /// program get their lines' numbers.
    pub fn shown(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        findings.retain(|it| it.is_error() || !self.directives.allowed.contains(&it.code));
        for Diagnostic { span, message, .. } in &mut findings {
            if let Some(span) = span
                && self.is_stored
            {
                let line = &self.lines[self.source.line_of(span.start) - 1];
                *message = format!("in line {}, {message}", line.number);
            }
        }
        findings
    }

    /// Whether it is a README or the like, which shows how to include `file` but is no program.
    pub fn only_mentions(&self, file: &str) -> bool {
        let has_its_lines =
            self.lines.iter().any(|it| self.source.file_and_line(it.start).0 == file);
        let is_faulty = self.diagnostics.iter().any(|it| it.is_error() || it.code == Code::Retyped);
        let has_own_lines = self.lines.iter().any(|it| !self.source.is_included(it.start));
        let has_prose = self.notice.is_some();
        !has_its_lines || has_prose && (is_faulty || !has_own_lines)
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Fails with all its errors.
    pub fn require_no_errors(&self) -> Result<()> {
        // A byte that was read the wrong way may well be their cause.
        let causes =
            self.diagnostics.iter().filter(|it| it.code == Code::Encoding && !it.is_error());
        let errors = self.diagnostics.iter().filter(|it| it.is_error()).chain(causes).cloned();
        if self.has_errors() { Err(Error::new(ErrorKind::Input, errors)) } else { Ok(()) }
    }

    /// Its errors, as a terminal shows them.
    #[cfg(test)]
    pub fn errors(&self) -> String {
        self.require_no_errors().err().map(|error| error.to_string()).unwrap_or_default()
    }

    /// What to show before a run or a conversion. `check` shows the other warnings too.
    pub fn notices(&self) -> Vec<Diagnostic> {
        let mut counts = HashMap::<_, usize>::new();
        let warnings = self.diagnostics.iter().filter(|it| {
            let count = *counts.entry(it.code).and_modify(|count| *count += 1).or_insert(1);
            // Two files may use one line number without their author seeing it.
            let may_clash = it.code == Code::Retyped && self.source.has_includes();
            may_clash || count <= it.code.most_before_a_run()
        });
        self.layout_note().into_iter().chain(self.machine_note()).chain(warnings.cloned()).collect()
    }

    /// What was skipped or joined.
    pub fn layout_note(&self) -> Option<Diagnostic> {
        Some(Diagnostic::note(Code::Layout, self.notice.as_ref()?).in_source(&self.source))
    }

    /// Why it was read for a machine that nothing named.
    pub fn machine_note(&self) -> Option<Diagnostic> {
        let ForeignKeyword { line, spelling, model, .. } = self.needed_model?;
        let message = format!("line {line} has {spelling}, so this is for a {model}");
        let help = format!("a `# machine: {}` line says so", model.option_name());
        Some(Diagnostic::note(Code::Machine, message).with_help(help).in_source(&self.source))
    }
}
