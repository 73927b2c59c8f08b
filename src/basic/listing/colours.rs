//! What each stretch of a listing's text is, as the tokenizer has read it.

use std::ops::Range;

use super::Listing;
use crate::basic::keyword;
use crate::basic::scanner::{Item, items};
use crate::basic::text::is_directive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    LineNumber,
    Keyword,
    Number,
    String,
    Comment,
    Directive,
}

impl Listing {
    /// In the source's order, and not overlapping. Names and symbols have no colour.
    pub fn colours(&self) -> Vec<(Range<usize>, Colour)> {
        let (source, mut colours) = (&self.source, Vec::new());
        for line in &self.lines {
            colours.push((line.number_span(source), Colour::LineNumber));
            for (item, bytes) in items(&line.text) {
                let mut add = |bytes, colour| colours.push((line.span(bytes, source), colour));
                match item {
                    Item::Keyword(keyword::REM) => {
                        add(bytes.start..bytes.start + 1, Colour::Keyword);
                        add(bytes.start + 1..bytes.end, Colour::Comment);
                    }
                    Item::Keyword(_) => add(bytes, Colour::Keyword),
                    Item::Number(_) => add(bytes, Colour::Number),
                    Item::String => add(bytes, Colour::String),
                    Item::Name(_) | Item::Symbol(_) => {}
                }
            }
        }
        colours.extend(self.labels.iter().map(|label| (label.clone(), Colour::LineNumber)));
        colours.extend(source.lines().filter_map(|row| {
            let text = source.text[row.clone()].trim();
            let colour = if is_directive(text) { Colour::Directive } else { Colour::Comment };
            text.starts_with('#').then_some((row, colour))
        }));
        colours.sort_by_key(|(span, _)| span.start);
        let mut end = 0;
        colours.retain(|(span, _)| {
            let is_clear = !span.is_empty() && span.start >= end;
            end = if is_clear { span.end } else { end };
            is_clear
        });
        colours
    }
}
