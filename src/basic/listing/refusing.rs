//! Texts that are refused as a whole, in place of an error for each of their lines.

use crate::basic::source_map::MappedProgram;
use crate::basic::text::{directive, foreign_basic, is_assembly};
use crate::basic::{Diagnostic, Source};
use crate::diagnostic::Code;

/// A listing with no more faulty lines than this gets an error for each, whatever they look like.
const MOST_SLIPS: usize = 5;

/// The one error for a text in another language. If only a few lines are like that, the first of
/// them names the language, and the other findings stay.
pub fn other_language(mapped: &mut MappedProgram, source: &Source) -> Option<Diagnostic> {
    if mapped.diagnostics.has_errors() && is_assembly(&source.text) {
        let error = Diagnostic::error(Code::OtherBasic, "this is Z80 assembly source, not BASIC");
        return Some(
            error.with_help("assemble it, and give typein the tape or the bytes that it makes"),
        );
    }
    // A line that another model would accept is no sign of another BASIC.
    let errors = mapped.diagnostics.errors().filter(|it| it.remedy.is_none());
    let mut faulty: Vec<_> =
        errors.filter_map(|it| Some(source.line_of(it.span.as_ref()?.start))).collect();
    if mapped.lines.is_empty() {
        faulty = (1..=source.lines().count()).collect();
    }
    faulty.sort_unstable();
    let (name, row) = foreign_basic(source, &faulty)?;
    let error = Diagnostic::error(Code::OtherBasic, format!("this looks like {name}"))
        .at(row.clone())
        .with_help("typein runs the BASIC of the ZX Spectrum and the TS 2068");
    let faults = mapped.faulty.len();
    if mapped.lines.is_empty() || faults > MOST_SLIPS && 3 * faults >= mapped.lines.len() {
        return Some(error);
    }
    let is_in_row = |at: usize| (row.start..=row.end).contains(&at);
    let own = mapped
        .diagnostics
        .errors()
        .find(|it| it.span.as_ref().is_some_and(|it| is_in_row(it.start)));
    match own {
        Some(own) => {
            own.code = Code::OtherBasic;
            own.message = format!("{}; {}", own.message, error.message);
        }
        None => mapped.diagnostics.push(error),
    }
    None
}

/// Refuses a text with a line such as `# dialect: typein 2`, which must not be guessed at.
pub fn later_dialect(source: &Source) -> Option<Diagnostic> {
    let span = source.lines().find(|span| {
        matches!(directive(&source.text[span.clone()]), Some(("dialect", name)) if name.starts_with("typein") && name != "typein")
    })?;
    let error = Diagnostic::error(Code::Directive, "this listing was written by a later typein");
    Some(error.at(span).with_help("upgrade typein to read it"))
}

/// A text that is refused as a whole, for one reason.
pub fn refused(error: Diagnostic) -> MappedProgram {
    let mut mapped = MappedProgram { is_cut_short: true, ..MappedProgram::default() };
    mapped.diagnostics.push(error);
    mapped
}
