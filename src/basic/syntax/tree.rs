//! The syntax tree of a statement. Every span is of bytes in the statement's line.

use std::ops::Range;

use super::keyword::{VAL, VAL_STRING};
use super::number::{self, Packed};
use super::scanner::Item;

/// A command and its parts. `FOR i=1 TO 9` has the parts `i`, `=`, `1` and the clause `TO 9`.
#[derive(Debug)]
pub struct Statement {
    /// None if it is empty, or begins with something else.
    pub command: Option<u8>,
    pub parts: Vec<Node>,
    /// The same bytes as a flat list, from the command to any THEN.
    pub items: Vec<(Item, Range<usize>)>,
    /// All its bytes, up to the colon or THEN that ends it.
    pub extent: Range<usize>,
    /// What follows `REM :`, if the statement before calls TR-DOS to obey it.
    pub dos_command: Option<Box<Statement>>,
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub span: Range<usize>,
    pub children: Vec<Node>,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    /// The hidden value. A line as typed has none.
    Number(Option<Packed>),
    String {
        is_closed: bool,
    },
    /// `a`, `a$`, or `a(` for an array of numbers, in lower case and without spaces.
    Variable(String),
    /// The name after FN or DEF FN.
    FunctionName(String),
    /// A keyword that gives a value, or NOT, and its operand if it takes one. FN has its name, and
    /// then its brackets.
    Function(u8),
    /// `+` or `-`, and the value after it.
    Sign(u8),
    /// Values, with a [`Kind::Mark`] between each two for an operator. All have one priority.
    Operation,
    /// An array or a string, and then the brackets of each subscript or slice.
    Subscripted,
    /// Its children are like the parts of a statement.
    Brackets {
        is_closed: bool,
    },
    /// A keyword such as AT, TO or LINE, or the `#` of a stream, and the values that it takes.
    Clause(u8),
    /// An operator, a separator, or the `=` of an assignment.
    Mark(u8),
    /// A value should be here. Its span is empty.
    Missing,
    /// Something that makes no sense where it is. A value that is out of place is its child.
    Unknown,
}

impl Statement {
    /// Itself, or the command that it holds for TR-DOS.
    pub fn acting(&self) -> &Self {
        self.dos_command.as_deref().unwrap_or(self)
    }

    /// From its first item to its last.
    pub fn span(&self) -> Option<Range<usize>> {
        Some(self.items.first()?.1.start..self.items.last()?.1.end)
    }

    /// Every node, from left to right, each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        descend(&self.parts)
    }

    pub fn arguments(&self) -> impl Iterator<Item = &Node> {
        without_marks(&self.parts)
    }

    /// The first of its parts that is this clause.
    pub fn clause(&self, token: u8) -> Option<&Node> {
        self.parts.iter().find(|part| part.kind == Kind::Clause(token))
    }

    /// The name of the function that a DEF FN defines, and the brackets with its parameters.
    pub fn definition(&self) -> Option<(&str, &Node)> {
        match &self.parts[..] {
            [Node { kind: Kind::FunctionName(name), .. }, brackets, ..] => Some((name, brackets)),
            _ => None,
        }
    }

    /// Whether nothing in it is missing or out of place. The ROM may still refuse it, as it does a
    /// string in place of a number.
    pub fn is_understood(&self) -> bool {
        self.nodes().all(|node| match node.kind {
            Kind::Missing | Kind::Unknown => false,
            Kind::String { is_closed } | Kind::Brackets { is_closed } => is_closed,
            _ => true,
        })
    }
}

impl Node {
    pub fn arguments(&self) -> impl Iterator<Item = &Self> {
        without_marks(&self.children)
    }

    /// What is inside any brackets that only enclose it.
    pub fn unbracketed(&self) -> &Self {
        match (&self.kind, &self.children[..]) {
            (Kind::Brackets { .. }, [only]) => only.unbracketed(),
            _ => self,
        }
    }

    /// Its value, if it is a number, perhaps with a sign or in brackets.
    pub fn constant(&self) -> Option<f64> {
        let node = self.unbracketed();
        match node.kind {
            Kind::Number(Some(value)) => Some(number::unpack(value)),
            Kind::Sign(b'-') => Some(-node.children[0].constant()?),
            _ => None,
        }
    }

    /// The bytes between the quotes of a string.
    pub fn inside_quotes(&self) -> Option<Range<usize>> {
        let is_string = self.kind == Kind::String { is_closed: true };
        is_string.then(|| self.span.start + 1..self.span.end - 1)
    }
}

fn without_marks(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    nodes.iter().filter(|node| !matches!(node.kind, Kind::Mark(_)))
}

pub fn descend(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    let mut waiting: Vec<_> = nodes.iter().rev().collect();
    std::iter::from_fn(move || {
        let node = waiting.pop()?;
        waiting.extend(node.children.iter().rev());
        Some(node)
    })
}

pub fn string_given_to_val(node: &Node) -> Option<Range<usize>> {
    let Kind::Function(VAL | VAL_STRING) = node.kind else { return None };
    node.children[0].unbracketed().inside_quotes()
}

/// The number in `VAL "100"`, and the bytes between its quotes.
pub fn number_given_to_val(node: &Node, line: &[u8]) -> Option<(f64, Range<usize>)> {
    let inside = string_given_to_val(node)?;
    let text = str::from_utf8(&line[inside.clone()]).ok()?.trim();
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    is_number.then_some((text.parse().ok()?, inside))
}

impl Node {
    /// As [`Self::constant`], but also of `VAL "100"` and of a sum, as addresses are often written.
    pub fn address(&self, line: &[u8]) -> Option<f64> {
        let node = self.unbracketed();
        if node.kind == Kind::Number(None) {
            return str::from_utf8(&line[node.span.clone()]).ok()?.parse().ok();
        } else if node.kind != Kind::Operation {
            return node.constant().or_else(|| Some(number_given_to_val(node, line)?.0));
        }
        let (first, rest) = node.children.split_first()?;
        rest.chunks(2).try_fold(first.address(line)?, |sum, pair| match pair {
            [Node { kind: Kind::Mark(b'+'), .. }, value] => Some(sum + value.address(line)?),
            [Node { kind: Kind::Mark(b'-'), .. }, value] => Some(sum - value.address(line)?),
            _ => None,
        })
    }
}
