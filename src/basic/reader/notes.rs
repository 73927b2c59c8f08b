//! Telling the user what was skipped, joined or guessed at in reading a text.

use std::collections::HashSet;

use super::Reader;
use crate::basic::text::{Ambiguity, Layout, two_readings};
use crate::basic::{Diagnostic, Severity, Source, charset};
use crate::diagnostic::Code;
use crate::sorting::Sorting;

impl Reader {
    pub fn note_odd_bytes(&mut self) {
        let source = &self.listing.source;
        // For each file whose encoding is a guess, the first character of the program that depends on it.
        let mut files = HashSet::new();
        for line in &self.listing.lines {
            let (file, _) = source.in_file(line.extent());
            let mut characters = source.text[line.extent()].char_indices();
            if file.is_encoding_guessed
                && let Some((at, character)) = characters.find(|it| !it.1.is_ascii())
                && files.insert(&file.name)
            {
                self.findings.push(two_readings(character, line.start + at));
            }
        }
        // A NUL is a sign of damage, unless it belongs to a control code such as INK.
        for (at, _) in source.text.match_indices('\0') {
            let mut before = source.text[..at].chars().rev().zip(1..=2);
            let is_operand = before.any(|(code, distance)| {
                code.is_ascii() && charset::operand_count(code as u8) >= distance
            });
            if !is_operand && !source.text[..at].ends_with('\0') {
                let severity =
                    if self.setup.is_forced() { Severity::Warning } else { Severity::Error };
                let fault =
                    Diagnostic::error(Code::Character, "there is a NUL byte here").at(at..at + 1);
                let help =
                    "the file may be damaged: delete the byte, and see that nothing is missing";
                self.findings.push(Diagnostic { severity, ..fault }.with_help(help));
            }
        }
    }

    /// There is one warning for each kind of ambiguity, at the first row that raises it.
    pub fn note_layout(&mut self, Layout { skipped, joined, mut ambiguities, .. }: Layout) {
        let source = &self.listing.source;
        ambiguities.order_by(Ord::cmp);
        for same in ambiguities.chunk_by(|a, b| a.0 == b.0) {
            let (message, help) = wording(same[0].0);
            let mut warning =
                Diagnostic::warning(Code::Wrapping, message).at(source.line(same[0].1));
            let others = line_list(same[1..].iter().map(|it| it.1).collect(), source);
            let file = if source.has_includes() { "" } else { " of the file" };
            warning.notes.extend(others.map(|it| format!("the same goes for {it}{file}")));
            self.findings.push(warning.with_help(help));
        }
        let skipped = line_list(skipped, source).map(|it| format!("skipped {it} as prose"));
        let joined = line_list(joined, source).map(|it| format!("joined {it} to the line before"));
        self.listing.notice = skipped.into_iter().chain(joined).reduce(|a, b| format!("{a}; {b}"));
    }
}

fn wording(ambiguity: Ambiguity) -> (&'static str, &'static str) {
    match ambiguity {
        Ambiguity::MayContinue => (
            "this is taken for a comment, but may be the rest of the line above",
            "join it to that line, or put a blank line before it if it is a comment",
        ),
        Ambiguity::MayBeComment => (
            "this is joined to the line before, but may be a comment",
            "join it to that line, or put a blank line and `#` before it if it is a comment",
        ),
        Ambiguity::MayBeLine => (
            "this is joined to the REM above, but may be a line of its own",
            "join it to that line, or put a blank line before it if it is not part of it",
        ),
        Ambiguity::MayBeEscape => (
            "the backslash above is taken to continue its line, but may begin an escape",
            "join this to the line above, without the backslash if that is what was meant",
        ),
        Ambiguity::MayBeRest => (
            "this is not joined to the line above, but may be the rest of it",
            "join it to that line, or put a blank line before it if it is not",
        ),
        Ambiguity::Spacing => (
            "the number of spaces before this wrapped text is a guess",
            "join it to the line above, with the spaces that it should have",
        ),
    }
}

/// Lines of the source, by their numbers in their own files.
fn line_list(mut numbers: Vec<usize>, source: &Source) -> Option<String> {
    numbers.order_by(Ord::cmp);
    let places: Vec<_> =
        numbers.iter().map(|&it| source.file_and_line(source.line(it).start)).collect();
    let lists = places.chunk_by(|a, b| a.0 == b.0).map(|same| {
        let list = number_list(&same.iter().map(|place| place.1).collect::<Vec<_>>());
        if source.has_includes() { format!("{list} of {}", same[0].0) } else { list }
    });
    lists.reduce(|a, b| format!("{a} and {b}"))
}

/// `line 3`, or `lines 1-15, 40`. A blank line does not break a run.
fn number_list(numbers: &[usize]) -> String {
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
    format!("{noun} {}", runs.join(", "))
}
