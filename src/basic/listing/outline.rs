//! A listing's subroutines, labels and functions, and all the places that name them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Listing;
use super::index::Index;
use super::line::SourceLine;
use crate::basic::charset;
use crate::basic::keyword::{GO_SUB, IF, REM, RETURN};
use crate::basic::syntax::{Role, Symbol};
use crate::sorting::Sorting;

pub struct Section {
    pub kind: SectionKind,
    /// `@label`, a line's number, or `FN a`.
    pub name: String,
    /// The REM in its first line, or on a line of its own just before.
    pub remark: String,
    pub span: Range<usize>,
    /// Where its name is, within `span`.
    pub head: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SectionKind {
    Subroutine,
    /// One that no GO SUB leads to.
    Label,
    Function,
}

impl Listing {
    /// In the source's order.
    pub fn outline(&self, index: &Index) -> Vec<Section> {
        let index_of =
            |number: usize| self.lines.partition_point(|it| usize::from(it.number) < number);
        let mut called = BTreeSet::new();
        let mut labels = Vec::new();
        let mut sections = Vec::new();
        for (symbol, occurrences) in index.symbols() {
            let head = occurrences.iter().find(|it| it.role == Role::Definition).map(|it| &it.span);
            match (symbol, head) {
                (&Symbol::Line(to), _)
                    if occurrences.iter().any(|it| it.command == Some(GO_SUB)) =>
                {
                    called.insert(index_of(to.into()));
                }
                (Symbol::Label(name), Some(head)) => {
                    labels
                        .extend(self.label_lines.get(name).map(|&it| (index_of(it), head.clone())));
                }
                (Symbol::Function(name), Some(head)) => sections.push(Section {
                    kind: SectionKind::Function,
                    name: format!("FN {name}"),
                    remark: String::new(),
                    span: head.clone(),
                    head: head.clone(),
                }),
                _ => {}
            }
        }
        let labelled: BTreeMap<_, _> = labels.iter().cloned().collect();
        let bare = called.iter().filter(|it| !labelled.contains_key(it));
        let bare = bare.filter_map(|&it| Some((it, self.lines.get(it)?.number_span(&self.source))));
        sections.extend(bare.chain(labels).map(|(first, head)| self.section(first, head, &called)));
        sections.order_by_key(|section| section.head.start);
        sections
    }

    /// `first` and `called` are indices of lines.
    fn section(&self, first: usize, head: Range<usize>, called: &BTreeSet<usize>) -> Section {
        let line = self.lines.get(first);
        let kind =
            if called.contains(&first) { SectionKind::Subroutine } else { SectionKind::Label };
        let next = called.range(first + 1..).next().map_or(self.lines.len(), |&next| next);
        let lines = self.lines.get(first..next).unwrap_or_default();
        let last = match kind {
            SectionKind::Subroutine => lines.iter().find(|it| always_returns(it)).or(lines.last()),
            _ => line,
        };
        let above = first.checked_sub(1).map(|it| &self.lines[it]);
        let remarked = line.into_iter().chain(above.filter(|it| it.text.first() == Some(&REM)));
        Section {
            kind,
            name: match line {
                Some(line) if head.is_empty() => line.number.to_string(),
                _ => self.source.text[head.clone()].into(),
            },
            remark: remarked.filter_map(remark).next().unwrap_or_default(),
            span: head.start..last.map_or(0, |line| line.extent().end).max(head.end),
            head,
        }
    }
}

fn always_returns(line: &SourceLine) -> bool {
    line.commands().take_while(|&command| command != IF).any(|command| command == RETURN)
}

fn remark(line: &SourceLine) -> Option<String> {
    let last = line.statements.last().filter(|it| it.command == Some(REM))?;
    let text = charset::display(&line.text[last.span()?.start + 1..]);
    Some(text.trim_matches([' ', '*', '-', '=']).to_owned()).filter(|it| !it.is_empty())
}
