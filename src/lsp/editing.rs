//! Requests that change the text: renaming, formatting, renumbering and numbering a new line.

use std::collections::HashMap;
use std::num::NonZero;
use std::path::Path;

use lsp_types::{
    DocumentOnTypeFormattingParams, Position, Range, RenameParams, TextDocumentPositionParams,
    TextEdit, Uri, WorkspaceEdit,
};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::messages::{Answer, Failure};
use super::text::{Text, units};
use super::workspace::View;
use crate::basic::{self, LAST_LINE, Numbering, ReadOptions, Rewrite, Symbol};

const USUAL_STEP: u16 = 10;

/// The edits that change something.
fn changes(view: &View, rewrite: &Rewrite) -> HashMap<Uri, Vec<TextEdit>> {
    let mut changes = HashMap::<_, Vec<_>>::new();
    for edit in rewrite.edits() {
        let (text, span) = view.in_file(edit.span.clone());
        if text.source.text[span.clone()] != edit.text {
            changes.entry(text.uri.clone()).or_default().push(text.edit(span, &edit.text));
        }
    }
    changes
}

fn workspace_edit(view: &View, rewrite: &Rewrite) -> WorkspaceEdit {
    WorkspaceEdit { changes: Some(changes(view, rewrite)), ..Default::default() }
}

pub fn prepare_rename(view: &View, params: TextDocumentPositionParams) -> Answer<Option<Range>> {
    Ok(view.symbol_at(params.position).and_then(|(symbol, occurrence)| match symbol {
        Symbol::Line(_) => None,
        Symbol::Label(_) => view.range(occurrence.span.start + 1..occurrence.span.end),
        _ => view.range(occurrence.span.clone()),
    }))
}

pub fn rename(view: &View, params: RenameParams) -> Answer<WorkspaceEdit> {
    let Some((symbol, _)) = view.symbol_at(params.text_document_position_params.position) else {
        return Err(Failure::refusal("there is no variable, FN or label here"));
    };
    let rewrite = basic::rename(view.listing(), symbol, &params.new_name, ReadOptions::default())?;
    Ok(workspace_edit(view, &rewrite))
}

/// A listing with errors is left alone, quietly, since this may be asked at every save.
pub fn format(view: &View, _: IgnoredAny) -> Answer<Vec<TextEdit>> {
    if view.analysis.diagnostics.iter().any(|(_, it)| it.is_error()) {
        return Ok(Vec::new());
    }
    let rewrite = basic::format(view.listing(), ReadOptions::default())?;
    Ok(changes(view, &rewrite).remove(&view.text.uri).unwrap_or_default())
}

#[derive(Default, Deserialize)]
pub struct Steps {
    start: Option<NonZero<u16>>,
    step: Option<NonZero<u16>>,
}

/// The edit, and a warning if some jumps could not be followed.
pub fn renumber(view: &View, steps: Steps) -> Answer<(WorkspaceEdit, Option<String>)> {
    let [start, step] =
        [steps.start, steps.step].map(|it| it.map_or(USUAL_STEP, |it| it.get().min(LAST_LINE + 1)));
    if view.main().uri != view.text.uri {
        let main = &view.main().source.name;
        let cause = format!("its lines keep their numbers, because {main} includes it");
        return Err(Failure::refusal(cause));
    }
    let numbering = Numbering { start, step, lines: 0..=u16::MAX };
    let rewrite = basic::renumber(view.listing(), &numbering, ReadOptions::default())?;
    let places = rewrite.warnings.iter().filter_map(|warning| {
        let name = Path::new(warning.file()?).file_name()?.display();
        Some(format!("{name}:{}", warning.position()?.start.0))
    });
    let places = places.collect::<Vec<_>>().join(", ");
    let warning = format!("Some line numbers could not be followed. Check those at {places}.");
    Ok((workspace_edit(view, &rewrite), (!places.is_empty()).then_some(warning)))
}

/// A row's number, and what follows it.
fn numbered(row: &str) -> Option<(u16, &str)> {
    let rest = row.trim_start().trim_start_matches(|it: char| it.is_ascii_digit());
    Some((row[..row.len() - rest.len()].trim().parse().ok()?, rest))
}

pub fn number_new_line(
    view: &View,
    params: DocumentOnTypeFormattingParams,
) -> Answer<Vec<TextEdit>> {
    let edit = (params.ch == "\n").then(|| after_enter(view, params.position.line));
    Ok(edit.flatten().into_iter().collect())
}

fn replace_line(text: &Text, line: u32, new_text: String) -> TextEdit {
    let (start, end) = (Position::new(line, 0), Position::new(line, units(text.line(line))));
    TextEdit { range: Range { start, end }, new_text }
}

/// After ENTER at the end of a numbered line. A second ENTER takes the unused number away.
fn after_enter(view: &View, line: u32) -> Option<TextEdit> {
    let text = &view.text;
    let above = line.checked_sub(1).filter(|_| text.line(line).trim().is_empty())?;
    let (last, rest) = numbered(text.line(above))?;
    if rest.trim().is_empty() {
        return Some(replace_line(text, above, String::new()));
    }
    // The gap follows the listing's habit, unless the last line was itself squeezed in.
    let numbers = || view.listing().lines.iter().map(|it| it.number);
    let gap = numbers().rfind(|&it| it < last).map(|before| last - before);
    let step = gap.filter(|&gap| gap < USUAL_STEP && last % gap == 0).unwrap_or(USUAL_STEP);
    let limit = numbers().find(|&it| it > last).unwrap_or(LAST_LINE + 1);
    let number = match limit.saturating_sub(last) {
        ..2 => return None,
        room if room > step => last + step,
        room => last + room / 2,
    };
    let is_aligned = text.line(above).starts_with(' ');
    let width = if is_aligned { text.line(above).len() - rest.len() } else { 0 };
    Some(replace_line(text, line, format!("{number:width$} ", width = width.min(8))))
}
