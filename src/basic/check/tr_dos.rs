//! TR-DOS's commands. They come after a REM, so the ROM's checker passes over them. Their forms are
//! checked here, and the ROM is asked about each value.

use std::ops::Range;

use crate::basic::keyword::{
    self, CAT, CLOSE, CODE, COPY, DATA, ERASE, FORMAT, GO_TO, LINE, LIST, LOAD, MERGE, MOVE, NEW,
    OPEN, PAUSE, PEEK, POKE, RANDOMIZE, RETURN, RUN, SAVE, SCREEN, VERIFY,
};
use crate::basic::listing::SourceLine;
use crate::basic::rom::judge::Judge;
use crate::basic::syntax::{Kind, Node, Statement};
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::Code;

/// What may follow each command. `n` is a number, and `a()` an array. TYPE is nothing, CODE, DATA or `#`.
const FORMS: [(&[u8], &[&str]); 14] = [
    (b"*", &["name"]),
    (&[CAT, LIST], &["", "name", "# n", "# n , name"]),
    (
        &[LOAD, RUN, VERIFY],
        &["", "name", "name CODE", "name CODE n", "name CODE n , n", "name DATA a()"],
    ),
    (&[MERGE], &["", "name"]),
    (&[SAVE], &["name", "name LINE n", "name CODE n , n", "name SCREEN$", "name DATA a()"]),
    (&[ERASE], &["name TYPE"]),
    (&[NEW], &["name , name TYPE"]),
    (&[COPY], &["name , name TYPE", "s name TYPE", "b"]),
    (&[FORMAT], &["name"]),
    (&[MOVE], &["", "name"]),
    (&[GO_TO], &["name CODE"]),
    (&[PEEK, POKE], &["name TYPE n , n"]),
    (&[OPEN], &["n , name R", "n , name W", "n , name RND", "n , name RND , n"]),
    (&[CLOSE], &["n"]),
];

/// What is wrong with the line's command for TR-DOS, if it has one. `typed` has no hidden numbers.
pub fn judge_dos_command(
    typed: &SourceLine,
    source: &Source,
    judge: &mut Judge,
) -> Option<Diagnostic> {
    let command = typed.statements.last()?.dos_command.as_deref()?;
    let text = &typed.text;
    let at = |bytes: Range<usize>| typed.span(bytes, source);
    let whole = at(command.span().unwrap_or(command.extent.start - 1..command.extent.start));
    let error =
        Diagnostic::error(Code::Syntax, format!("TR-DOS refuses line {} here", typed.number))
            .at(whole);
    let forms = FORMS.iter().find(|it| command.command.is_some_and(|token| it.0.contains(&token)));
    // These two choose how many tracks a drive has.
    let is_bare =
        matches!(text[command.extent.clone()].trim_ascii(), b"40" | b"80" | [RANDOMIZE | RETURN]);
    match forms {
        None if is_bare => {}
        None => return Some(error.with_help(
            "after `USR 15619: REM :` comes one of its commands, such as LOAD, SAVE, CAT or ERASE",
        )),
        Some((_, forms)) => {
            let mut words = words(command, text, judge);
            // The comma before the mode of an OPEN # may be left out.
            if command.command == Some(OPEN) && words.get(3).is_some_and(|it| it.0 == ",") {
                words.remove(3);
            }
            if !forms.iter().any(|form| fits(form, &words)) {
                return Some(error.with_help(usage(command.command?, forms)));
            }
        }
    }
    let rest = command.extent.end..text.len();
    if !rest.is_empty() && command.command == Some(LOAD) && command.clause(CODE).is_some() {
        return Some(
            error.at(at(rest)).with_help("nothing may follow its LOAD of CODE on the line"),
        );
    }
    let is_remark = text[rest.clone()]
        .iter()
        .find(|it| !b": ".contains(it))
        .is_none_or(|&it| it == keyword::REM);
    let warning = Diagnostic::warning(
        Code::Unreachable,
        "this never runs, as TR-DOS obeys one command and REM skips the rest",
    );
    (!is_remark).then(|| warning.at(at(rest)).with_help("put it on a line of its own"))
}

/// A part of a command: its word in a form, and how it is written, in capitals.
type Word = (&'static str, Vec<u8>);

fn words(command: &Statement, text: &[u8], judge: &mut Judge) -> Vec<Word> {
    let mut value = |node: &Node| -> Word {
        let bytes = &text[node.span.clone()];
        let mut accepts = |before: &[u8]| judge.check(&[before, bytes].concat()).is_ok();
        let word = if accepts(&[PAUSE]) {
            "n"
        } else if accepts(&[MERGE]) {
            "name"
        } else if accepts(&[LOAD, b'"', b'"', DATA]) {
            "a()"
        } else {
            "?"
        };
        (word, bytes.to_ascii_uppercase())
    };
    let mut words = Vec::new();
    for part in &command.parts {
        match part.kind {
            Kind::Mark(b',') => words.push((",", Vec::new())),
            Kind::Clause(token @ (b'#' | CODE | DATA | LINE | SCREEN)) => {
                words.push((keyword::spelling(token).unwrap_or("#"), Vec::new()));
                for (index, child) in
                    part.children.iter().filter(|it| it.kind != Kind::Missing).enumerate()
                {
                    words.extend((index > 0).then(|| (",", Vec::new())));
                    words.push(value(child));
                }
            }
            _ => words.push(value(part)),
        }
    }
    words
}

fn fits(form: &str, words: &[Word]) -> bool {
    ["", "CODE", "DATA", "DATA a()", "#"].iter().any(|kind| {
        let form = form.replace("TYPE", kind);
        let wanted: Vec<_> = form.split_whitespace().collect();
        wanted.len() == words.len()
            && wanted.iter().zip(words).all(|(&wanted, (word, written))| match wanted {
                "RND" => written == &[keyword::RND],
                "s" | "b" | "R" | "W" => written.eq_ignore_ascii_case(wanted.as_bytes()),
                _ => wanted == *word,
            })
    })
}

fn usage(command: u8, forms: &[&str]) -> String {
    let name = keyword::spelling(command).unwrap_or("*");
    let shown = |form: &&str| {
        let form =
            form.replace("name", "\"name\"").replace(" , ", ",").replace("TYPE", "[CODE|DATA|#]");
        format!("`{}`", format!("{name} {form}").trim_end())
    };
    format!("it takes {}", forms.iter().map(shown).collect::<Vec<_>>().join(", or "))
}
