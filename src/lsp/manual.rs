//! What each keyword and system variable is for.

use crate::basic::keyword;
use crate::driver::Legends;
use crate::formats::symbols::SystemVariable;

/// A row for each: its spelling, its syntax and its meaning.
const KEYWORDS: &str = include_str!("keywords.txt");

pub struct Keyword {
    pub token: u8,
    pub syntax: &'static str,
    pub meaning: &'static str,
}

impl Keyword {
    pub fn of(token: u8) -> Option<Self> {
        let spelling = keyword::spelling(token)?;
        let row =
            KEYWORDS.lines().find_map(|row| row.strip_prefix(spelling)?.strip_prefix(" | "))?;
        row.split_once(" | ").map(|(syntax, meaning)| Self { token, syntax, meaning })
    }

    /// How it is typed on the 48K's or the Timex's keyboard, from the ROM's tables.
    fn keys(&self) -> Option<String> {
        (b'0'..=b'z').find_map(|key| {
            let legends = Legends::of(key)?;
            let token = Some(self.token);
            let key = char::from(key.to_ascii_uppercase());
            [
                (legends.keyword, format!("{key}, at the start of a statement")),
                (Some(legends.symbol), format!("SYMBOL SHIFT + {key}")),
                (legends.extended, format!("both shifts, then {key}")),
                (Some(legends.extended_symbol), format!("both shifts, then SYMBOL SHIFT + {key}")),
            ]
            .into_iter()
            .find_map(|(legend, keys)| (legend == token).then_some(keys))
        })
    }

    pub fn markdown(&self) -> String {
        let keys = self.keys().unwrap_or_else(|| match self.token {
            keyword::DELETE => "CAPS SHIFT + 0, at the start of a statement".into(),
            _ => "spell it out".into(),
        });
        format!("```\n{}\n```\n{}\n\nKeys: {keys}", self.syntax, self.meaning)
    }
}

/// About the system variable that has a byte at `address`.
pub fn system_variable_markdown(address: u16) -> Option<String> {
    let found = SystemVariable::at(address)?;
    let part = match found.length {
        1 => String::new(),
        length => format!(", byte {} of {length}", 1 + address - found.address),
    };
    Some(format!("System variable `{}`{part}\n\n{}.", found.name, found.meaning))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basic::sysvar;
    use crate::machine::Model;

    #[test]
    fn every_keyword_has_an_entry_and_the_48ks_have_keys() {
        for (token, spelling) in Model::ALL.into_iter().flat_map(keyword::all) {
            let entry = Keyword::of(token).expect(spelling);
            assert!(entry.syntax.contains(spelling));
            assert!(entry.keys().is_some() || token < keyword::RND, "{spelling}");
        }
        let keys = |token| Keyword::of(token).unwrap().keys().unwrap();
        assert_eq!(keys(keyword::PRINT), "P, at the start of a statement");
        assert_eq!(keys(keyword::THEN), "SYMBOL SHIFT + G");
        assert_eq!(keys(keyword::RND), "both shifts, then T");
        assert_eq!(keys(keyword::INK), "both shifts, then SYMBOL SHIFT + X");
    }

    #[test]
    fn the_system_variables_fill_their_area() {
        let end = SystemVariable::all().fold(sysvar::KSTATE, |next, it| {
            assert_eq!(it.address, next, "{}", it.name);
            next + it.length
        });
        assert_eq!(end, 23734);
        assert!(system_variable_markdown(sysvar::FRAMES + 1).unwrap().contains("`FRAMES`, byte 2"));
    }
}
