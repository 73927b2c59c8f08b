//! VAL reads its string as a tokenized line, so a keyword in letters means nothing to it. A string
//! written straight after VAL is tokenized. One that gets there through a variable or DATA is not,
//! since the program may print it too, and so it gets a warning.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Checker;
use crate::basic::keyword::{self, AND, BIN, DATA, LET, OR, READ, VAL, VAL_STRING};
use crate::basic::listing::SourceLine;
use crate::basic::syntax::{Kind, Node, number_length};
use crate::basic::tokenizer::{keywords_at, word_length};
use crate::diagnostic::Code;
use crate::machine::Model;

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

impl Checker<'_> {
    pub fn spelt_keywords(&mut self, variables: &HashSet<String>) {
        let mut inflows = HashMap::new();
        for (line, statement) in self.listing.each_statement() {
            let mut leaves = statement.nodes().filter(|it| it.children.is_empty());
            let into = match statement.command {
                Some(LET) => leaves.next().and_then(string_variable),
                command => (command == Some(DATA)).then_some(Holder::Data),
            };
            add_flows(line, &statement.parts, into.as_ref(), &mut inflows);
            if statement.command == Some(READ) {
                for variable in leaves.filter_map(string_variable) {
                    inflows.entry(variable).or_default().holders.push(Holder::Data);
                }
            }
        }

        let mut waiting = vec![Holder::Val];
        while let Some(holder) = waiting.pop() {
            let Inflow { holders, strings } = inflows.remove(&holder).unwrap_or_default();
            waiting.extend(holders);
            for (line, bytes) in strings {
                let text = &line.text[bytes.clone()];
                let found = first_spelt_keyword(text, variables, self.listing.model);
                let Some((token, found)) = found else { continue };
                // DATA often holds words such as "IN" and "POINT" for other uses.
                let is_word = !keyword::is_value(token) && found.len() == text.trim_ascii().len();
                if holder != Holder::Data || !is_word {
                    let name = keyword::spelling(token).unwrap_or_default();
                    let span =
                        line.span(bytes.start + found.start..bytes.start + found.end, self.source);
                    let message =
                        format!("VAL may be given this string, and will not know {name} in it");
                    let help = format!(
                        "VAL needs the keyword's token: put `\"+CHR$ {token}+\"` in place of {name}"
                    );
                    self.report(Code::SpeltKeyword, span, message).help = Some(help);
                }
            }
        }
    }
}

fn string_variable(node: &Node) -> Option<Holder<'_>> {
    let Kind::Variable(name) = &node.kind else { return None };
    name.ends_with('$').then_some(Holder::Variable(name))
}

/// The strings among `nodes` go `into` a holder, apart from those that VAL takes.
fn add_flows<'a>(
    line: &'a SourceLine,
    nodes: &'a [Node],
    into: Option<&Holder<'a>>,
    inflows: &mut HashMap<Holder<'a>, Inflow<'a>>,
) {
    for node in nodes {
        let is_val = matches!(node.kind, Kind::Function(VAL | VAL_STRING));
        add_flows(line, &node.children, if is_val { Some(&Holder::Val) } else { into }, inflows);
        if let Some(into) = into {
            let inflow = inflows.entry(into.clone()).or_default();
            inflow.strings.extend(node.inside_quotes().map(|bytes| (line, bytes)));
            inflow.holders.extend(string_variable(node));
        }
    }
}

/// The first keyword in letters, and where it is. None if any word of `text` is neither a keyword
/// nor a variable, since then it is hardly an expression.
fn first_spelt_keyword(
    text: &[u8],
    variables: &HashSet<String>,
    model: Model,
) -> Option<(u8, Range<usize>)> {
    let mut at = 0;
    let mut first = None;
    while let rest @ [byte, ..] = &text[at..] {
        let word = &rest[..word_length(rest)];
        let is_variable = variables.contains(&String::from_utf8_lossy(word).to_ascii_lowercase());
        let is_whole = |length: usize| !word.get(length).is_some_and(u8::is_ascii_alphabetic);
        let keyword = keywords_at(rest, model).into_iter().find(|&(token, length)| {
            let is_operator = matches!(token, BIN | AND | OR) || keyword::is_comparison(token);
            (is_operator || keyword::is_function(token)) && is_whole(length)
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
