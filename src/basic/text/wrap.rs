//! How a listing was wrapped, worked out from all the places where its lines are broken.

use super::context::Context;
use super::line_start::is_blank;
use crate::sorting::Sorting;

pub const SCREEN_WIDTH: usize = 32;
const USUAL_WIDTHS: [usize; 4] = [SCREEN_WIDTH, 40, 64, 80];
/// So many rows do not end at the same column by chance.
const ENOUGH_BREAKS: usize = 4;
/// As a power of two, the odds that settle which way a text was wrapped.
const DECISIVE_ODDS: i32 = 10;

/// Whether a row is as wide as a usual screen, or a trimmed space less.
pub fn is_usual_width(width: usize) -> bool {
    USUAL_WIDTHS.iter().any(|&usual| width == usual || width + 1 == usual)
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

    /// Whether it is in code, at a place where listings seldom have a space.
    fn is_in_unspaced_code(&self) -> bool {
        self.context == Context::Code
            && (self.above.ends_with('(') || self.below.starts_with([')', ',', ';', ':', '$']))
    }

    /// Whether it is in code, at a place where LIST puts a space.
    fn is_after_keyword_or_colon(&self) -> bool {
        let ends_word =
            self.above.ends_with(char::is_uppercase) && !self.below.starts_with(char::is_uppercase);
        self.context == Context::Code && (ends_word || self.above.ends_with(':'))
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
    is_certain: bool,
    /// It is taken to be cut at a column, but rows that end between words could look the same.
    may_be_between_words: bool,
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
        let at_column = Self {
            width,
            style: Style::AtColumn,
            is_trimmed,
            counts_bytes,
            is_certain: false,
            may_be_between_words: false,
        };
        let between_words = Self { width: widest, style: Style::BetweenWords, ..at_column };

        let tally = Tally::of(breaks, &at_column);
        // Many lines that are much alike break alike, by chance or not, so they count only once.
        let mut distinct = breaks.to_vec();
        distinct.order_by_key(|it| it.below.trim_start());
        distinct.dedup_by_key(|it| it.below.trim_start());
        let is_screen = width == SCREEN_WIDTH && widest == width;
        let is_all_kept = !is_trimmed
            && breaks.iter().all(|it| it.keeps_its_space() || at_column.room_left(it) == 0);

        let may_be_column = tally.short == 0
            && (USUAL_WIDTHS.contains(&width) || tally.at_margin >= 2 && width == widest);
        let odds = at_column.odds_against(&between_words, &distinct);
        let wrap = if (tally.shows_column() || may_be_column) && odds > -DECISIVE_ODDS {
            let is_proven = Tally::of(&distinct, &at_column).shows_column();
            let may_be_between_words = is_trimmed && odds < DECISIVE_ODDS;
            Self {
                is_certain: is_proven || is_screen || is_all_kept,
                may_be_between_words,
                ..at_column
            }
        } else if 2 * breaks.iter().filter(|it| between_words.explains(it)).count() > breaks.len() {
            Self { is_certain: tally.shows_words() || is_all_kept, ..between_words }
        } else {
            return None;
        };
        // Rows that end between words may all fall a little short of the margin.
        (wrap.width + 2 >= SCREEN_WIDTH).then_some(wrap)
    }

    /// How much likelier the breaks are with this wrap than with `between_words`, as a power of two.
    /// Five rows in six reach a margin that cuts anywhere, and one in four does if words stay whole.
    fn odds_against(&self, between_words: &Self, breaks: &[Break]) -> i32 {
        let odds = breaks.iter().map(|at| match self.room_left(at) {
            0 if at.is_in_unspaced_code() => 5,
            0 if at.is_after_keyword_or_colon() => 0,
            0 => 2,
            1 => -1,
            _ if between_words.explains(at) => -3,
            _ => 0,
        });
        odds.sum()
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
                || self.may_be_between_words
                || self.counts_bytes
                    && at.is_beside_wide_character()
                    && at.above.len() < self.width);
        if self.is_certain && !may_have_lost_more {
            Gap::Exact(spaces)
        } else {
            Gap::Guessed(spaces)
        }
    }
}

/// How near to a margin the rows above some breaks come.
struct Tally {
    all: usize,
    at_margin: usize,
    /// At the margin, or one trimmed space short of it.
    near_margin: usize,
    in_code: usize,
    /// In code and further from it. In a string or a remark, many spaces may have been trimmed.
    short: usize,
}

impl Tally {
    fn of(breaks: &[Break], wrap: &Wrap) -> Self {
        let count = |test: &dyn Fn(&Break) -> bool| breaks.iter().filter(|it| test(it)).count();
        Self {
            all: breaks.len(),
            at_margin: count(&|it| wrap.room_left(it) == 0),
            near_margin: count(&|it| wrap.room_left(it) <= 1),
            in_code: count(&|it| it.context == Context::Code),
            short: count(&|it| it.context == Context::Code && wrap.room_left(it) > 1),
        }
    }

    fn shows_column(&self) -> bool {
        2 * self.near_margin >= self.all
            && (self.at_margin >= ENOUGH_BREAKS && 8 * self.short <= self.in_code
                || self.near_margin >= 2 * ENOUGH_BREAKS && self.short == 0)
    }

    fn shows_words(&self) -> bool {
        self.short >= 2 && 3 * self.short >= self.in_code
    }
}

/// Whether the row above is full. With no known wrap, only a row as wide as the screen is.
pub fn is_full(wrap: Option<Wrap>, at: &Break) -> bool {
    wrap.map_or_else(|| at.above.chars().count() == SCREEN_WIDTH, |wrap| wrap.explains(at))
}
