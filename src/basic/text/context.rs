//! Telling code from strings and remarks in text that has not been tokenized. Such text may be any
//! part of a line, or not BASIC at all, so it has no syntax tree.

/// What a place in a line is part of. Spaces matter in all but code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Context {
    #[default]
    Code,
    String,
    Remark,
}

impl Context {
    /// At the end of a row that begins in code.
    pub fn after(row: &str) -> Self {
        let mut tracker = ContextTracker::default();
        tracker.read(row);
        tracker.context
    }

    /// The stretches of such a row. A string has its quotes.
    pub fn split(row: &str) -> Vec<(Self, &str)> {
        let mut tracker = ContextTracker::default();
        let mut stretches = Vec::new();
        let mut start = 0;
        for (at, character) in row.char_indices() {
            let before = tracker.context;
            tracker.take(character);
            if tracker.context != before {
                let end =
                    if tracker.context == Self::String { at } else { at + character.len_utf8() };
                stretches.push((before, &row[start..end]));
                start = end;
            }
        }
        stretches.push((tracker.context, &row[start..]));
        stretches
    }
}

/// Follows the [`Context`] through the rows of one line, which may be cut anywhere.
#[derive(Default)]
pub struct ContextTracker {
    pub context: Context,
    /// The letters since the statement began, in capitals.
    letters: String,
    /// A string or a remark has had two spaces together.
    pub saw_padding: bool,
}

impl ContextTracker {
    pub fn read(&mut self, row: &str) {
        let mut after_space = false;
        for character in row.trim_end().chars() {
            self.saw_padding |= self.context != Context::Code && after_space && character == ' ';
            after_space = character == ' ';
            self.take(character);
        }
    }

    fn take(&mut self, character: char) {
        match (self.context, character) {
            (Context::Code, '"' | '“' | '”') => self.context = Context::String,
            (Context::String, '"' | '“' | '”') => self.context = Context::Code,
            (Context::Code, ':') => self.letters.clear(),
            (Context::Code, letter) if letter.is_ascii_alphabetic() => {
                self.letters.push(letter.to_ascii_uppercase());
                if self.letters.ends_with('M')
                    && (self.letters == "REM" || self.letters.ends_with("THENREM"))
                {
                    self.context = Context::Remark;
                }
            }
            _ => {}
        }
    }
}
