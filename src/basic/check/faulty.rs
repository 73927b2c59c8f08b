//! What the faulty lines of a listing might define once they are mended.

use std::collections::HashSet;
use std::ops::Range;

use crate::basic::Source;
use crate::sorting::Sorting;

/// A name that has run into a misspelt keyword, as in `LETT score=`, is looked for up to this length.
const LONGEST_NAME: usize = 32;

/// Text that could not be read as BASIC.
pub struct FaultyText {
    pub span: Range<usize>,
    /// Whether it is known which line it is.
    pub has_number: bool,
}

#[derive(Default)]
pub struct Faulty {
    /// In the source's order.
    texts: Vec<FaultyText>,
    /// Where each faulty text that has no line number begins.
    unnumbered: Vec<usize>,
    /// Each word of them, and whatever stands before an equals sign, in lower case.
    words: HashSet<String>,
}

impl Faulty {
    pub fn of(mut texts: Vec<FaultyText>, source: &Source) -> Self {
        texts.order_by_key(|it| it.span.start);
        let is_part = |it: char| it.is_ascii_alphanumeric() || it == '$';
        let mut words = HashSet::new();
        for faulty in &texts {
            let text = source.text[faulty.span.clone()].to_ascii_lowercase();
            words.extend(text.split(|it| !is_part(it)).map(String::from));
            let squeezed = text.replace(char::is_whitespace, "");
            for before in squeezed.rsplit('=').skip(1) {
                let tail = before.chars().rev().take_while(|&it| is_part(it)).take(LONGEST_NAME);
                words.extend(
                    (1..=tail.count()).map(|length| before[before.len() - length..].into()),
                );
            }
        }
        let unnumbered = texts.iter().filter(|it| !it.has_number).map(|it| it.span.start);
        Self { unnumbered: unnumbered.collect(), texts, words }
    }

    /// Whether a place in the source is in a faulty line.
    pub fn contains(&self, offset: usize) -> bool {
        let after = self.texts.partition_point(|it| it.span.start <= offset);
        self.texts[..after].last().is_some_and(|it| offset <= it.span.end)
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    pub fn may_set(&self, variable: &str) -> bool {
        self.words.contains(variable.trim_end_matches('('))
    }

    /// Whether the missing line `number`, which belongs between two places, may be a faulty one.
    pub fn may_be_line(&self, number: u16, after: Option<usize>, before: Option<usize>) -> bool {
        let next = self.unnumbered.partition_point(|&start| Some(start) <= after);
        self.words.contains(&number.to_string())
            || self.unnumbered.get(next).is_some_and(|&start| before.is_none_or(|it| start < it))
    }
}
