//! The places at which a text may have been laid out wrongly.

use super::context::{Context, ContextTracker};
use super::continuation::Continuation;
use super::draft::Grammar;
use super::escapes::backslash_escape;
use super::joining::JoinedLine;
use super::line_start::is_blank;
use super::page::{Page, RowKind, may_be_sentence, reads_like_code};
use super::wrap::{Gap, SCREEN_WIDTH, is_usual_width};

/// A reading of a row that may be wrong.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ambiguity {
    /// It is taken for a comment, and may be more of the line above.
    MayContinue,
    /// It is joined to the line above, and may be a comment or a part of one.
    MayBeComment,
    /// It is joined to the REM above, and may be a line of its own.
    MayBeLine,
    /// The backslash before it is taken to continue a line, and may be half of an escape.
    MayBeEscape,
    /// It is taken for a new line, and may be more of the one above.
    MayBeRest,
    /// It is joined in a string or a REM, where the number of spaces is not known.
    Spacing,
}

/// The ambiguities about the rows that were joined to a line, each with its line of the source.
pub fn about_joins(
    line: &JoinedLine,
    page: &Page,
    grammar: &mut impl Grammar,
) -> Vec<(Ambiguity, usize)> {
    let mut found = Vec::new();
    if !line.is_valid {
        return found;
    }
    for &next in &line.rest {
        let may_be_line = next.context == Context::Remark
            && page.is_clearly_line(next.row)
            && !may_be_sentence(page.text(next.row), grammar);
        let ambiguities = [
            (Ambiguity::MayBeLine, may_be_line),
            (Ambiguity::MayBeComment, may_be_comment(line, next, page, grammar)),
            (Ambiguity::Spacing, is_spacing_unknown(line, next, page)),
        ];
        let applying = ambiguities.into_iter().filter(|&(_, applies)| applies);
        found.extend(applying.map(|(ambiguity, _)| (ambiguity, page.source_line(next.row))));
    }
    found
}

fn may_be_comment(
    line: &JoinedLine,
    next: Continuation,
    page: &Page,
    grammar: &mut impl Grammar,
) -> bool {
    let is_wrap_certain = page.margin().is_some();
    match (page.kinds[next.row], next.context) {
        (RowKind::FalseComment, Context::Remark) => !is_wrap_certain || page.has_comments,
        (RowKind::FalseComment, Context::Code) => {
            !is_wrap_certain && grammar.is_valid(&page.entry(line.first).draft)
        }
        // Unless it is indented, a row under a comment may be the end of that comment.
        _ => {
            page.is_comment(next.row - 1)
                && page.text(next.row - 1).starts_with('#')
                && !page.text(next.row).starts_with(is_blank)
        }
    }
}

fn is_spacing_unknown(line: &JoinedLine, next: Continuation, page: &Page) -> bool {
    let is_at_padding = || page.wrap.is_some() && page.text(next.row).starts_with([' ', '"']);
    next.context != Context::Code
        && match page.gap_before(next) {
            Gap::Exact(spaces) => line.other_gap.is_some_and(|it| it.spaces() != spaces),
            Gap::Guessed(_) => true,
            // Any number of spaces may have been trimmed, which in a remark seldom matters.
            Gap::Space => next.context == Context::String || page.has_padding || is_at_padding(),
        }
}

/// The ambiguity that a line ends where it is taken to, with the next line of the source.
pub fn about_end(
    line: &JoinedLine,
    page: &Page,
    grammar: &mut impl Grammar,
) -> Option<(Ambiguity, usize)> {
    let row = line.last_row() + 1;
    page.rows.get(row).filter(|row| !row.starts_paragraph)?;
    let mut tracker = ContextTracker::default();
    tracker.read(page.text(line.first));
    line.rest.iter().for_each(|it| tracker.read(page.text(it.row)));
    let next = Continuation { row, context: tracker.context };

    let ends_at_margin = page.margin().is_some() && page.follows_full_row(next);
    let ambiguity = match (page.kinds[row], next.context) {
        (RowKind::FalseComment, _) => Some(Ambiguity::MayContinue),
        (RowKind::Comment, Context::Remark) => ends_at_margin.then_some(Ambiguity::MayContinue),
        (RowKind::Comment, _) if reads_like_code(page.text(row), grammar) => {
            let draft = page.joined(line.first, &[&line.rest[..], &[next]].concat(), None);
            grammar.is_valid(&draft).then_some(Ambiguity::MayContinue)
        }
        (RowKind::Line, _) if page.is_in_order(line.first, row) => None,
        (RowKind::Line | RowKind::Other, Context::Remark) => {
            ends_at_margin.then_some(Ambiguity::MayBeRest)
        }
        // `40: CLS`, out of order, may be the end of a number that was cut in two.
        (RowKind::Line, _) if !page.is_clearly_line(row) => {
            is_usual_width(page.break_before(row, next.context).above.chars().count())
                .then_some(Ambiguity::MayBeRest)
        }
        _ => None,
    };
    Some((ambiguity?, page.source_line(row)))
}

/// A backslash that ends the widest row, in a string, may be an escape that was cut in two.
pub fn about_backslashes(page: &Page) -> Vec<(Ambiguity, usize)> {
    let source = page.source;
    let text = &page.source.text;
    let width = |offset| text[source.line(source.line_of(offset))].chars().count();
    let rows = || page.rows.iter().filter(|row| !row.looks_like_comment);
    let widest = rows().flat_map(|row| &row.pieces).map(|piece| width(piece.start)).max();
    let cut = rows().flat_map(|row| row.pieces.windows(2)).filter(|pair| {
        let [above, below] = [0, 1].map(|it| &text[pair[it].clone()]);
        let escape: Vec<char> = ['\\'].into_iter().chain(below.chars()).collect();
        Some(width(pair[0].start)) == widest.max(Some(SCREEN_WIDTH))
            && Context::after(above) == Context::String
            && !below.starts_with("  ")
            && backslash_escape(&escape).is_some()
    });
    cut.map(|pair| (Ambiguity::MayBeEscape, source.line_of(pair[1].start))).collect()
}
