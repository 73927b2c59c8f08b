//! What the editor shows of a listing: its colours, its errors and warnings, and where a run failed.
//! Places are counted in UTF-16 units, as JavaScript counts them.

use std::ops::Range;

use serde::Serialize;

use super::{listings, wording};
use crate::basic::{self, Doubt, Listing, Piece, PieceKind};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Driver, Fault};
use crate::player::{Reading, quoted, readings, sentence};
use crate::web::PageProject;

/// More would only slow the page down.
const MOST_FINDINGS: usize = 100;

#[derive(Default, Serialize)]
pub struct Examination {
    /// The start, end and kind of each coloured stretch, in order.
    colours: Vec<(usize, usize, &'static str)>,
    /// In any of the project's files.
    findings: Vec<Finding>,
    /// In the file on show.
    doubts: Vec<ShownDoubt>,
}

#[derive(Serialize)]
struct ShownDoubt {
    comment: String,
    /// The text of its line.
    line: String,
    span: Range<usize>,
    /// Each one's excerpt, what it replaces, and with what.
    readings: Vec<([String; 3], Range<usize>, String)>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Finding {
    severity: String,
    message: String,
    help: Vec<String>,
    file: Option<String>,
    /// None when it is about the whole file.
    span: Option<Range<usize>>,
    /// What to replace, and with what.
    repair: Option<(Range<usize>, String)>,
}

pub fn examine(project: &PageProject, file: &str) -> Examination {
    let mut doubts = Vec::new();
    let (colours, mut diagnostics) = match listings::read(project) {
        Ok((listing, opened)) => {
            let own = listing.diagnostics.iter().cloned().chain(listing.layout_note());
            let own = own.filter(|it| it.code != Code::Doubt || it.file() != Some(file));
            doubts.extend(
                listing.doubts().iter().filter_map(|it| ShownDoubt::of(it, &listing, file)),
            );
            (colours(&listing, file), opened.notices.into_iter().chain(own).collect())
        }
        Err(error) => (Vec::new(), error.diagnostics().to_vec()),
    };
    diagnostics.sort_by_key(|it| !it.is_error());
    Examination {
        colours,
        doubts,
        findings: diagnostics.iter().take(MOST_FINDINGS).map(Finding::of).collect(),
    }
}

impl ShownDoubt {
    /// None if it is in another file.
    fn of(doubt: &Doubt, listing: &Listing, file: &str) -> Option<Self> {
        let in_units = |span: &Range<usize>| {
            let (source, span) = listing.source.in_file(span.clone());
            let units = |end| length(&source.text, 0..end);
            (source.name == file).then(|| units(span.start)..units(span.end))
        };
        let reading = |it: Reading| Some((it.excerpt, in_units(&it.edit.span)?, it.edit.text));
        Some(Self {
            comment: doubt.comment.clone(),
            line: listing.source.text[doubt.line.clone()].into(),
            span: in_units(&doubt.span)?,
            readings: readings(listing, doubt).into_iter().map(reading).collect::<Option<_>>()?,
        })
    }
}

fn colours(listing: &Listing, file: &str) -> Vec<(usize, usize, &'static str)> {
    let mut colours = Vec::new();
    // Where the last colour ended.
    let mut bytes = 0;
    let mut units = 0;
    for Piece { kind, span } in listing.pieces() {
        let (source, span) = listing.source.in_file(span);
        if let Some(colour) = colour_of(kind)
            && source.name == file
            && span.start >= bytes
        {
            let start = units + length(&source.text, bytes..span.start);
            bytes = span.end;
            units = start + length(&source.text, span);
            colours.push((start, units, colour));
        }
    }
    colours
}

/// The report on the screen, if it is an error in the program, or else the crash.
pub fn fault_of(driver: &Driver, project: &PageProject) -> Option<Finding> {
    let fault = driver.fault()?;
    let Fault::Report(report) = &fault else { return Some(Finding::of(&driver.explain(&fault))) };
    if report.line().is_none() || report.is_break() {
        return None;
    }
    // A tape or a snapshot has no listing but the one that the editor shows.
    let in_editor = || {
        let (listing, _) = listings::read(&listings::editable(project).ok()?).ok()?;
        listing.still_has(&driver.program()?, report.place).then_some(())?;
        basic::explain_report(&listing, report, &driver.variables())
    };
    let found = driver.origin().listing.is_none().then(in_editor).flatten();
    Some(Finding::of(&found.unwrap_or_else(|| driver.explain(&fault))))
}

impl Finding {
    fn of(diagnostic: &Diagnostic) -> Self {
        let diagnostic = &wording::for_page(diagnostic);
        let text = diagnostic.source.as_ref().map_or("", |source| &source.text);
        let in_units = |span: &Range<usize>| length(text, 0..span.start)..length(text, 0..span.end);
        let mut help = Vec::from_iter(diagnostic.help.clone());
        if let Some(remedy) = diagnostic.remedy
            && let Some(directive) = remedy.directive()
            && !help.iter().any(|it| it.contains(&directive))
        {
            help.splice(..0, remedy.directive_help());
        }
        let notes = diagnostic.notes.iter().map(|note| quoted(note));
        Self {
            severity: diagnostic.severity.to_string(),
            message: sentence(&diagnostic.message),
            help: help.iter().map(|it| sentence(it)).chain(notes).collect(),
            file: diagnostic.file().map(Into::into),
            span: diagnostic.span.as_ref().map(in_units),
            repair: diagnostic.edit.as_ref().map(|edit| (in_units(&edit.span), edit.text.clone())),
        }
    }
}

fn length(text: &str, bytes: Range<usize>) -> usize {
    let [start, end] = [bytes.start, bytes.end].map(|at| text.floor_char_boundary(at));
    text[start..end.max(start)].encode_utf16().count()
}

fn colour_of(kind: PieceKind) -> Option<&'static str> {
    Some(match kind {
        PieceKind::Line => "line",
        PieceKind::Keyword(_) => "keyword",
        PieceKind::Number | PieceKind::Address(_) => "number",
        PieceKind::String => "string",
        PieceKind::Comment => "comment",
        PieceKind::Directive => "directive",
        PieceKind::Symbol(_) | PieceKind::Variable | PieceKind::Function | PieceKind::Parameter => {
            return None;
        }
    })
}
