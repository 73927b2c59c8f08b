//! Writing the `typein` dialect. Each line is read back. If it does not come back the same, it is
//! written as `\{raw}`, and failing that as `# bytes:`.

use std::fmt::Write;

use super::{RAW, keyword_at, reading};
use crate::basic::charset::{self, ENTER};
use crate::basic::judge::Judge;
use crate::basic::keyword::{self, REM};
use crate::basic::number::Packed;
use crate::basic::program::Line;
use crate::basic::scanner::{HIDDEN_LENGTH, Item, statements, without_hidden_numbers};
use crate::basic::source_map::{MappedProgram, SourceLine};
use crate::basic::{Directives, Program, Source};
use crate::machine::Model;

/// `directives` are those to carry over from the listing that it came from, if any.
pub fn write_listing(program: &Program, directives: &Directives) -> String {
    let named = directives.model.or(directives.setup.model).unwrap_or_default();
    let mut directives = directives.clone();
    let model = if directives.setup.is_usr0() {
        Model::Spectrum48
    } else {
        let needed = program.foreign_keywords(named).next().map_or(named, |found| found.model);
        *directives.model.insert(needed)
    };
    let mut lines = vec!["# dialect: typein".to_owned()];
    if let Some(name) = &program.name {
        let mut writer =
            Writer { text: "# name: ".into(), model, in_string: true, ..Writer::default() };
        let end = name.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
        let is_edge = |at: usize| at == 0 && matches!(name[at], b' ' | 128);
        (0..end).for_each(|at| {
            if is_edge(at) { writer.escape(name[at]) } else { writer.character(name[at]) }
        });
        lines.push(writer.text.trim_end().into());
    }
    lines.extend(program.autostart.map(|line| format!("# autostart: {line}")));
    lines.extend(directives.lines());

    let (mut judge, mut written) = (Judge::new(model), 0);
    for line in program.lines() {
        let stored = &program.bytes[written..written + 4 + line.body.len()];
        match exact_line(line, &mut judge) {
            Some(text) => lines.push(text),
            None => lines.extend(hex_lines("bytes", stored)),
        }
        written += stored.len();
    }
    lines.extend(hex_lines("bytes", &program.bytes[written..]));
    lines.extend(hex_lines("variables", &program.variables));
    lines.join("\n") + "\n"
}

/// The statement that `bytes` begin with, as LIST would show it.
pub fn write_statement(bytes: &[u8], model: Model) -> String {
    let span = statements(bytes).first().and_then(|it| it.span()).unwrap_or_default();
    write(&without_hidden_numbers(&bytes[span]).0, &[], model)
}

/// A program's well-formed lines as LIST would show them, one to a row, and where each byte is in that.
pub fn list(name: &str, program: Program, model: Model) -> (Source, MappedProgram) {
    let (mut text, mut lines) = (String::new(), Vec::new());
    for line in program.lines().filter(|line| line.body.ends_with(&[ENTER])) {
        let (start, (typed, hidden)) = (text.len(), without_hidden_numbers(line.text()));
        let _ = write!(text, "{} ", line.number);
        let (mut writer, mut hidden) = (Writer { model, ..Writer::default() }, &hidden[..]);
        let mut origins = Vec::new();
        for at in 0..=typed.len() {
            while let Some((_, rest)) = hidden.split_first().filter(|(number, _)| number.0 == at) {
                origins.extend([origins.last().copied().unwrap_or(text.len()); HIDDEN_LENGTH]);
                hidden = rest;
            }
            let before = writer.text.len();
            if at < typed.len() {
                writer.byte(&typed[at..]);
            }
            let is_spaced_keyword = writer.text[before..].starts_with(' ') && typed[at] != b' ';
            origins.push(text.len() + before + usize::from(is_spaced_keyword));
        }
        text += &(writer.text + "\n");
        lines.push(SourceLine { number: line.number, start, text: line.text().into(), origins });
    }
    (Source::new(name, text), MappedProgram { program, lines, ..MappedProgram::default() })
}

/// For each hidden number of a line, whether it is the slot after a parameter of DEF FN. A slot
/// holds whatever the last call left in it, which is no part of the program.
fn parameter_slots(line: &[u8]) -> Vec<bool> {
    let mut slots = Vec::new();
    for statement in statements(line) {
        let parameters = 2..2 + statement.parameters().len();
        let items = statement.items.iter().enumerate();
        let numbers = items.filter(|(_, (item, _))| matches!(item, Item::Number(Some(_))));
        slots.extend(numbers.map(|(index, _)| parameters.contains(&index)));
    }
    slots
}

/// The plainest text that reads back as `line`, if any does.
fn exact_line(line: Line, judge: &mut Judge) -> Option<String> {
    let text = line.body.strip_suffix(&[ENTER])?;
    let (typed, hidden) = without_hidden_numbers(text);
    let usual = judge
        .check(&typed)
        .map(|stored| without_hidden_numbers(&stored.bytes).1)
        .unwrap_or_default();
    let slots = parameter_slots(text);
    let odd = hidden
        .iter()
        .zip(&slots)
        .filter(|&(number, is_slot)| !is_slot && usual.binary_search(number).is_err());
    let odd: Vec<_> = odd.map(|(&number, _)| number).collect();
    let is_same = |read_back: &[u8]| {
        let (other_typed, other_hidden) = without_hidden_numbers(read_back);
        let mut pairs = hidden.iter().zip(&other_hidden).zip(&slots);
        other_typed == typed
            && other_hidden.len() == hidden.len()
            && pairs.all(|((ours, other), &is_slot)| ours == other || is_slot && ours.0 == other.0)
    };
    [("", odd), (RAW, hidden.clone())].into_iter().find_map(|(marker, numbers)| {
        let written =
            format!("{:4} {marker}{}", line.number, write(&typed, &numbers, judge.model()));
        let source = Source::new("", written.trim_end().into());
        let read_back = reading::line(&source, 0..source.text.len(), judge).ok()?;
        is_same(&read_back.text).then(|| source.text.to_string())
    })
}

fn hex_lines<'a>(key: &'a str, bytes: &'a [u8]) -> impl Iterator<Item = String> + 'a {
    bytes.chunks(24).map(move |chunk| format!("# {key}: {}", hex(chunk)))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
}

/// `numbers` are the hidden numbers to show, each after so many bytes of `typed`.
fn write(typed: &[u8], mut numbers: &[(usize, Packed)], model: Model) -> String {
    let mut writer = Writer { model, ..Writer::default() };
    for at in 0..=typed.len() {
        while let Some((_, value)) = numbers.first().filter(|number| number.0 == at) {
            let shown = match *value {
                [0, 0, low, high, 0] => u16::from_le_bytes([low, high]).to_string(),
                _ => hex(value),
            };
            let _ = write!(writer.text, "\\{{={shown}}}");
            numbers = &numbers[1..];
        }
        if at < typed.len() {
            writer.byte(&typed[at..]);
        }
    }
    writer.text
}

#[derive(Default)]
struct Writer {
    text: String,
    model: Model,
    in_string: bool,
    in_remark: bool,
    /// How many of the next bytes belong to a control code.
    operands: usize,
    /// The text ends with a keyword's own space.
    after_keyword: bool,
}

impl Writer {
    /// Writes the first byte of `rest`.
    fn byte(&mut self, rest: &[u8]) {
        let (code, is_code) = (rest[0], !self.in_string && !self.in_remark);
        let after_keyword = std::mem::take(&mut self.after_keyword);
        let after_word = self.text.ends_with(|last: char| last.is_ascii_alphanumeric());
        if self.operands > 0 && code != b'"' {
            self.operands -= 1;
            self.escape(code);
        } else if is_code && keyword::is_keyword(code, self.model) {
            self.keyword(code, rest.get(1).copied(), after_keyword);
        } else if rest == b" " || is_code && keyword_at(rest, after_word, self.model).is_some() {
            self.escape(code);
        } else {
            self.operands = charset::operand_count(code);
            self.in_string ^= code == b'"';
            self.character(code);
        }
    }

    fn keyword(&mut self, token: u8, next: Option<u8>, after_keyword: bool) {
        let is_word = !keyword::is_comparison(token);
        let wants_space = |last: char| last.is_ascii_alphanumeric() || " \")$:}".contains(last);
        if is_word && !after_keyword && self.text.ends_with(wants_space) {
            self.text.push(' ');
        }
        self.text += keyword::spelling(token).unwrap_or_default();
        let runs_on =
            |next: u8| next.is_ascii_alphanumeric() && self.text.ends_with(char::is_alphabetic);
        let is_open = !keyword::is_value(token)
            && !self.text.ends_with('#')
            && (next != Some(b':') || token == REM);
        self.after_keyword =
            is_word && next.is_some_and(|next| is_open || next == b' ' || runs_on(next));
        self.text.extend(self.after_keyword.then_some(' '));
        self.in_remark = token == REM;
    }

    fn character(&mut self, code: u8) {
        match code {
            b'\\' => self.text += "\\\\",
            // The empty block would read back as a space.
            charset::FIRST_BLOCK => self.escape(code),
            _ => self.text += &charset::display(&[code]),
        }
    }

    fn escape(&mut self, code: u8) {
        let _ = write!(self.text, "\\{{{code}}}");
    }
}
