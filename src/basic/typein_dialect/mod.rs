//! The `typein` dialect, which `convert` writes and which is read back with no guessing. It is a stored
//! format: `docs/listings.md` defines it, and whatever it has meant it must go on meaning.

mod reading;
mod writing;

pub use reading::read;
pub use writing::{list, write_listing, write_statement};

use super::keyword;
use crate::machine::Model;

/// A line that begins with this is stored as it stands, without asking the ROM.
const RAW: &str = "\\{raw}";

/// The keyword that `text` begins with, and its length. It must be in capitals, and a whole word.
fn keyword_at(text: &[u8], after_word: bool, model: Model) -> Option<(u8, usize)> {
    text.first().filter(|first| matches!(first, b'A'..=b'Z' | b'<' | b'>'))?;
    let is_spelt = |&(token, spelling): &(u8, &str)| {
        let runs_on = || {
            spelling.ends_with(char::is_alphabetic)
                && text.get(spelling.len()).is_some_and(u8::is_ascii_alphanumeric)
        };
        text.starts_with(spelling.as_bytes())
            && (keyword::is_comparison(token) || !after_word && !runs_on())
    };
    let found = keyword::all(model).filter(is_spelt).max_by_key(|(_, spelling)| spelling.len());
    found.map(|(token, spelling)| (token, spelling.len()))
}
