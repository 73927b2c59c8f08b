//! The lines, variables and functions that a statement names.

use std::collections::HashSet;
use std::ops::Range;

use super::keyword::{
    COPY, DATA, DIM, FOR, GO_SUB, GO_TO, INPUT, LET, LINE, LIST, LLIST, LOAD, NEXT, ON_ERR, OPEN,
    READ, RESTORE, RUN, SAVE,
};
use super::parser::{expression, statements};
use super::tree::{Kind, Node, Statement, descend, number_given_to_val, string_given_to_val};
use crate::sorting::Sorting;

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

impl Symbol {
    pub fn variable(&self) -> Option<&String> {
        if let Self::Variable(name) = self { Some(name) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// For a variable, any statement that creates it. Setting one element does not.
    Definition,
    Reference,
}

/// A symbol in a statement, with its bytes in the line.
type Mention = (Symbol, Role, Range<usize>);

/// The line that a statement names, with the bytes that name it.
pub enum Target {
    /// `100`, or what is in the quotes of `VAL "100"`.
    Line(u16, Range<usize>),
    Computed(Range<usize>),
}

impl Statement {
    /// From left to right. A line counts only if it is given as a plain number.
    pub fn symbols(&self) -> Vec<Mention> {
        if let Some(command) = &self.dos_command {
            return command.dos_symbols();
        }
        let is_whole = |it: &Node| match self.command {
            Some(DIM | LOAD) => true,
            Some(NEXT) => false,
            _ => it.kind != Kind::Subscripted,
        };
        let created = self.assigned().into_iter().filter(|it| is_whole(it));
        let created: HashSet<_> = created.map(|it| it.span.start).collect();
        let heading_end = self.definition().map_or(0, |(_, brackets)| brackets.span.end);

        let mut found = Vec::new();
        for (symbol, span) in self.names_in(&self.parts) {
            let defines = span.start < heading_end || created.contains(&span.start);
            found.push((symbol, if defines { Role::Definition } else { Role::Reference }, span));
        }
        if let Some([only]) = self.line_expression()
            && let Some(number) = plain_number(only)
        {
            found.push((Symbol::Line(number), Role::Reference, only.unbracketed().span.clone()));
        }
        found
    }

    /// A letter that gives the mode of an OPEN # or a COPY is no variable.
    fn dos_symbols(&self) -> Vec<Mention> {
        let mode = match self.command {
            Some(OPEN) => self.arguments().nth(2),
            Some(COPY) => self
                .parts
                .first()
                .filter(|it| variable_name(it).is_some_and(|it| !it.ends_with('$'))),
            _ => None,
        };
        let mut found = self.symbols();
        found.retain(|(symbol, _, span)| {
            !matches!(symbol, Symbol::Line(_)) && mode.is_none_or(|it| it.span != *span)
        });
        found
    }

    /// What is named in the strings that it gives straight to VAL.
    pub fn symbols_in_strings(&self, line: &[u8]) -> Vec<(Symbol, Range<usize>)> {
        let mut found = Vec::new();
        let target = self.target(line);
        for inside in self.nodes().filter_map(string_given_to_val) {
            // A space in place of the second of two quotes keeps every offset as it is.
            let mut text = line[inside.clone()].to_vec();
            let quotes = text.iter_mut().filter(|byte| **byte == b'"');
            quotes.skip(1).step_by(2).for_each(|second| *second = b' ');
            for (symbol, span) in self.names_in(&expression(&text)) {
                found.push((symbol, inside.start + span.start..inside.start + span.end));
            }
            if let Some(Target::Line(number, span)) = &target
                && *span == inside
            {
                found.push((Symbol::Line(*number), inside));
            }
        }
        found
    }

    /// `line` is the bytes that the statement is in.
    pub fn target(&self, line: &[u8]) -> Option<Target> {
        let parts = self.line_expression()?;
        let computed = Target::Computed(parts.first()?.span.start..parts.last()?.span.end);
        let [only] = parts else { return Some(computed) };
        let only = only.unbracketed();
        if let Some(number) = plain_number(only) {
            return Some(Target::Line(number, only.span.clone()));
        }
        match number_given_to_val(only, line) {
            Some((number, inside)) => Some(Target::Line(number.round() as u16, inside)),
            None => Some(computed),
        }
    }

    /// The parts that give a line's number, in a statement that takes one.
    fn line_expression(&self) -> Option<&[Node]> {
        match self.command? {
            LIST | LLIST if self.clause(b'#').is_some() => self.parts.get(2..),
            GO_TO | GO_SUB | RUN | RESTORE | LIST | LLIST => Some(&self.parts),
            ON_ERR => Some(&self.clause(GO_TO)?.children),
            SAVE => Some(&self.clause(LINE)?.children),
            _ => None,
        }
    }

    /// The parts that it puts a value in.
    fn assigned(&self) -> Vec<&Node> {
        let in_clause = |token| {
            let clauses = self.parts.iter().filter(move |it| it.kind == Kind::Clause(token));
            clauses.flat_map(|clause| &clause.children)
        };
        let mut parts: Vec<_> = match self.command {
            Some(LET | FOR | NEXT | DIM) => self.parts.iter().take(1).collect(),
            Some(READ | INPUT) => self.parts.iter().chain(in_clause(LINE)).collect(),
            Some(LOAD) => in_clause(DATA).collect(),
            _ => Vec::new(),
        };
        parts.retain(|part| variable_name(part).is_some());
        parts.order_by_key(|part| part.span.start);
        parts
    }

    /// In a DEF FN, a name may be one of its parameters.
    fn names_in(&self, nodes: &[Node]) -> Vec<(Symbol, Range<usize>)> {
        let definition = self.definition();
        let parameters = definition.iter().flat_map(|(_, brackets)| brackets.arguments());
        let parameters: HashSet<_> = parameters.filter_map(variable_name).collect();
        let symbol = |node: &Node| match (&node.kind, definition) {
            (Kind::FunctionName(name), _) => Some(Symbol::Function(name.clone())),
            (Kind::Variable(name), Some((function, _))) if parameters.contains(&name[..]) => {
                Some(Symbol::Parameter { function: function.into(), name: name.clone() })
            }
            (Kind::Variable(name), _) => Some(Symbol::Variable(name.clone())),
            _ => None,
        };
        descend(nodes).filter_map(|node| Some((symbol(node)?, node.span.clone()))).collect()
    }
}

/// The variables that the first statement of `bytes` assigns to, named as in [`Symbol::Variable`].
pub fn assigned_names(bytes: &[u8]) -> Vec<String> {
    statements(bytes)[0].assigned().into_iter().filter_map(variable_name).map(Into::into).collect()
}

/// Of a variable, or of an element or a slice of one.
fn variable_name(node: &Node) -> Option<&str> {
    match &node.kind {
        Kind::Variable(name) => Some(name),
        Kind::Subscripted => variable_name(&node.children[0]),
        _ => None,
    }
}

fn plain_number(node: &Node) -> Option<u16> {
    let is_number = matches!(node.unbracketed().kind, Kind::Number(_));
    is_number.then_some(node.constant()?.round() as u16)
}
