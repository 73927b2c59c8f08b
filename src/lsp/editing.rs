//! Requests that change the text: renaming, formatting, renumbering and numbering a new line.

use std::num::NonZero;

use lsp_types::{Position, Range, TextEdit, WorkspaceEdit};
use serde::Deserialize;

use super::messages::{Answer, Failure};
use super::text::{Text, units};
use super::workspace::{View, Workspace};
use crate::basic::{self, LAST_LINE, Numbering, Rewrite, Symbol};
use crate::files::Project;

const USUAL_STEP: u16 = 10;

fn workspace_edit(workspace: &Workspace, rewrite: &Rewrite) -> WorkspaceEdit {
    let changes = rewrite.files().map(|(file, edits)| {
        let text = workspace.text_of(file);
        (text.uri.clone(), edits.iter().map(|it| text.edit(it.span.clone(), &it.text)).collect())
    });
    WorkspaceEdit { changes: Some(changes.collect()), ..Default::default() }
}

pub fn prepare_rename(view: &View, position: Position) -> Option<Range> {
    match view.symbol_at(position)? {
        (Symbol::Line(_), _) => None,
        (Symbol::Label(_), it) => view.range(it.span.start + 1..it.span.end),
        (_, it) => view.range(it.span.clone()),
    }
}

pub fn rename(
    workspace: &mut Workspace,
    view: &View,
    position: Position,
    name: String,
) -> Answer<WorkspaceEdit> {
    let nothing = Failure::refusal("there is no variable, FN or label here");
    let (symbol, _) = view.symbol_at(position).ok_or(nothing)?;
    let others = workspace.projects_around(&view.text);
    let rewrite = basic::rename(view.listing(), &Project::listings(&others), symbol, &name)?;
    Ok(workspace_edit(workspace, &rewrite))
}

/// A listing with errors is left alone, quietly, since this may be asked at every save.
pub fn format(workspace: &mut Workspace, view: &View) -> Answer<Vec<TextEdit>> {
    if view.listing().has_errors() {
        return Ok(Vec::new());
    }
    let name = &view.text.source.name[..];
    let mut projects = workspace.projects_around(&view.text);
    projects.retain(|it| it.listing.source.has_file(name));
    let rewrite = basic::format(&Project::listings(&projects), &[name].into())?;
    let edits = rewrite.files().flat_map(|(_, edits)| edits);
    Ok(edits.map(|it| view.text.edit(it.span.clone(), &it.text)).collect())
}

#[derive(Default, Deserialize)]
pub struct Steps {
    start: Option<NonZero<u16>>,
    step: Option<NonZero<u16>>,
    /// A selection. Without one, all the file's lines are renumbered.
    range: Option<Range>,
}

/// The numbers that are written in a selection, or else in the whole of the text, in order.
pub fn numbers_in(view: &View, selection: Option<Range>) -> Vec<u16> {
    let listing = view.listing();
    let numbers = listing.lines.iter().filter_map(|line| {
        let number = Some(line.number_span(&listing.source)).filter(|it| !it.is_empty())?;
        let row = view.range(number)?.start.line;
        // A selection of whole rows ends at the start of the next one.
        let is_selected =
            selection.is_none_or(|it| it.start.line <= row && Position::new(row, 0) < it.end);
        (is_selected && line.number > 0).then_some(line.number)
    });
    numbers.collect()
}

/// A part of a program starts where it does now, and takes the widest usual step that it has room for.
pub fn renumber(workspace: &mut Workspace, view: &View, steps: Steps) -> Answer<WorkspaceEdit> {
    let numbers = numbers_in(view, steps.range);
    let Some((&first, &last)) = numbers.first().zip(numbers.last()) else {
        return Err(Failure::refusal("there is no numbered line to renumber"));
    };
    let is_part = steps.range.is_some() || view.main().uri != view.text.uri;
    let [start, step] =
        [steps.start, steps.step].map(|it| it.map(|it| it.get().min(LAST_LINE + 1)));
    let start = start.unwrap_or(if is_part { first } else { USUAL_STEP });
    let mut all = view.listing().lines.iter().map(|it| it.number);
    let next = all.find(|&it| it > last).unwrap_or(LAST_LINE + 1);
    let fits =
        |step: &u16| usize::from(start) + usize::from(*step) * (numbers.len() - 1) < next.into();
    let widest = [USUAL_STEP, 5, 2, 1].into_iter().find(|step| !is_part || fits(step));
    let lines = if steps.range.is_some() { first..=last } else { 0..=u16::MAX };
    let numbering = Numbering { start, step: step.or(widest).unwrap_or(1), lines };
    let projects = workspace.projects_around(&view.text);
    let rewrite =
        basic::renumber(&Project::listings(&projects), &view.text.source.name, &numbering)?;
    Ok(workspace_edit(workspace, &rewrite))
}

/// A row's number, and what follows it.
fn numbered(row: &str) -> Option<(u16, &str)> {
    let rest = row.trim_start().trim_start_matches(|it: char| it.is_ascii_digit());
    Some((row[..row.len() - rest.len()].trim().parse().ok()?, rest))
}

fn replace_line(text: &Text, line: u32, new_text: String) -> TextEdit {
    let end = Position::new(line, units(text.line(line)));
    TextEdit { range: Range { start: Position::new(line, 0), end }, new_text }
}

/// After ENTER at the end of a numbered line. A second ENTER takes the unused number away.
pub fn after_enter(view: &View, line: u32) -> Option<TextEdit> {
    let text = &view.text;
    if !text.line(line).trim().is_empty() {
        return None;
    }
    let above = line.checked_sub(1)?;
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
