//! The words, strings and numbers of one line of a script.

use std::ops::{Range, RangeInclusive};

use crate::diagnostic::{Code, Diagnostic};

pub type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone)]
pub struct Words<'a> {
    rest: &'a str,
    /// The offset of the line's end.
    end: usize,
    /// What was read last, for errors to point at.
    pub last: Range<usize>,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, span: Range<usize>) -> Self {
        Self { rest: &text[span.clone()], end: span.end, last: span.start..span.start }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Code::Script, message).at(self.last.clone())
    }

    /// Points a plain message at what was read last.
    pub fn checked<T>(&self, outcome: Result<T, impl ToString>) -> Parsed<T> {
        outcome.map_err(|message| self.error(message.to_string()))
    }

    /// Outside a string, `#` begins a comment.
    pub fn is_at_end(&self) -> bool {
        self.rest.trim_start().chars().next().is_none_or(|first| first == '#')
    }

    fn take(&mut self, length_of: impl Fn(&str) -> usize) -> &'a str {
        self.rest = self.rest.trim_start();
        let start = self.end - self.rest.len();
        let taken;
        (taken, self.rest) = self.rest.split_at(length_of(self.rest));
        self.last = start..start + taken.len();
        taken
    }

    /// Empty if there is none.
    pub fn word(&mut self) -> &'a str {
        self.take(|rest| {
            rest.find(|it: char| it.is_whitespace() || "\"“,=<>#".contains(it))
                .unwrap_or(rest.len())
        })
    }

    /// Takes a word or a symbol, if it is next.
    pub fn accept(&mut self, wanted: &str) -> bool {
        let before = self.clone();
        let is_symbol = !wanted.starts_with(char::is_alphabetic);
        let taken = if is_symbol {
            self.take(|rest| if rest.starts_with(wanted) { wanted.len() } else { 0 })
        } else {
            self.word()
        };
        if !taken.eq_ignore_ascii_case(wanted) {
            *self = before;
        }
        taken.eq_ignore_ascii_case(wanted)
    }

    pub fn require(&mut self, wanted: &str) -> Parsed<()> {
        if self.accept(wanted) {
            return Ok(());
        }
        self.word();
        Err(self.error(format!("expected `{wanted}` here")))
    }

    /// One of `choices`, in whatever case it is written.
    pub fn choice(&mut self, choices: &[&'static str]) -> Parsed<&'static str> {
        let word = self.word().to_ascii_lowercase();
        choices.iter().copied().find(|&choice| choice == word).ok_or_else(|| {
            let nearest = choices.iter().min_by_key(|choice| {
                strsim::damerau_levenshtein(choice, &word[..word.floor_char_boundary(20)])
            });
            let error = self.error(format!("expected one of: {}", choices.join(", ")));
            match nearest
                .filter(|it| word.len() < 20 && strsim::damerau_levenshtein(it, &word) <= 2)
            {
                Some(nearest) => error.with_help(format!("did you mean `{nearest}`?")),
                None => error,
            }
        })
    }

    pub fn until_relation(&mut self) -> &'a str {
        self.take(|rest| rest[..rest.find(['=', '<', '>']).unwrap_or(rest.len())].trim_end().len())
    }

    /// The length of the text before `ending`, if the line ends with those words.
    pub fn length_before(&self, ending: &str) -> Option<usize> {
        let line = self.rest.trim_start().split('#').next()?.to_ascii_lowercase();
        let before =
            ending.rsplit(' ').try_fold(&line[..], |rest, word| rest.trim_end().strip_suffix(word));
        before.map(str::len)
    }

    /// Takes the rest of the line, and gives what stands before `ending`.
    pub fn before(&mut self, ending: &str) -> &'a str {
        let length = self.length_before(ending).unwrap_or(0);
        let text = self.take(|_| length);
        self.rest = "";
        text
    }

    fn is_at_string(&self) -> bool {
        self.rest.trim_start().starts_with(['"', '“'])
    }

    /// `""` is a quote, as in BASIC. A word processor's quotes and spaces will do as well.
    pub fn string(&mut self) -> Parsed<String> {
        if !self.is_at_string() {
            self.word();
            return Err(self.error("expected a string in quotes here"));
        }
        let quoted = self.take(|rest| {
            let marks: &[char] = if rest.starts_with('"') { &['"'] } else { &['"', '“', '”'] };
            let closings =
                rest.match_indices(marks).skip(1).step_by(2).map(|(at, mark)| at + mark.len());
            closings.into_iter().find(|&end| !rest[end..].starts_with(marks)).unwrap_or(0)
        });
        if quoted.is_empty() {
            return Err(self.error("this string is not closed"));
        }
        let straight = if quoted.starts_with('"') {
            quoted.into()
        } else {
            quoted.replace(['“', '”'], "\"")
        };
        Ok(straight[1..straight.len() - 1]
            .replace("\"\"", "\"")
            .replace('\u{A0}', " ")
            .replace('’', "'"))
    }

    /// Decimal, or hexadecimal after `0x` or `$`.
    pub fn number<T: TryFrom<u64> + Into<u64> + Copy>(
        &mut self,
        range: RangeInclusive<T>,
    ) -> Parsed<T> {
        let word = self.word();
        let [least, most] = [*range.start(), *range.end()].map(Into::into);
        let hex = word.strip_prefix("0x").or(word.strip_prefix('$'));
        let value = hex.map_or(word.parse(), |hex| u64::from_str_radix(hex, 16));
        let value = value
            .ok()
            .filter(|value| (least..=most).contains(value))
            .and_then(|it| it.try_into().ok());
        value.ok_or_else(|| {
            self.error(format!("expected a whole number from {least} to {most} here"))
        })
    }

    /// A positive number with its unit, such as `30s` or `262 Hz`.
    pub fn quantity(&mut self, unit: &str) -> Parsed<f64> {
        let word = self.word().to_ascii_lowercase();
        let value = word
            .strip_suffix(unit)
            .unwrap_or(&word)
            .parse::<f64>()
            .ok()
            .filter(|it| it.is_finite() && *it > 0.0);
        let value = value.ok_or_else(|| {
            self.error(format!("expected a number above 0 here, such as 30{unit}"))
        })?;
        self.accept(unit);
        Ok(value)
    }

    pub fn frames(&mut self) -> Parsed<u64> {
        let count = self.number(0..=u32::MAX)?;
        self.choice(&["frames", "frame"])?;
        Ok(count.into())
    }

    pub fn pair(&mut self, most: (u8, u8)) -> Parsed<(u8, u8)> {
        let first = self.number(0..=most.0)?;
        self.require(",")?;
        Ok((first, self.number(0..=most.1)?))
    }

    pub fn finish(&mut self) -> Parsed<()> {
        if self.is_at_end() {
            return Ok(());
        }
        self.take(|rest| rest.trim_end().len());
        Err(self.error("the line should have ended before this"))
    }
}

/// As [`Words::string`] reads it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
