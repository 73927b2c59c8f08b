//! Warnings about a program that the ROM accepts.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::screen_bug;
use crate::basic::keyword::{
    self, DATA, DEF_FN, DIM, FN, FOR, GO_SUB, GO_TO, INPUT, LET, LINE, LOAD, MERGE, NEXT, READ, RUN,
};
use crate::basic::listing::SourceLine;
use crate::basic::program::{Item, Statement, statements};
use crate::basic::{Diagnostic, Listing, Variables, number};

/// A variable's name in a statement, in the form that [`Variables::names`] gives.
pub struct Mention {
    pub name: String,
    span: Range<usize>,
    is_set: bool,
}

pub fn lint(listing: &Listing, screen_is_corrected: bool) -> Vec<Diagnostic> {
    let all: Vec<(&SourceLine, Statement)> = listing
        .lines
        .iter()
        .flat_map(|line| statements(&line.text).into_iter().map(move |it| (line, it)))
        .collect();
    let having =
        |command: u8| all.iter().map(|(_, it)| it).filter(move |it| it.command() == Some(command));
    let saved = Variables(listing.program.variables.clone());
    let set = all.iter().flat_map(|(_, it)| mentions(it)).filter(|it| it.is_set).map(|it| it.name);
    let loops = having(FOR).filter_map(|it| mentions(it).into_iter().next()).map(|it| it.name);
    let mut linter = Linter {
        numbers: listing.lines.iter().map(|line| line.number).collect(),
        set: set.chain(saved.names()).collect(),
        loops: loops.chain(saved.names()).collect(),
    };
    // Lines and variables may be still to come.
    let is_whole = having(MERGE).next().is_none();

    let mut warnings = Vec::new();
    for (line, statement) in &all {
        let mut found =
            if screen_is_corrected { Vec::new() } else { screen_bug::spoilt(statement) };
        if is_whole {
            found.extend(linter.jump(statement));
            found.extend(linter.unset_variables(statement));
        }
        warnings.extend(
            found.into_iter().map(|(warning, bytes)| warning.at(line.span(bytes, &listing.source))),
        );
    }
    warnings
}

/// A warning, and the bytes of the line that it is about.
pub type Finding = (Diagnostic, Range<usize>);

struct Linter {
    numbers: BTreeSet<u16>,
    set: HashSet<String>,
    loops: HashSet<String>,
}

impl Linter {
    fn jump(&self, statement: &Statement) -> Option<Finding> {
        let [(Item::Keyword(GO_TO | GO_SUB | RUN), _), (Item::Number(packed), span)] =
            &statement.items[..]
        else {
            return None;
        };
        let target = number::unpack(*packed).round() as u16;
        let warning = match self.numbers.range(target..).next() {
            Some(&found) if found == target || target == 0 => return None,
            Some(found) => {
                Diagnostic::warning("missing-line", format!("there is no line {target}"))
                    .help(format!("the program will go on at line {found}"))
            }
            None => {
                Diagnostic::warning("past-the-end", format!("line {target} is past the last line"))
                    .help("the program will end here, with 0 OK")
            }
        };
        Some((warning, span.clone()))
    }

    /// Each name is reported once.
    fn unset_variables(&mut self, statement: &Statement) -> Vec<Finding> {
        let mut found = Vec::new();
        for Mention { name, span, .. } in mentions(statement) {
            let warning = if statement.command() == Some(NEXT) {
                if self.loops.contains(&name) {
                    continue;
                }
                Diagnostic::warning("next-without-for", format!("NEXT {name} has no FOR {name}"))
            } else if !self.set.insert(name.clone()) {
                continue;
            } else if let Some(array) = name.strip_suffix('(') {
                Diagnostic::warning(
                    "never-set",
                    format!("the array `{array}` is used but never set up"),
                )
                .help("it needs a DIM")
            } else {
                let digits = name.replace('o', "0").replace(['l', 'i'], "1");
                let help = digits
                    .parse::<u32>()
                    .ok()
                    .filter(|_| name != "i")
                    .map(|_| format!("did you mean the number {digits}?"));
                Diagnostic {
                    help,
                    ..Diagnostic::warning("never-set", format!("`{name}` is read but never set"))
                }
            };
            found.push((warning, span));
        }
        found
    }
}

/// The variables of a statement. A function's name and its parameters are not variables.
pub fn mentions(statement: &Statement) -> Vec<Mention> {
    let command = statement.command().unwrap_or(0);
    let body = statement
        .items
        .iter()
        .position(|(item, _)| *item == Item::Symbol(b'='))
        .filter(|_| command == DEF_FN);
    let parameters = statement.items.get(2..body.unwrap_or(0)).unwrap_or_default();
    let (mut found, mut depth, mut in_at) = (Vec::new(), 0, false);
    for (index, (item, span)) in statement.items.iter().enumerate().skip(body.unwrap_or(0).max(1)) {
        let before = &statement.items[index - 1].0;
        let follows_at = in_at;
        match item {
            Item::Symbol(b'(') => depth += 1,
            Item::Symbol(b')') => depth -= 1,
            Item::Symbol(b';' | b'\'') => in_at = false,
            Item::Keyword(keyword::AT) => in_at = true,
            _ => {}
        }
        let Item::Name(name) = item else { continue };
        let is_subscripted = statement.item(index + 1) == Some(&Item::Symbol(b'('));
        let is_array = is_subscripted && !name.ends_with('$');
        if *before == Item::Keyword(FN)
            || !is_array && parameters.iter().any(|(parameter, _)| parameter == item)
        {
            continue;
        }
        let begins_item = depth == 0
            && matches!(
                before,
                Item::Symbol(b',' | b';' | b'\'') | Item::Keyword(READ | INPUT | LINE)
            );
        let is_set = match command {
            DIM => index == 1,
            LET | FOR => index == 1 && !is_subscripted,
            READ | INPUT => {
                begins_item
                    && !is_subscripted
                    && !(follows_at
                        && *before == Item::Symbol(b',')
                        && statement.item(index + 1).is_some())
            }
            LOAD => *before == Item::Keyword(DATA),
            _ => false,
        };
        found.push(Mention {
            name: if is_array { format!("{name}(") } else { name.clone() },
            span: span.clone(),
            is_set,
        });
    }
    found
}
