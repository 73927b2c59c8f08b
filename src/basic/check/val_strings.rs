//! VAL reads its string as a tokenized line, so a keyword in letters means nothing to it. A string
//! written straight after VAL is tokenized. One that gets there through a variable or DATA is not,
//! since the program may print it too, and so it gets a warning.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::basic::keyword::{self, AND, AT, BIN, DATA, LET, OR, READ, RND, TAB, VAL, VAL_STRING};
use crate::basic::scanner::{Item, Statement, number_length};
use crate::basic::source_map::SourceLine;
use crate::basic::tokenizer::{keywords_at, word_length};
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::Code;
use crate::machine::Model;

/// The code of the warning.
/// Somewhere that a string can be.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Holder<'a> {
    Val,
    Data,
    Variable(&'a str),
}

/// What goes into one holder.
#[derive(Default)]
struct Inflow<'a> {
    holders: Vec<Holder<'a>>,
    strings: Vec<(&'a SourceLine, Range<usize>)>,
}

pub fn spelt_keywords(
    statements: &[(&SourceLine, Statement)],
    variables: &HashSet<String>,
    model: Model,
    source: &Source,
) -> Vec<Diagnostic> {
    let mut inflows = HashMap::new();
    statements.iter().for_each(|(line, statement)| add_flows(line, statement, &mut inflows));

    let (mut warnings, mut waiting) = (Vec::new(), vec![Holder::Val]);
    while let Some(holder) = waiting.pop() {
        let Inflow { holders, strings } = inflows.remove(&holder).unwrap_or_default();
        waiting.extend(holders);
        for (line, bytes) in strings {
            let text =
                line.text[bytes.start + 1..bytes.end].strip_suffix(b"\"").unwrap_or_default();
            let Some((token, found)) = first_spelt_keyword(text, variables, model) else {
                continue;
            };
            // DATA often holds words such as "IN" and "POINT" for other uses.
            if holder == Holder::Data
                && !keyword::is_value(token)
                && found.len() == text.trim_ascii().len()
            {
                continue;
            }
            let spelling = keyword::spelling(token).unwrap_or_default();
            let message =
                format!("VAL may be given this string, and will not know {spelling} in it");
            let help = format!(
                "VAL needs the keyword's token: put `\"+CHR$ {token}+\"` in place of {spelling}"
            );
            let span =
                line.span(bytes.start + 1 + found.start..bytes.start + 1 + found.end, source);
            warnings
                .push(Diagnostic::warning(Code::SpeltKeyword, message).at(span).with_help(help));
        }
    }
    warnings
}

fn add_flows<'a>(
    line: &'a SourceLine,
    statement: &'a Statement,
    inflows: &mut HashMap<Holder<'a>, Inflow<'a>>,
) {
    let target = match (statement.command(), statement.item(1)) {
        (Some(LET), Some(Item::Name(name))) if name.ends_with('$') => Some(Holder::Variable(name)),
        (Some(DATA), _) => Some(Holder::Data),
        _ => None,
    };
    // While VAL's argument lasts, this is the depth of brackets outside it.
    let (mut depth, mut val_depth) = (0, None);
    for (item, bytes) in &statement.items {
        let into = if val_depth.is_some() { Some(Holder::Val) } else { target.clone() };
        match (item, into) {
            (Item::Keyword(VAL | VAL_STRING), _) => {
                val_depth = val_depth.or(Some(depth));
                continue;
            }
            (Item::Symbol(b'('), _) => depth += 1,
            (Item::Symbol(b')'), _) => depth -= 1,
            (Item::String, Some(into)) => {
                inflows.entry(into).or_default().strings.push((line, bytes.clone()));
            }
            (Item::Name(name), Some(into)) if name.ends_with('$') => {
                inflows.entry(into).or_default().holders.push(Holder::Variable(name));
            }
            (Item::Name(name), None) if statement.command() == Some(READ) => {
                inflows.entry(Holder::Variable(name)).or_default().holders.push(Holder::Data);
            }
            _ => {}
        }
        val_depth = val_depth.filter(|&outside| depth > outside);
    }
}

/// The first keyword in letters, and where it is. None if any word of `text` is neither a keyword
/// nor a variable, since then it is hardly an expression.
fn first_spelt_keyword(
    text: &[u8],
    variables: &HashSet<String>,
    model: Model,
) -> Option<(u8, Range<usize>)> {
    let (mut at, mut first) = (0, None);
    while let rest @ [byte, ..] = &text[at..] {
        let word = &rest[..word_length(rest)];
        let is_variable = variables.contains(&String::from_utf8_lossy(word).to_ascii_lowercase());
        let is_whole = |length: usize| !word.get(length).is_some_and(u8::is_ascii_alphabetic);
        let keyword = keywords_at(rest, model).into_iter().find(|&(token, length)| {
            let is_function = matches!(token, RND..=BIN) && !matches!(token, AT | TAB);
            (is_function || matches!(token, AND | OR) || keyword::is_comparison(token))
                && is_whole(length)
        });
        at += match keyword {
            _ if is_variable => word.len(),
            Some((token, length)) => {
                first.get_or_insert((token, at..at + length));
                length
            }
            None if byte.is_ascii_digit() => number_length(rest),
            None if word.len() > 1 => return None,
            None => 1,
        };
    }
    first
}
