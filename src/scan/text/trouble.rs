//! The reasons to doubt a line.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// So many cells may be these codes instead.
    Other(usize, Vec<u8>),
    /// It is not much like any character.
    Unread,
    Inverse,
    /// By the ROM.
    Refused,
    OutOfOrder,
    /// A row was broken between words, so the page does not show how many spaces there were.
    Spaces,
    /// The next row is no line, and does not seem to be part of this one.
    StrayRow,
    CutShort,
    UndefinedUdg,
}
