//! Changing a listing's text in place, so that its comments, labels, directives and dialect stay.
//! A file may be part of several programs. Each of them is read back, and a result is given only if
//! all are the programs that they should be.

mod doubts;
mod formatting;
mod renaming;
mod renumbering;

pub use formatting::format;
pub use renaming::rename;
pub use renumbering::{Numbering, renumber};

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Diagnostic, Listing, Severity, Source};
use crate::diagnostic::{Code, Edit};
use crate::error::{Error, Result};
use crate::sorting::Sorting;

/// The files that change, by name, each with its edits in order.
pub struct Rewrite(BTreeMap<String, (Source, Vec<Edit>)>);

impl Rewrite {
    /// Each edit is to the whole source of its program. The wrapped rows of an edited file are
    /// joined, because rows whose widths have changed could not be read again.
    fn new(edits: &[(&Listing, Vec<Edit>)]) -> Self {
        let mut files = BTreeMap::new();
        for (listing, edits) in edits {
            let in_file = |edit: &Edit| {
                let (file, span) = listing.source.in_file(edit.span.clone());
                (file, Edit::new(span, &edit.text))
            };
            for (file, edit) in edits.iter().map(in_file) {
                let (_, edits) =
                    files.entry(file.name.clone()).or_insert((file.clone(), Vec::new()));
                edits.push(edit);
            }
            for (file, join) in listing.joins.iter().map(in_file) {
                files.entry(file.name.clone()).and_modify(|(_, edits)| edits.push(join));
            }
        }
        files.retain(|_, (file, edits)| {
            // An edit that takes in a join has done its work, so the longer of two is kept.
            edits.order_by_key(|Edit { span, .. }| {
                (span.start, !span.is_empty(), Reverse(span.end))
            });
            edits.dedup_by(|next, last| next.span.start < last.span.end || next == last);
            edits.retain(|edit| file.text[edit.span.clone()] != edit.text);
            edits.extend(doubts::follow(file, edits));
            edits.order_by_key(|edit| edit.span.start);
            !edits.is_empty()
        });
        Self(files)
    }

    pub fn files(&self) -> impl Iterator<Item = (&Source, &[Edit])> {
        self.0.values().map(|(file, edits)| (file, &edits[..]))
    }

    pub fn new_text(&self, file: &Source) -> String {
        Edit::apply_all(&file.text, self.edits_of(file))
    }

    fn edits_of(&self, file: &Source) -> &[Edit] {
        self.0.get(&file.name).map_or(&[], |(_, edits)| edits)
    }

    fn changes(&self, listing: &Listing) -> bool {
        listing.source.files().any(|file| self.0.contains_key(&file.name))
    }

    fn read_back(&self, listing: &Listing) -> Listing {
        let source = listing.source.changed(|file, span| {
            let moved = self.edits_of(file).iter().filter_map(|edit| {
                let start = edit.span.start.checked_sub(span.start)?;
                (edit.span.end <= span.end)
                    .then(|| Edit::new(start..start + edit.span.len(), &edit.text))
            });
            Edit::apply_all(&file.text[span.clone()], &moved.collect::<Vec<_>>())
        });
        Listing::read(source, &listing.setup)
    }
}

/// A guess may be run, but only the user may put it in a file.
fn require_no_guesses(listing: &Listing) -> Result<()> {
    stop_for(listing.guesses.iter().cloned().map(|mut guess| {
        guess.notes.push("nothing is changed until this is settled".into());
        guess
    }))
}

/// Fails with these findings, as errors, if there are any.
fn stop_for(findings: impl IntoIterator<Item = Diagnostic>) -> Result<()> {
    let error = |it| Err(Diagnostic { severity: Severity::Error, ..it }.into());
    Error::gather(findings.into_iter().map(error))
}

fn require_settled(listing: &Listing) -> Result<()> {
    listing.require_no_errors().and_then(|()| require_no_guesses(listing))
}

fn refusal<T>(listing: &Listing, message: &str, help: &str) -> Result<T> {
    Err(Diagnostic::error(Code::Rewrite, message).with_help(help).in_source(&listing.source).into())
}
