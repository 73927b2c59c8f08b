//! Where each line, label, variable and function of a program is defined and used.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Source;
use super::source_map::SourceLine;
use super::syntax::{Role, Symbol};
use super::text::label_at;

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

        for statement in &line.statements {
            for (symbol, role, bytes) in statement.symbols() {
                self.add(symbol, role, line.span(bytes, source), statement.command);
            }
            // A label has become digits, even in a string, and they all come from its `@`.
            let digits = statement.extent.clone().filter(|&at| line.text[at].is_ascii_digit());
            let mut origins: Vec<usize> = digits.map(|at| line.origins[at]).collect();
            origins.dedup();
            for at in origins {
                if let Some(name) = label_at(&source.text[at..]) {
                    let span = at..at + 1 + name.len();
                    self.add(Symbol::Label(name.into()), Role::Reference, span, statement.command);
                }
            }
        }
    }

    /// Adds what is named in the strings that a line gives straight to VAL.
    pub(super) fn add_val_strings(&mut self, line: &SourceLine, source: &Source) {
        for statement in &line.statements {
            for (symbol, bytes) in statement.symbols_in_strings(&line.text) {
                self.add(symbol, Role::Reference, line.span(bytes, source), statement.command);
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
