//! How a listing was wrapped, worked out from all the places where its lines are broken.

use super::rows::is_blank;

pub const SCREEN_WIDTH: usize = 32;
const USUAL_WIDTHS: [usize; 4] = [SCREEN_WIDTH, 40, 64, 80];
/// So many rows do not end at the same column by chance.
const ENOUGH_BREAKS: usize = 4;

/// What a place in a line is part of. Spaces matter in all but code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Context {
    #[default]
    Code,
    String,
    Remark,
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
            match (self.context, character) {
                (Context::Code, '"' | '“' | '”') => self.context = Context::String,
                (Context::String, '"' | '“' | '”') => self.context = Context::Code,
                (Context::Code, ':') => self.letters.clear(),
                (Context::Code, letter) if letter.is_ascii_alphabetic() => {
                    self.letters.push(letter.to_ascii_uppercase());
                    if self.letters == "REM" || self.letters.ends_with("THENREM") {
                        self.context = Context::Remark;
                    }
                }
                _ => {}
            }
        }
    }
}

/// The place between two rows, taken as parts of one line.
#[derive(Clone, Copy)]
pub struct Break<'a> {
    pub above: &'a str,
    pub below: &'a str,
    pub context: Context,
}

impl Break<'_> {
    fn keeps_its_space(&self) -> bool {
        self.above.ends_with(is_blank)
    }

    fn is_beside_wide_character(&self) -> bool {
        !self.above.is_ascii() || self.is_before_wide_character()
    }

    fn is_before_wide_character(&self) -> bool {
        self.below.starts_with(|first: char| !first.is_ascii())
    }
}

/// What stood at a [`Break`] before the line was wrapped.
#[derive(Clone, Copy)]
pub enum Gap {
    /// So many spaces, and then the row below as it is.
    Exact(usize),
    /// The same, but the count is only the likeliest.
    Guessed(usize),
    /// One space or more. It is restored as one, in place of the indent of the row below.
    Space,
}

impl Gap {
    pub fn spaces(self) -> usize {
        match self {
            Self::Exact(spaces) | Self::Guessed(spaces) => spaces,
            Self::Space => 1,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// At the margin, whatever stood there, as the Spectrum's screen and `fold` do.
    AtColumn,
    /// At the last space that fits, as mail programs and `fold -s` do.
    BetweenWords,
}

#[derive(Clone, Copy)]
pub struct Wrap {
    width: usize,
    style: Style,
    /// No row ends with a space, so any that did have lost it.
    is_trimmed: bool,
    /// The width is in bytes of UTF-8, as `fold` counts it.
    counts_bytes: bool,
    /// Whether there are enough breaks to rule out the other style, and chance.
    pub is_certain: bool,
}

impl Wrap {
    /// None if no margin explains the `breaks`, as when an author has broken lines by hand.
    pub fn of(rows: &[&str], breaks: &[Break]) -> Option<Self> {
        let length = |row: &str| row.chars().count();
        let widest = rows.iter().map(|row| length(row)).max()?;
        let widest_broken = breaks.iter().map(|it| length(it.above)).max()?;
        let width = if widest == widest_broken + 1 { widest } else { widest_broken };
        let fits_in_bytes =
            |row: &&str| row.chars().skip(1).map(char::len_utf8).sum::<usize>() < widest;
        let counts_bytes = rows.iter().all(fits_in_bytes);
        let is_trimmed =
            !breaks.iter().any(|it| it.keeps_its_space() && !it.is_before_wide_character());
        let at_column =
            Self { width, style: Style::AtColumn, is_trimmed, counts_bytes, is_certain: false };
        let between_words = Self { width: widest, style: Style::BetweenWords, ..at_column };

        let count = |test: &dyn Fn(&Break) -> bool| breaks.iter().filter(|it| test(it)).count();
        let at_margin = count(&|it| at_column.room_left(it) == 0);
        // In a string or a remark, a short row may have lost many spaces. In code it has not.
        let in_code = count(&|it| it.context == Context::Code);
        let short = count(&|it| it.context == Context::Code && at_column.room_left(it) > 1);
        let is_screen = width == SCREEN_WIDTH && widest == width;
        let is_all_kept =
            !is_trimmed && at_margin + count(&|it| it.keeps_its_space()) >= breaks.len();
        let near_margin = count(&|it| at_column.room_left(it) <= 1);
        let is_clearly_column = 2 * near_margin >= breaks.len()
            && (at_margin >= ENOUGH_BREAKS && 8 * short <= in_code
                || near_margin >= 2 * ENOUGH_BREAKS && short == 0);
        let may_be_column =
            short == 0 && (USUAL_WIDTHS.contains(&width) || at_margin >= 2 && width == widest);
        let wrap = if is_clearly_column || may_be_column {
            Self { is_certain: is_clearly_column || is_screen || is_all_kept, ..at_column }
        } else if 2 * count(&|it| between_words.explains(it)) > breaks.len() {
            Self { is_certain: is_all_kept || short >= 2 && 3 * short >= in_code, ..between_words }
        } else {
            return None;
        };
        // Rows that end between words may all fall a little short of the margin.
        (wrap.width + 2 >= SCREEN_WIDTH).then_some(wrap)
    }

    pub fn certain_width(&self) -> Option<usize> {
        self.is_certain.then_some(self.width)
    }

    fn measure(&self, text: &str) -> usize {
        if self.counts_bytes { text.len() } else { text.chars().count() }
    }

    fn room_left(&self, at: &Break) -> usize {
        let room = self.width.saturating_sub(self.measure(at.above));
        // Decoding moves a character that was cut in two down to the next row.
        if self.counts_bytes && at.is_before_wide_character() && room <= 2 { 0 } else { room }
    }

    /// Whether the row above is full, so that the line would have been broken here.
    pub fn explains(&self, at: &Break) -> bool {
        let next_word = at.below.split(' ').next().unwrap_or_default();
        match self.style {
            _ if self.measure(at.above) > self.width + 2 => false,
            Style::AtColumn => self.room_left(at) <= 1,
            // The word needs room for a space on each side.
            Style::BetweenWords => self.room_left(at) < self.measure(next_word) + 2,
        }
    }

    /// Whether the row above is full, or may have been before a run of spaces was trimmed.
    pub fn may_explain(&self, at: &Break) -> bool {
        self.explains(at)
            || self.is_trimmed && (at.context != Context::Code || self.room_left(at) == 2)
    }

    pub fn gap(&self, at: &Break) -> Gap {
        let room = self.room_left(at);
        let is_one_word = !at.above.trim_start().contains(' ');
        let spaces = match self.style {
            _ if at.keeps_its_space() => return Gap::Exact(0),
            Style::AtColumn if self.may_explain(at) => room,
            // A word that is longer than a row is cut at the margin in either style.
            Style::BetweenWords if room == 0 && (is_one_word || !self.is_trimmed) => 0,
            Style::BetweenWords if !self.is_certain => {
                return if at.below.starts_with(' ') { Gap::Space } else { Gap::Guessed(1) };
            }
            _ => return Gap::Space,
        };
        let may_have_lost_more = self.is_trimmed
            && (self.style == Style::BetweenWords
                || self.counts_bytes
                    && at.is_beside_wide_character()
                    && at.above.len() != self.width);
        if self.is_certain && !may_have_lost_more {
            Gap::Exact(spaces)
        } else {
            Gap::Guessed(spaces)
        }
    }
}

/// Whether the row above is full. With no known wrap, only a row as wide as the screen is.
pub fn is_full(wrap: Option<Wrap>, at: &Break) -> bool {
    wrap.map_or_else(|| at.above.chars().count() == SCREEN_WIDTH, |wrap| wrap.explains(at))
}
