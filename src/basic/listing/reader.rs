//! Reading a listing in any dialect but `typein`. The result is as if each line were typed in turn.

use std::collections::HashSet;
use std::ops::Range;

use super::compiler::Compiler;
use super::editor::Editor;
use super::notes;
use crate::basic::rom::judge::Judge;
use crate::basic::source_map::{FaultyText, HOPELESS_SIZE, MappedProgram};
use crate::basic::text::{Entry, Grammar, Layout, Opening, Row, Rows, saved_variable};
use crate::basic::{Diagnostic, Dialect, Directives, Source, Variables};
use crate::diagnostic::{Code, Edit};

/// Returns a sentence about the rows that were skipped or joined.
pub fn read(
    source: &Source,
    dialect: Dialect,
    judge: Judge,
    force: bool,
    directives: &mut Directives,
    mapped: &mut MappedProgram,
) -> Option<String> {
    let rows = Rows::read(source, dialect, None);
    let mut compiler = Compiler::new(source, dialect, judge);
    read_saved_variables(source, &rows, mapped);
    let saved = Variables(mapped.program.variables.clone());
    let each_row: Vec<Entry> = code_rows(&rows).map(|row| Entry::of(source, row)).collect();
    compiler.learn(saved.names(), &each_row);

    let is_statement = |entry: &Entry| {
        let text = source.text[entry.draft.span()].trim_start();
        matches!(compiler.opening(text), Opening::Command | Opening::Remark)
    };
    let counts_lines = directives.autoline.is_some()
        || !rows.last_labels.is_empty()
        || rows.rows.iter().any(|row| !row.labels.is_empty())
        || each_row.iter().any(|entry| entry.step.is_some() && is_statement(entry));
    let is_mostly_statements =
        2 * each_row.iter().filter(|it| is_statement(it)).count() >= each_row.len();
    let numbered =
        if counts_lines { None } else { numbered_layout(source, dialect, &rows, &mut compiler) };
    let mut numbers = Vec::new();
    let mut layout = match numbered {
        Some(layout) => layout,
        None if counts_lines || is_mostly_statements => {
            let step = if dialect == Dialect::Basin { 10 } else { 2 };
            let first_and_step = directives.autoline.unwrap_or((10, step));
            numbers = number_rows(source, &rows, &each_row, first_and_step, &mut compiler, mapped);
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
        directives.take_hints(&layout.comments);
    }
    mapped.diagnostics.extend(notes::doubts(&layout, source));
    mapped.joins = joins(&layout, source);
    mapped.label_lines = compiler.labels.clone();

    let editor = Editor::new(source, compiler, force, mapped);
    editor.enter_all(&layout.entries, &numbers);
    if mapped.lines.is_empty() && !mapped.diagnostics.has_errors() {
        mapped.diagnostics.push(Diagnostic::error(Code::Empty, "there are no BASIC lines in it"));
        return None;
    }
    notes::notice(&mut layout, source)
}

/// The edits that undo the wrapping, in order. The tail of a comment becomes a comment of its own.
fn joins(layout: &Layout, source: &Source) -> Vec<Edit> {
    let pairs = layout.entries.iter().flat_map(|entry| entry.draft.pieces.windows(2));
    let gaps = pairs.map(|pair| Edit::new(pair[0].1.end..pair[1].1.start, " ".repeat(pair[1].0)));
    let is_wrap = |gap: &Edit| {
        source
            .text
            .get(gap.span.clone())
            .is_some_and(|it| it.contains('\n') && it.trim().is_empty())
    };
    let mut joins: Vec<_> = gaps.filter(is_wrap).collect();
    let rows: HashSet<_> = joins.iter().map(|join| source.line_of(join.span.end)).collect();
    let tails =
        layout.joined.iter().filter(|row| !rows.contains(row)).map(|&row| source.line(row).start);
    joins.extend(tails.map(|start| Edit::new(start..start, "# ")));
    joins.sort_by_key(|join| join.span.start);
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

fn read_saved_variables(source: &Source, rows: &Rows, mapped: &mut MappedProgram) {
    let bytes = &mut mapped.program.variables;
    for span in &rows.variables {
        match saved_variable(source.text[span.clone()].replace('\n', "").trim()) {
            Some(variable) if bytes.len() < HOPELESS_SIZE => bytes.extend(variable),
            Some(_) => {}
            None => {
                let error = Diagnostic::error(Code::Variable, "this saved variable cannot be read");
                mapped.faulty.push(FaultyText { span: span.clone(), has_number: true });
                mapped.diagnostics.push(
                    error.at(span.clone()).with_help("BASin writes such lines as `Var a: Num = 3`"),
                );
            }
        }
    }
}

/// Gives each row a number, as zmakebas and BASin do, and each label its row's.
fn number_rows(
    source: &Source,
    rows: &Rows,
    entries: &[Entry],
    (mut next, mut step): (usize, usize),
    compiler: &mut Compiler,
    mapped: &mut MappedProgram,
) -> Vec<usize> {
    let name = |span: &Range<usize>| source.text[span.start + 1..span.end].to_owned();
    let mut numbers = Vec::new();
    for (row, entry) in code_rows(rows).zip(entries) {
        let written =
            entry.number.clone().and_then(|digits| source.text[digits].parse::<u32>().ok());
        let number = written.map_or(next, |written| written as usize);
        for span in &row.labels {
            let label = name(span);
            mapped.labels.push(span.clone());
            if compiler.labels.insert(label.clone(), number).is_some() {
                let error =
                    Diagnostic::error(Code::Label, format!("the label @{label} is defined twice"));
                mapped.diagnostics.push(error.at(span.clone()));
            }
        }
        numbers.push(number);
        step = entry.step.unwrap_or(step);
        next = number + step;
    }
    compiler.labels.extend(rows.last_labels.iter().map(|span| (name(span), next)));
    mapped.labels.extend(rows.last_labels.iter().cloned());
    numbers
}
