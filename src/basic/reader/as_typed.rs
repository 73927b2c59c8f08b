//! Reading a listing in any dialect but `typein`. The result is as if each line were typed in turn.

use std::collections::HashSet;
use std::ops::Range;

use super::compiler::Compiler;
use super::{HOPELESS_SIZE, Reader};
use crate::basic::check::FaultyText;
use crate::basic::rom::judge::Judge;
use crate::basic::text::{Entry, Grammar, Layout, Opening, Row, Rows, saved_variable};
use crate::basic::{Diagnostic, Dialect, Source, Variables};
use crate::diagnostic::{Code, Edit};
use crate::sorting::Sorting;

impl Reader {
    pub fn read_as_typed(&mut self, judge: Judge) {
        let source = &self.listing.source.clone();
        let dialect = self.listing.dialect;
        let rows = Rows::read(source, dialect, None);
        let mut compiler = Compiler::new(source, dialect, judge);
        self.read_saved_variables(&rows);
        let saved = Variables(self.listing.program.variables.clone());
        let each_row: Vec<Entry> = code_rows(&rows).map(|row| Entry::of(source, row)).collect();
        compiler.learn(saved.names(), &each_row);

        let is_statement = |entry: &Entry| {
            let text = source.text[entry.draft.span()].trim_start();
            matches!(compiler.opening(text), Opening::Command | Opening::Remark)
        };
        let counts_lines = self.listing.directives.autoline.is_some()
            || !rows.last_labels.is_empty()
            || rows.rows.iter().any(|row| !row.labels.is_empty())
            || each_row.iter().any(|entry| entry.step.is_some() && is_statement(entry));
        let is_mostly_statements =
            2 * each_row.iter().filter(|it| is_statement(it)).count() >= each_row.len();
        let numbered = if counts_lines {
            None
        } else {
            numbered_layout(source, dialect, &rows, &mut compiler)
        };
        let mut numbers = Vec::new();
        let mut layout = match numbered {
            Some(layout) => layout,
            None if counts_lines || is_mostly_statements => {
                numbers = self.number_rows(&rows, &each_row);
                compiler.labels = self.listing.label_lines.clone();
                Layout::of_unnumbered(source, &rows.rows, &mut compiler)
            }
            None if each_row.iter().all(|entry| entry.number.is_some()) => {
                Layout::of_unnumbered(source, &rows.rows, &mut compiler)
            }
            None => Layout::default(),
        };
        layout.skipped.extend(&rows.unfenced);
        if !layout.joined.is_empty() {
            // Names that were cut in two are whole now.
            compiler.learn(saved.names(), &layout.entries);
            self.listing.directives.take_hints(&layout.comments);
        }
        self.listing.joins = joins(&layout, source);
        self.enter_all(compiler, &layout.entries, &numbers);
        if self.listing.lines.is_empty() && !self.findings.has_errors() {
            self.findings.push(Diagnostic::error(Code::Empty, "there are no BASIC lines in it"));
        } else {
            self.note_layout(layout);
        }
    }

    fn read_saved_variables(&mut self, rows: &Rows) {
        let bytes = &mut self.listing.program.variables;
        for span in &rows.variables {
            match saved_variable(self.listing.source.text[span.clone()].replace('\n', "").trim()) {
                Some(variable) if bytes.len() < HOPELESS_SIZE => bytes.extend(variable),
                Some(_) => {}
                None => {
                    let error =
                        Diagnostic::error(Code::Variable, "this saved variable cannot be read");
                    let help = "BASin writes such lines as `Var a: Num = 3`";
                    self.findings.push(error.at(span.clone()).with_help(help));
                    self.faulty.push(FaultyText { span: span.clone(), has_number: true });
                }
            }
        }
    }

    /// Gives each row a number, as zmakebas and BASin do, and each label its row's.
    fn number_rows(&mut self, rows: &Rows, entries: &[Entry]) -> Vec<usize> {
        let usual_step = if self.listing.dialect == Dialect::Basin { 10 } else { 2 };
        let (mut next, mut step) = self.listing.directives.autoline.unwrap_or((10, usual_step));
        let mut numbers = Vec::new();
        for (row, entry) in code_rows(rows).zip(entries) {
            let written = entry.number.clone().map(|digits| &self.listing.source.text[digits]);
            let number =
                written.and_then(|it| it.parse::<u32>().ok()).map_or(next, |it| it as usize);
            self.define_labels(&row.labels, number);
            numbers.push(number);
            step = entry.step.unwrap_or(step);
            next = number + step;
        }
        self.define_labels(&rows.last_labels, next);
        numbers
    }

    fn define_labels(&mut self, spans: &[Range<usize>], number: usize) {
        for span in spans {
            let label = &self.listing.source.text[span.start + 1..span.end];
            self.listing.labels.push(span.clone());
            if self.listing.label_lines.insert(label.into(), number).is_some() {
                let message = format!("the label @{label} is defined twice");
                self.findings.push(Diagnostic::error(Code::Label, message).at(span.clone()));
            }
        }
    }
}

/// The edits that undo the wrapping, in order. The tail of a comment becomes a comment of its own.
fn joins(layout: &Layout, source: &Source) -> Vec<Edit> {
    let pairs = layout.entries.iter().flat_map(|entry| entry.draft.pieces.windows(2));
    let gaps = pairs.map(|pair| Edit::new(pair[0].1.end..pair[1].1.start, " ".repeat(pair[1].0)));
    let is_wrap = |gap: &str| gap.contains('\n') && gap.trim().is_empty();
    let mut joins: Vec<_> =
        gaps.filter(|it| source.text.get(it.span.clone()).is_some_and(is_wrap)).collect();
    let rows: HashSet<_> = joins.iter().map(|join| source.line_of(join.span.end)).collect();
    let tails =
        layout.joined.iter().filter(|row| !rows.contains(row)).map(|&row| source.line(row).start);
    joins.extend(tails.map(|start| Edit::new(start..start, "# ")));
    joins.order_by_key(|join| join.span.start);
    joins
}

fn code_rows(rows: &Rows) -> impl Iterator<Item = &Row> {
    rows.rows.iter().filter(|row| !row.looks_like_comment)
}

fn numbered_layout(
    source: &Source,
    dialect: Dialect,
    rows: &Rows,
    compiler: &mut Compiler,
) -> Option<Layout> {
    let layout = Layout::of_numbered(source, &rows.rows, compiler)?;
    if layout.margin.is_none() || rows.rows.iter().all(|row| row.pieces.len() == 1) {
        return Some(layout);
    }
    // Some of the backslashes that seemed to continue lines may be escapes that were cut in two.
    Layout::of_numbered(source, &Rows::read(source, dialect, layout.margin).rows, compiler)
}
