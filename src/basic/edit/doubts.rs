//! Settling a `# doubt:` row, and keeping the others right while their line changes.

use std::ops::Range;

use crate::basic::{Doubt, Listing, Source};
use crate::diagnostic::Edit;
use crate::sorting::Sorting;

impl Listing {
    pub fn doubts(&self) -> Vec<Doubt> {
        Doubt::all_in(&self.source)
    }
}

impl Doubt {
    /// Removes its row, and leaves the line as it is. `source` is the text that it was found in.
    pub fn keep(&self, source: &Source) -> Edit {
        Edit::new(self.row.start..source.text.len().min(self.row.end + 1), "")
    }

    /// Removes its row, and gives the line the other reading. It is one edit, from the line's first
    /// doubt, so that an editor undoes it at once.
    pub fn take(&self, source: &Source) -> Option<Edit> {
        let [_, other] = self.readings.as_ref()?;
        let change = [Edit::new(self.span.clone(), other)];
        let others = Self::all_in(source)
            .into_iter()
            .filter(|it| it.line == self.line && it.row != self.row);
        let mut edits: Vec<_> = others.filter_map(|it| it.after(&change, source)).collect();
        edits.push(self.keep(source));
        edits.extend(change);
        edits.order_by_key(|it| it.span.start);
        let span = edits[0].span.start..self.span.end;
        let text = Edit::apply_all(&source.text[..span.end], &edits);
        Some(Edit::new(span.clone(), &text[span.start..]))
    }

    /// The change to its row, if these edits to its line call for one. They are in order.
    fn after(&self, edits: &[Edit], source: &Source) -> Option<Edit> {
        let about = self.about_column.as_ref()?;
        let Range { start, end } = self.span;
        // An edit that only adds text next to the doubted characters leaves them as they are.
        let before = edits.partition_point(|it| it.span.end <= start);
        let touching = edits[before..].iter().take_while(|it| it.span.start < end).count();
        let touching = &edits[before..][..touching];
        let before = &edits[..before];
        let from = touching.first().map_or(start, |it| it.span.start.min(start));
        let to = touching.last().map_or(end, |it| it.span.end.max(end));
        let edited = |span: Range<usize>, edits: &[Edit]| {
            let moved = edits.iter().map(|it| {
                Edit::new(it.span.start - span.start..it.span.end - span.start, &it.text)
            });
            Edit::apply_all(&source.text[span.clone()], &moved.collect::<Vec<_>>())
        };
        let mut column = 1 + edited(self.line.start..from, before).chars().count();
        let old = &source.text[from..to];
        let new = edited(from..to, touching);
        let about = match (same_place(old, &new, start - from..end - from), &self.readings) {
            (Some(place), readings) => {
                column += new[..place.start].chars().count();
                match readings {
                    Some([_, other]) => format!("{} may be {}", quoted(&new[place]), quoted(other)),
                    None => about.clone(),
                }
            }
            // The other reading would be wrong in the new text, but is still worth knowing.
            (None, readings) => {
                column += new.len() - new.trim_start_matches(' ').len();
                let was = quoted(old.trim());
                match readings {
                    Some([_, other]) => {
                        let whole =
                            [&source.text[from..start], other, &source.text[end..to]].concat();
                        format!("this was {was}, which may have been {}", quoted(whole.trim()))
                    }
                    None => about.clone(),
                }
            }
        };
        let comment = format!("column {column}: {about}");
        (comment != self.comment)
            .then(|| Edit::new(self.row.clone(), format!("# doubt: {comment}")))
    }
}

/// Where a span of `old` is in `new`, if the two differ only in spaces and capitals.
fn same_place(old: &str, new: &str, span: Range<usize>) -> Option<Range<usize>> {
    if old == new {
        return Some(span);
    }
    let marks = |text: &str| Vec::from_iter(text.char_indices().filter(|it| it.1 != ' '));
    let (old_marks, new_marks) = (marks(old), marks(new));
    let letters = |marks: &[(usize, char)]| {
        String::from_iter(marks.iter().map(|it| it.1.to_ascii_uppercase()))
    };
    if letters(&old_marks) != letters(&new_marks) {
        return None;
    }
    let [first, after] = [span.start, span.end].map(|at| old_marks.partition_point(|it| it.0 < at));
    let start = new_marks.get(first).map_or(new.len(), |it| it.0);
    Some(start..new_marks[first..after].last().map_or(start, |(at, last)| at + last.len_utf8()))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// The edits to a file's `# doubt:` rows that `edits` call for. Those are in order.
pub fn follow(file: &Source, edits: &[Edit]) -> Vec<Edit> {
    let changes = Doubt::all_in(file).into_iter().filter_map(|doubt| {
        let first = edits.partition_point(|it| it.span.start < doubt.line.start);
        let count = edits[first..].partition_point(|it| it.span.end <= doubt.line.end);
        if count > 0 { doubt.after(&edits[first..][..count], file) } else { None }
    });
    changes.collect()
}
