//! Reading a listing in any dialect but our own: as if each line were typed in turn.

use std::collections::BTreeMap;

use super::compiler::Compiler;
use super::{Listing, SourceLine, too_big};
use crate::basic::program::LAST_LINE;
use crate::basic::text::{Entry, Layout, Rows, intended_digit, saved_variable};
use crate::basic::tokenizer::Opening;
use crate::basic::{Diagnostic, Dialect, Severity, Source, Variables, console};
use crate::machine::Model;

/// Past this many bytes a program is too big however many of its lines are retyped.
const HOPELESS: usize = 4 * console::ROOM;

pub fn read(listing: &mut Listing, model: Model, force: bool) {
    let Listing { source, dialect, directives, program, diagnostics, .. } = listing;
    let rows = Rows::read(source, *dialect);
    let mut compiler = Compiler::new(source, *dialect, model);
    program.variables = saved_variables(source, &rows, diagnostics);
    for name in Variables(program.variables.clone()).names() {
        compiler.vocabulary.learn_name(name.trim_end_matches(['$', '(']).as_bytes());
    }
    let each_row = Layout::of_unnumbered(source, &rows.rows);
    each_row.entries.iter().for_each(|entry| compiler.learn(&entry.draft));

    let has_labels =
        !rows.last_labels.is_empty() || rows.rows.iter().any(|row| !row.labels.is_empty());
    let counts_lines = has_labels || directives.autoline.is_some();
    let numbered =
        if counts_lines { None } else { Layout::of_numbered(source, &rows.rows, &mut compiler) };
    let mut numbers = Vec::new();
    let mut layout = match numbered {
        Some(layout) => layout,
        None if counts_lines || is_mostly_statements(source, &each_row, &compiler) => {
            let step = if *dialect == Dialect::Basin { 10 } else { 2 };
            numbers = number_rows(
                source,
                &rows,
                &each_row,
                directives.autoline.unwrap_or((10, step)),
                &mut compiler,
                diagnostics,
            );
            each_row
        }
        None if each_row.entries.iter().all(|entry| entry.number.is_some()) => each_row,
        None => Layout::default(),
    };
    layout.skipped.extend(&rows.unfenced);

    let mut editor = Editor { source, lines: BTreeMap::new(), diagnostics, size: 0 };
    for (index, entry) in layout.entries.iter().enumerate() {
        if editor.size > HOPELESS || compiler.is_exhausted() {
            let too_faulty = Diagnostic::error(
                "too-big",
                "there is too much here to check; the rest is left unread",
            );
            editor.diagnostics.push(if editor.size > console::ROOM {
                too_big(&format!("more than {}", editor.size))
            } else {
                too_faulty
            });
            break;
        }
        editor.enter(entry, numbers.get(index).copied(), &mut compiler, force);
    }
    listing.lines = editor.lines.into_values().collect();
    if listing.lines.is_empty() && !diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.push(Diagnostic::error("empty", "there are no BASIC lines in it"));
        return;
    }
    listing.lines.iter().for_each(|line| program.push_line(line.number, &line.text));
    listing.notice = notice(&mut layout);
}

fn saved_variables(source: &Source, rows: &Rows, diagnostics: &mut Vec<Diagnostic>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for span in &rows.variables {
        match saved_variable(source.text[span.clone()].trim()) {
            Some(variable) if bytes.len() < HOPELESS => bytes.extend(variable),
            Some(_) => {}
            None => {
                let error = Diagnostic::error("variable", "this saved variable cannot be read");
                diagnostics.push(
                    error.at(span.clone()).help("BASin writes such lines as `Var a: Num = 3`"),
                );
            }
        }
    }
    bytes
}

fn is_mostly_statements(source: &Source, layout: &Layout, compiler: &Compiler) -> bool {
    let opening =
        |entry: &Entry| compiler.vocabulary.opening(source.text[entry.draft.span()].trim_start());
    let statements = layout
        .entries
        .iter()
        .filter(|entry| matches!(opening(entry), Opening::Command | Opening::Remark));
    2 * statements.count() >= layout.entries.len()
}

/// Gives each row a number, as zmakebas and BASin do, and each label its row's.
fn number_rows(
    source: &Source,
    rows: &Rows,
    layout: &Layout,
    (mut next, step): (usize, usize),
    compiler: &mut Compiler,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<usize> {
    let mut numbers = Vec::new();
    for (row, entry) in rows.rows.iter().zip(&layout.entries) {
        let written =
            entry.number.clone().and_then(|digits| source.text[digits].parse::<u32>().ok());
        let number = written.map_or(next, |written| written as usize);
        for label in &row.labels {
            if compiler.labels.insert(label.clone(), number).is_some() {
                let error =
                    Diagnostic::error("label", format!("the label @{label} is defined twice"));
                diagnostics.push(error.at(row.span()));
            }
        }
        numbers.push(number);
        next = number + step;
    }
    compiler.labels.extend(rows.last_labels.iter().map(|label| (label.clone(), next)));
    numbers
}

/// The program so far.
struct Editor<'a> {
    source: &'a Source,
    /// The editor cannot make line 0, and so cannot replace one: each is kept, by its place.
    lines: BTreeMap<(u16, usize), SourceLine>,
    diagnostics: &'a mut Vec<Diagnostic>,
    size: usize,
}

impl Editor<'_> {
    fn enter(
        &mut self,
        entry: &Entry,
        counted: Option<usize>,
        compiler: &mut Compiler,
        force: bool,
    ) {
        let head = entry.number.clone().unwrap_or_else(|| entry.draft.span());
        let number = match self.line_number(entry, counted) {
            Ok(number) => number,
            Err(error) if force => {
                let warning = Diagnostic { severity: Severity::Warning, ..error };
                return self.diagnostics.push(warning.at(head).help("it is left out"));
            }
            Err(error) => return self.diagnostics.push(error.at(head)),
        };
        let key = (number, if number == 0 { head.start } else { 0 });
        let (line, mut faults) = compiler.line(number, head.start, &entry.draft);
        if force && line.text.len() <= console::ROOM {
            faults.iter_mut().for_each(|fault| fault.severity = Severity::Warning);
        }
        self.diagnostics.append(&mut faults);
        self.size += line.text.len() + 5;

        let is_bare = line.text.is_empty();
        let earlier = if is_bare { self.lines.remove(&key) } else { self.lines.insert(key, line) };
        self.size -= earlier.as_ref().map_or(0, |line| line.text.len() + 5);
        let warning = match earlier.map(|line| self.source.line_of(line.start)) {
            Some(at) if is_bare => {
                Diagnostic::warning("retyped", format!("line {number} is deleted")).help(format!(
                    "a number alone deletes its line, which is on line {at} of the file"
                ))
            }
            Some(at) => Diagnostic::warning("retyped", format!("line {number} is retyped"))
                .help(format!("this replaces the one on line {at} of the file")),
            None if is_bare => Diagnostic::warning(
                "empty-line",
                format!("line {number} is empty, and is not stored"),
            ),
            None => return,
        };
        self.diagnostics.push(warning.at(head));
    }

    fn line_number(&self, entry: &Entry, counted: Option<usize>) -> Result<u16, Diagnostic> {
        let written = entry.number.clone().map(|digits| &self.source.text[digits]);
        if let Some(garbled) = written.filter(|it| it.contains(char::is_alphabetic)) {
            let digits: String = garbled.chars().map(intended_digit).collect();
            let error = Diagnostic::error("line-number", "this line number has a letter in it");
            return Err(error.help(format!("O stands for 0, or l for 1: did you mean {digits}?")));
        }
        let written = written.map(|digits| digits.parse().unwrap_or(usize::MAX));
        Err(match written.or(counted) {
            Some(number) if number <= LAST_LINE.into() => return Ok(number as u16),
            Some(_) => {
                Diagnostic::error("line-number", format!("line numbers go up to {LAST_LINE}"))
            }
            None => Diagnostic::error("line-number", "this line has no number")
                .help("it does not continue the line before; a comment begins with `#`"),
        })
    }
}

fn notice(layout: &mut Layout) -> Option<String> {
    layout.skipped.sort_unstable();
    let skipped = line_list(&layout.skipped).map(|lines| format!("skipped {lines} as prose"));
    let joined =
        line_list(&layout.joined).map(|lines| format!("joined {lines} to the line before"));
    let parts: Vec<_> = skipped.into_iter().chain(joined).collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// `line 3`, or `lines 1-15, 40`. A blank line does not break a run.
fn line_list(numbers: &[usize]) -> Option<String> {
    const MOST_RUNS: usize = 6;
    let runs = numbers.chunk_by(|a, b| b - a <= 2).map(|run| match run {
        [first, .., last] if run.len() > 2 || last - first == 1 => format!("{first}-{last}"),
        _ => run.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
    });
    let mut runs: Vec<_> = runs.collect();
    if runs.len() > MOST_RUNS {
        runs.splice(MOST_RUNS.., [format!("... ({} in all)", numbers.len())]);
    }
    let noun = if numbers.len() == 1 { "line" } else { "lines" };
    (!numbers.is_empty()).then(|| format!("{noun} {}", runs.join(", ")))
}
