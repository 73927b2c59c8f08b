//! Where each line, label, variable and function of a program is defined and used.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Listing;
use crate::basic::syntax::{Role, Symbol};
use crate::basic::text::label_at;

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
    pub fn of(Listing { source, lines, labels, .. }: &Listing) -> Self {
        let mut index = Self::default();
        for span in labels {
            index.add_label(&source.text, span.start, Role::Definition, None);
        }
        for line in lines {
            index.add(Symbol::Line(line.number), Role::Definition, line.number_span(source), None);
            for statement in line.statements.iter() {
                for (symbol, role, bytes) in statement.symbols() {
                    index.add(symbol, role, line.span(bytes, source), statement.command);
                }
                // A label has become digits, even in a string, and they all come from its `@`.
                let digits = statement.extent.clone().filter(|&at| line.text[at].is_ascii_digit());
                let mut origins: Vec<usize> = digits.map(|at| line.origins[at]).collect();
                origins.dedup();
                for at in origins {
                    index.add_label(&source.text, at, Role::Reference, statement.command);
                }
            }
        }
        index
    }

    fn add(&mut self, symbol: Symbol, role: Role, span: Range<usize>, command: Option<u8>) {
        self.0.entry(symbol).or_default().push(Occurrence { role, span, command });
    }

    /// If one begins at the offset `at`.
    fn add_label(&mut self, text: &str, at: usize, role: Role, command: Option<u8>) {
        if let Some(name) = label_at(&text[at..]) {
            self.add(Symbol::Label(name.into()), role, at..at + 1 + name.len(), command);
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

    pub fn variables(&self) -> impl Iterator<Item = (&String, &[Occurrence])> {
        self.symbols().filter_map(|(symbol, all)| Some((symbol.variable()?, all)))
    }
}

impl Listing {
    /// The index, with the names and lines in strings given to VAL, and the line to start at.
    pub fn full_index(&self) -> Index {
        let mut index = self.index.clone();
        for (line, statement) in self.each_statement() {
            for (symbol, bytes) in statement.symbols_in_strings(&line.text) {
                index.add(
                    symbol,
                    Role::Reference,
                    line.span(bytes, &self.source),
                    statement.command,
                );
            }
        }
        if let Some((_, row)) = &self.directives.autostart_label {
            let at = row.start + self.source.text[row.clone()].rfind('@').unwrap_or(0);
            index.add_label(&self.source.text, at, Role::Reference, None);
        }
        for (line, span) in &self.directives.autostarts {
            index.add(Symbol::Line(*line), Role::Reference, span.clone(), None);
        }
        index
    }
}
