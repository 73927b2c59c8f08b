//! Changing a listing's text in place, so that its comments, labels, directives and dialect stay.
//! Each result is read back, and is given only if it is the program that it should be.

mod formatting;
mod renaming;
mod renumbering;

pub use formatting::format;
pub use renaming::rename;
pub use renumbering::{Numbering, renumber};

use std::cmp::Reverse;

use super::{Diagnostic, Listing, ReadOptions, Source};
use crate::diagnostic::{Code, Edit};
use crate::error::Result;

/// Edits to a listing's whole source, in order.
pub struct Rewrite {
    edits: Vec<Edit>,
    pub warnings: Vec<Diagnostic>,
}

impl Rewrite {
    /// Wrapped rows are joined, because rows whose widths have changed could not be read again.
    fn new(listing: &Listing, mut edits: Vec<Edit>) -> Self {
        edits.extend(listing.joins.iter().cloned());
        // An edit that takes in a join has done its work, so the longer of two is kept.
        edits.sort_by_key(|edit| (edit.span.start, !edit.span.is_empty(), Reverse(edit.span.end)));
        edits.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        Self { edits, warnings: Vec::new() }
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    fn read_back(&self, listing: &Listing, options: ReadOptions) -> Listing {
        let source = Source::new("", Edit::apply_all(&listing.source.text, &self.edits));
        // Flattened, the includes' own `# dialect:` lines would count.
        let dialect = options.dialect.or(listing.source.has_includes().then_some(listing.dialect));
        Listing::read(source, ReadOptions { dialect, ..options })
    }

    /// The name and new text of the main file, and then of each included file that changes.
    pub fn files(&self, listing: &Listing) -> Vec<(String, String)> {
        let mut files = vec![(listing.source.in_file(0..0).0, Vec::new())];
        for edit in &self.edits {
            let (file, span) = listing.source.in_file(edit.span.clone());
            let edit = Edit::new(span, &edit.text);
            match files.iter_mut().find(|(known, _)| known.name == file.name) {
                Some((_, edits)) => edits.push(edit),
                None => files.push((file, vec![edit])),
            }
        }
        let texts = files.iter().map(|(file, edits)| (file, Edit::apply_all(&file.text, edits)));
        let changed =
            texts.filter(|(file, text)| file.name == listing.source.name || *file.text != **text);
        changed.map(|(file, text)| (file.name.clone(), text)).collect()
    }
}

fn refusal<T>(listing: &Listing, message: &str, help: &str) -> Result<T> {
    Err(Diagnostic::error(Code::Rewrite, message).with_help(help).in_source(&listing.source).into())
}
