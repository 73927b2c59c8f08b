//! Where each line, label, variable and function of a program is defined and used.

use std::collections::BTreeMap;
use std::ops::Range;

use super::keyword::{
    AT, DATA, DEF_FN, DIM, FN, FOR, GO_SUB, GO_TO, INPUT, LET, LINE, LIST, LLIST, LOAD, ON_ERR,
    READ, RESTORE, RUN, SAVE, VAL, VAL_STRING,
};
use super::scanner::{Item, Statement, items, statements};
use super::source_map::SourceLine;
use super::text::label_at;
use super::{Source, number};

/// Something that a program can refer to. Names are in lower case and without spaces.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    Line(u16),
    /// As it is written, without the `@`.
    Label(String),
    /// `a`, `a$`, or `a(` for an array of numbers. An array of strings shares the name of a string.
    Variable(String),
    Function(String),
    Parameter {
        function: String,
        name: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// For a variable, any statement that creates it. Setting one element does not.
    Definition,
    Reference,
}

/// One place at which a symbol is written.
#[derive(Clone, Debug)]
pub struct Occurrence {
    pub role: Role,
    /// In the source. It is empty for the definition of a line whose number is not written.
    pub span: Range<usize>,
    /// The first keyword of the statement that it is in, if it is in one.
    pub command: Option<u8>,
}

/// A jump to a label is a reference both to the label and to its line. A line number that is
/// computed, as in `GO TO 100+n`, is not a reference.
#[derive(Clone, Default)]
pub struct Index(BTreeMap<Symbol, Vec<Occurrence>>);

impl Index {
    /// `labels` says where each `@label` is defined.
    pub fn of(lines: &[SourceLine], labels: &[Range<usize>], source: &Source) -> Self {
        let mut index = Self::default();
        for span in labels {
            let label = Symbol::Label(source.text[span.start + 1..span.end].into());
            index.add(label, Role::Definition, span.clone(), None);
        }
        lines.iter().for_each(|line| index.add_line(line, source));
        index
    }

    pub(super) fn add(
        &mut self,
        symbol: Symbol,
        role: Role,
        span: Range<usize>,
        command: Option<u8>,
    ) {
        self.0.entry(symbol).or_default().push(Occurrence { role, span, command });
    }

    fn add_line(&mut self, line: &SourceLine, source: &Source) {
        self.add(Symbol::Line(line.number), Role::Definition, line.number_span(source), None);

        for statement in statements(&line.text) {
            for (symbol, role, bytes) in symbols(&statement) {
                self.add(symbol, role, line.span(bytes, source), statement.command());
            }
            // A label has become digits, even in a string, and they all come from its `@`.
            let digits = statement.extent.clone().filter(|&at| line.text[at].is_ascii_digit());
            let mut origins: Vec<usize> = digits.map(|at| line.origins[at]).collect();
            origins.dedup();
            for at in origins {
                if let Some(name) = label_at(&source.text[at..]) {
                    let span = at..at + 1 + name.len();
                    self.add(
                        Symbol::Label(name.into()),
                        Role::Reference,
                        span,
                        statement.command(),
                    );
                }
            }
        }
    }

    /// Adds what is named in the strings that a line gives straight to VAL.
    pub(super) fn add_val_strings(&mut self, line: &SourceLine, source: &Source) {
        for statement in statements(&line.text) {
            let (mut opened, mut insides) = (Vec::new(), Vec::new());
            for (item, bytes) in statement.items {
                let follows_val =
                    matches!(opened.last(), Some((Item::Keyword(VAL | VAL_STRING), _)));
                if item != Item::String || !follows_val || bytes.len() < 2 {
                    opened.push((item, bytes));
                    continue;
                }
                let (start, end) = (bytes.start + 1, bytes.end - 1);
                let inside = items(&line.text[start..end]);
                opened.extend(inside.map(|(item, it)| (item, start + it.start..start + it.end)));
                insides.push(start..end);
            }
            let opened = Statement { items: opened, extent: statement.extent };
            let line_named = match line_expression(&opened) {
                Some([(Item::Keyword(VAL), _), (Item::Number(None), digits)]) => {
                    let number = String::from_utf8_lossy(&line.text[digits.clone()]).parse().ok();
                    number.map(|it| (Symbol::Line(it), Role::Reference, digits.clone()))
                }
                _ => None,
            };
            for (symbol, _, bytes) in names(&opened).into_iter().chain(line_named) {
                if insides.iter().any(|inside| inside.contains(&bytes.start)) {
                    self.add(symbol, Role::Reference, line.span(bytes, source), opened.command());
                }
            }
        }
    }

    pub fn occurrences(&self, symbol: &Symbol) -> &[Occurrence] {
        self.0.get(symbol).map_or(&[], Vec::as_slice)
    }

    /// What an offset in the source is in, or else is just after. A label comes before its line.
    pub fn at(&self, offset: usize) -> Option<(&Symbol, &Occurrence)> {
        let all = self.symbols().flat_map(|(symbol, all)| all.iter().map(move |it| (symbol, it)));
        all.filter(|(_, it)| !it.span.is_empty() && (it.span.start..=it.span.end).contains(&offset))
            .min_by_key(|(symbol, it)| (it.span.end == offset, matches!(symbol, Symbol::Line(_))))
    }

    /// Each symbol, with its occurrences in the program's order.
    pub fn symbols(&self) -> impl Iterator<Item = (&Symbol, &[Occurrence])> {
        self.0.iter().map(|(symbol, occurrences)| (symbol, &occurrences[..]))
    }
}

/// A symbol in a statement, with its bytes in the line.
pub type Mention = (Symbol, Role, Range<usize>);

/// The symbols of one statement, from left to right, apart from labels.
pub fn symbols(statement: &Statement) -> Vec<Mention> {
    let mut found = names(statement);
    found.extend(line_reference(statement));
    found
}

fn line_reference(statement: &Statement) -> Option<Mention> {
    let [(Item::Number(Some(value)), bytes)] = line_expression(statement)? else { return None };
    Some((Symbol::Line(number::unpack(*value).round() as u16), Role::Reference, bytes.clone()))
}

/// The items that give a line's number, in a statement that takes one.
fn line_expression(statement: &Statement) -> Option<&[(Item, Range<usize>)]> {
    let position =
        |is_wanted: fn(&Item) -> bool| statement.items.iter().position(|it| is_wanted(&it.0));
    let before = match statement.command()? {
        LIST | LLIST if statement.item(1) == Some(&Item::Symbol(b'#')) => {
            position(|it| matches!(it, Item::Symbol(b',' | b';')))?
        }
        GO_TO | GO_SUB | RUN | RESTORE | LIST | LLIST => 0,
        ON_ERR => position(|it| *it == Item::Keyword(GO_TO))?,
        SAVE => position(|it| *it == Item::Keyword(LINE))?,
        _ => return None,
    };
    Some(&statement.items[before + 1..])
}

/// The line that a statement names, with the bytes that name it.
pub enum Target {
    /// `100`, or the digits of `VAL "100"`.
    Line(u16, Range<usize>),
    Computed(Range<usize>),
}

impl Target {
    /// `line` is the text that the statement is in.
    pub fn of(statement: &Statement, line: &[u8]) -> Option<Self> {
        let items = line_expression(statement)?;
        let all = items.first()?.1.start..items.last()?.1.end;
        let fixed = match items {
            [(Item::Number(Some(value)), _)] => {
                Some(Self::Line(number::unpack(*value).round() as u16, all.clone()))
            }
            [(Item::Keyword(VAL), _), (Item::String, quoted)] if quoted.len() > 2 => {
                let digits = quoted.start + 1..quoted.end - 1;
                String::from_utf8_lossy(&line[digits.clone()])
                    .parse()
                    .ok()
                    .map(|it| Self::Line(it, digits))
            }
            _ => None,
        };
        fixed.or(Some(Self::Computed(all)))
    }
}

fn names(statement: &Statement) -> Vec<Mention> {
    let mut parameters: Vec<&str> = Vec::new();
    let first_in_body = 2 + statement.parameters().len();
    let (mut found, mut depth, mut is_in_at) = (Vec::new(), 0, false);
    for (index, (item, bytes)) in statement.items.iter().enumerate().skip(1) {
        match item {
            Item::Symbol(b'(') => depth += 1,
            Item::Symbol(b')') => depth -= 1,
            Item::Symbol(b';' | b'\'') => is_in_at = false,
            Item::Keyword(AT) => is_in_at = true,
            _ => {}
        }
        let Item::Name(name) = item else { continue };
        let has_subscript = statement.item(index + 1) == Some(&Item::Symbol(b'('));
        let is_array = has_subscript && !name.ends_with('$');
        let parameter = || match statement.item(1) {
            Some(Item::Name(function)) => {
                Symbol::Parameter { function: function.clone(), name: name.clone() }
            }
            _ => Symbol::Variable(name.clone()),
        };
        let (symbol, is_definition) = match statement.items[index - 1].0 {
            Item::Keyword(DEF_FN) => (Symbol::Function(name.clone()), true),
            Item::Keyword(FN) => (Symbol::Function(name.clone()), false),
            _ if (2..first_in_body).contains(&index) => {
                // The ROM takes only a letter, with or without a `$`.
                if name.len() <= 2 && !parameters.contains(&&name[..]) {
                    parameters.push(name);
                }
                (parameter(), true)
            }
            _ if !is_array && parameters.contains(&&name[..]) => (parameter(), false),
            _ => {
                let name = if is_array { format!("{name}(") } else { name.clone() };
                (Symbol::Variable(name), creates_variable(statement, index, depth, is_in_at))
            }
        };
        let role = if is_definition { Role::Definition } else { Role::Reference };
        found.push((symbol, role, bytes.clone()));
    }
    found
}

/// Whether the statement creates the variable that is its item `index`, inside `depth` brackets.
fn creates_variable(statement: &Statement, index: usize, depth: i32, is_in_at: bool) -> bool {
    let (before, after) = (&statement.items[index - 1].0, statement.item(index + 1));
    let has_subscript = after == Some(&Item::Symbol(b'('));
    match statement.command() {
        Some(DIM) => index == 1,
        Some(LET | FOR) => index == 1 && !has_subscript,
        Some(READ | INPUT) => {
            let begins_item = matches!(
                before,
                Item::Symbol(b',' | b';' | b'\'') | Item::Keyword(READ | INPUT | LINE)
            );
            // In `INPUT AT y,x;a`, x is read.
            let is_column = is_in_at && *before == Item::Symbol(b',') && after.is_some();
            depth == 0 && begins_item && !has_subscript && !is_column
        }
        Some(LOAD) => *before == Item::Keyword(DATA),
        _ => false,
    }
}
