//! Telling the user what was skipped, joined or guessed at in reading a text.

use crate::basic::source_map::SourceLine;
use crate::basic::text::{Doubt, Layout, two_readings};
use crate::basic::{Diagnostic, Severity, Source, charset};
use crate::diagnostic::Code;

/// The code of the warnings about doubts.
/// For each file whose encoding is a guess, the first character of the program that depends on it.
pub fn guessed_characters(lines: &[SourceLine], source: &Source) -> Vec<Diagnostic> {
    let mut files = std::collections::HashSet::new();
    let warnings = lines.iter().filter_map(|line| {
        let (file, _) = source.in_file(line.extent());
        let (at, character) =
            source.text[line.extent()].char_indices().find(|it| !it.1.is_ascii())?;
        (file.is_encoding_guessed && files.insert(&file.name))
            .then(|| two_readings(character, line.start + at))
    });
    warnings.collect()
}

/// A NUL is a sign of damage, unless it belongs to a control code such as INK.
pub fn nul_bytes(source: &Source, force: bool) -> impl Iterator<Item = Diagnostic> {
    let is_operand = |at: usize| {
        let mut before = source.text[..at].chars().rev().zip(1..=2);
        before.any(|(code, distance)| {
            code.is_ascii() && charset::operand_count(code as u8) >= distance
        })
    };
    let strays = source.text.match_indices('\0').filter(move |&(at, _)| !is_operand(at));
    strays.filter(|&(at, _)| !source.text[..at].ends_with('\0')).map(move |(at, _)| {
        let error = Diagnostic::error(Code::Character, "there is a NUL byte here")
            .at(at..at + 1)
            .with_help("the file may be damaged: delete the byte, and see that nothing is missing");
        Diagnostic { severity: if force { Severity::Warning } else { Severity::Error }, ..error }
    })
}

/// One warning for each kind of doubt, at the first row that raises it.
pub fn doubts(layout: &Layout, source: &Source) -> Vec<Diagnostic> {
    let mut doubts = layout.doubts.clone();
    doubts.sort_unstable();
    let warning = |same: &[(Doubt, usize)]| {
        let (doubt, line) = same[0];
        let (message, help) = wording(doubt);
        let others: Vec<usize> = same[1..].iter().map(|&(_, line)| line).collect();
        let notes = line_list(&others, source).map(|it| {
            format!(
                "the same goes for {it}{}",
                if source.has_includes() { "" } else { " of the file" }
            )
        });
        let warning =
            Diagnostic::warning(Code::Wrapping, message).at(source.line(line)).with_help(help);
        Diagnostic { notes: notes.into_iter().collect(), ..warning }
    };
    doubts.chunk_by(|a, b| a.0 == b.0).map(warning).collect()
}

fn wording(doubt: Doubt) -> (&'static str, &'static str) {
    match doubt {
        Doubt::MayContinue => (
            "this is taken for a comment, but may be the rest of the line above",
            "join it to that line, or put a blank line before it if it is a comment",
        ),
        Doubt::MayBeComment => (
            "this is joined to the line before, but may be a comment",
            "join it to that line, or put a blank line and `#` before it if it is a comment",
        ),
        Doubt::MayBeLine => (
            "this is joined to the REM above, but may be a line of its own",
            "join it to that line, or put a blank line before it if it is not part of it",
        ),
        Doubt::MayBeEscape => (
            "the backslash above is taken to continue its line, but may begin an escape",
            "join this to the line above, without the backslash if that is what was meant",
        ),
        Doubt::MayBeRest => (
            "this is not joined to the line above, but may be the rest of it",
            "join it to that line, or put a blank line before it if it is not",
        ),
        Doubt::Spacing => (
            "the number of spaces before this wrapped text is a guess",
            "join it to the line above, with the spaces that it should have",
        ),
    }
}

pub fn notice(layout: &mut Layout, source: &Source) -> Option<String> {
    layout.skipped.sort_unstable();
    layout.joined.sort_unstable();
    let skipped =
        line_list(&layout.skipped, source).map(|lines| format!("skipped {lines} as prose"));
    let joined =
        line_list(&layout.joined, source).map(|lines| format!("joined {lines} to the line before"));
    let parts: Vec<_> = skipped.into_iter().chain(joined).collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// Lines of the source, by their numbers in their own files.
fn line_list(numbers: &[usize], source: &Source) -> Option<String> {
    let places: Vec<_> =
        numbers.iter().map(|&it| source.file_and_line(source.line(it).start)).collect();
    let lists = places.chunk_by(|a, b| a.0 == b.0).filter_map(|same| {
        let list = number_list(&same.iter().map(|place| place.1).collect::<Vec<_>>())?;
        Some(if source.has_includes() { format!("{list} of {}", same[0].0) } else { list })
    });
    Some(lists.collect::<Vec<_>>().join(" and ")).filter(|text| !text.is_empty())
}

/// `line 3`, or `lines 1-15, 40`. A blank line does not break a run.
fn number_list(numbers: &[usize]) -> Option<String> {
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
