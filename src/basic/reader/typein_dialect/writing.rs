//! Writing the `typein` dialect. Each line is read back. If it does not come back the same, it is
//! written as `\{raw}`, and failing that as `# bytes:`.

use super::{DOS_COMMANDS, RAW, reading};
use crate::basic::charset::ENTER;
use crate::basic::listing::SourceLine;
use crate::basic::rom::judge::Judge;
use crate::basic::syntax::{
    HIDDEN_LENGTH, Item, Line, hex, statements, without_hidden_numbers, write_character,
    write_typed,
};
use crate::basic::{Dialect, Directives, Listing, Program, Source};
use crate::machine::Model;

/// `directives` are those to carry over from the listing that it came from, if any.
pub fn write_listing(program: &Program, directives: &Directives) -> String {
    write_doubted_listing(program, directives, &[])
}

/// The same, with a `# doubt:` row above the line that has each of these offsets. They are in order.
pub fn write_doubted_listing(
    program: &Program,
    directives: &Directives,
    doubts: &[(usize, String)],
) -> String {
    let mut doubts = doubts.iter().peekable();
    let mut doubts_before = |end: usize| {
        let mut rows = Vec::from_iter(
            std::iter::from_fn(|| doubts.next_if(|it| it.0 < end))
                .map(|it| format!("# doubt: {}", it.1)),
        );
        rows.dedup();
        rows
    };
    let named = directives.setup.model.unwrap_or_default();
    let mut directives = directives.clone();
    let model = if directives.setup.is_usr0() {
        Model::Spectrum48
    } else {
        *directives.setup.model.insert(program.model_or(named))
    };
    let mut lines = vec!["# dialect: typein".to_owned()];
    if let Some(name) = &program.name {
        let name: String = name.iter().copied().map(write_character).collect();
        let name = name.trim_end();
        // A space at the start would be lost in reading it.
        let name = name.strip_prefix(' ').map_or(name.into(), |rest| format!("\\{{32}}{rest}"));
        lines.push(format!("# name: {name}").trim_end().into());
    }
    lines.extend(program.autostart.map(|line| format!("# autostart: {line}")));
    lines.extend(directives.lines());
    let has_dos_commands = program.uses_tr_dos();
    if has_dos_commands {
        lines.push(format!("# {}: {}", DOS_COMMANDS.0, DOS_COMMANDS.1));
    }

    let mut judge = Judge::new(model);
    let mut written = 0;
    for line in program.lines() {
        let stored = &program.bytes[written..written + 4 + line.body.len()];
        lines.extend(doubts_before(written + stored.len()));
        match exact_line(line, has_dos_commands, &mut judge) {
            Some(text) => lines.push(text),
            None => lines.extend(hex_lines("bytes", stored)),
        }
        written += stored.len();
    }
    lines.extend(doubts_before(usize::MAX));
    lines.extend(hex_lines("bytes", &program.bytes[written..]));
    lines.extend(hex_lines("variables", &program.variables));
    lines.join("\n") + "\n"
}

/// A program's well-formed lines as LIST would show them, one to a row, and where each byte is in that.
pub fn list(name: &str, program: Program, model: Model) -> Listing {
    let mut text = String::new();
    let mut lines = Vec::new();
    for line in program.lines().filter(|line| line.body.ends_with(&[ENTER])) {
        let start = text.len();
        let (typed, hidden) = without_hidden_numbers(line.text());
        text += &format!("{} ", line.number);
        let (written, places) = write_typed(&typed, &[], model);
        let mut hidden = hidden.iter().peekable();
        let mut origins = Vec::new();
        for (at, place) in places.into_iter().enumerate() {
            while hidden.next_if(|number| number.0 == at).is_some() {
                origins.extend([origins.last().copied().unwrap_or(text.len()); HIDDEN_LENGTH]);
            }
            origins.push(text.len() + place);
        }
        text += &(written + "\n");
        lines.push(SourceLine::new(line.number, start, line.text().into(), origins));
    }
    let source = Source::new(name, text);
    Listing { source, program, lines, model, dialect: Dialect::Typein, ..Listing::default() }
}

/// For each hidden number of a line, whether it is the slot after a parameter of DEF FN. A slot
/// holds whatever the last call left in it, which is no part of the program.
fn parameter_slots(line: &[u8]) -> Vec<bool> {
    let mut slots = Vec::new();
    for statement in statements(line) {
        let parameters = statement.definition().map_or(0..0, |(_, brackets)| brackets.span.clone());
        let numbers = statement.items.iter().filter(|it| matches!(it.0, Item::Number(Some(_))));
        slots.extend(numbers.map(|(_, bytes)| parameters.contains(&bytes.start)));
    }
    slots
}

/// The plainest text that reads back as `line`, if any does.
fn exact_line(line: Line, has_dos_commands: bool, judge: &mut Judge) -> Option<String> {
    let text = line.body.strip_suffix(&[ENTER])?;
    let (typed, hidden) = without_hidden_numbers(text);
    let usual = judge.check(&typed).map_or(Vec::new(), |it| without_hidden_numbers(&it.bytes).1);
    let slots = parameter_slots(text);
    let numbers = hidden.iter().zip(&slots).filter(|(_, is_slot)| !**is_slot).map(|it| *it.0);
    let odd: Vec<_> = numbers.filter(|number| usual.binary_search(number).is_err()).collect();
    let is_same = |read_back: &[u8]| {
        let (other_typed, other_hidden) = without_hidden_numbers(read_back);
        let mut pairs = hidden.iter().zip(&other_hidden).zip(&slots);
        other_typed == typed
            && other_hidden.len() == hidden.len()
            && pairs.all(|((ours, other), &is_slot)| ours == other || is_slot && ours.0 == other.0)
    };
    [("", odd), (RAW, hidden.clone())].into_iter().find_map(|(marker, numbers)| {
        let written =
            format!("{:4} {marker}{}", line.number, write_typed(&typed, &numbers, judge.model()).0);
        let source = Source::new("", written.trim_end().into());
        let read_back =
            reading::line(&source, 0..source.text.len(), has_dos_commands, judge).ok()?;
        is_same(&read_back.text).then(|| source.text.to_string())
    })
}

fn hex_lines<'a>(key: &'a str, bytes: &'a [u8]) -> impl Iterator<Item = String> + 'a {
    bytes.chunks(24).map(move |chunk| format!("# {key}: {}", hex(chunk)))
}
