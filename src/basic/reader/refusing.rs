//! Texts that are refused as a whole, in place of an error for each of their lines.

use std::collections::BTreeSet;

use super::Reader;
use crate::basic::text::{directive, foreign_basic, is_assembly};
use crate::basic::{Diagnostic, Findings, Listing, Source};
use crate::diagnostic::Code;

/// A listing with no more faulty lines than this gets an error for each, whatever they look like.
const MOST_SLIPS: usize = 5;

impl Reader {
    pub fn refuse(&mut self, error: Diagnostic) {
        self.findings = Findings::default();
        self.findings.push(error);
        self.is_cut_short = true;
        self.listing.lines.clear();
        self.listing.notice = None;
    }

    /// If only a few lines are in another language, the first of them names it, and the other
    /// findings stay.
    pub fn name_other_language(&mut self) {
        let Listing { source, lines, .. } = &self.listing;
        if self.setup.is_forced() {
            return;
        } else if self.findings.has_errors() && is_assembly(&source.text) {
            let error =
                Diagnostic::error(Code::OtherBasic, "this is Z80 assembly source, not BASIC");
            let help = "assemble it, and give typein the tape or the bytes that it makes";
            return self.refuse(error.with_help(help));
        }
        let row_of = |error: &Diagnostic| Some(source.line_of(error.span.as_ref()?.start));
        // A line that another model would accept is no sign of another BASIC.
        let errors = self.findings.errors().filter(|it| it.remedy.is_none());
        let mut faulty: BTreeSet<_> = errors.filter_map(|it| row_of(it)).collect();
        if lines.is_empty() {
            faulty.extend(1..=source.lines().count());
        }
        let Some((name, row)) = foreign_basic(source, &faulty) else { return };
        let error = Diagnostic::error(Code::OtherBasic, format!("this looks like {name}"))
            .at(row)
            .with_help("typein runs the BASIC of the ZX Spectrum and the TS 2068");
        let faults = self.faulty.len();
        if lines.is_empty() || faults > MOST_SLIPS && 3 * faults >= lines.len() {
            return self.refuse(error);
        }
        let own = self.findings.errors().find(|it| row_of(it) == row_of(&error));
        let Some(own) = own else { return self.findings.push(error) };
        own.code = Code::OtherBasic;
        own.message = format!("{}; {}", own.message, error.message);
    }
}

/// Refuses a text with a line such as `# dialect: typein 2`, which must not be guessed at.
pub fn later_dialect(source: &Source) -> Option<Diagnostic> {
    let span = source.lines().find(|span| {
        matches!(directive(&source.text[span.clone()]), Some(("dialect", name)) if name.starts_with("typein") && name != "typein")
    })?;
    let error = Diagnostic::error(Code::Directive, "this listing was written by a later typein");
    Some(error.at(span).with_help("upgrade typein to read it"))
}
