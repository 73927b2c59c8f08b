//! Where a running program came from.

use crate::basic::{self, Dialect, Directives, Listing, Value};
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::Attachment;
use crate::formats::symbols::Symbols;

#[derive(Default)]
pub struct Origin {
    pub name: String,
    /// It came out of an archive.
    pub is_packed: bool,
    pub is_snapshot: bool,
    /// It is on a disk, and has yet to be loaded.
    pub is_disk: bool,
    pub listing: Option<Listing>,
    /// What follows the listing on its tape.
    pub attachments: Vec<Attachment>,
    pub symbols: Symbols,
    /// Why its tape ends early.
    pub damage: Option<String>,
}

impl Origin {
    pub fn directives(&self) -> Directives {
        self.listing.as_ref().map(|listing| listing.directives.clone()).unwrap_or_default()
    }

    /// A script's text, with each escape as its character. They are zmakebas's, unless the listing has others.
    pub fn unescaped(&self, text: &str) -> String {
        basic::unescaped(text, self.listing.as_ref().map_or(Dialect::Zmakebas, |it| it.dialect))
    }

    /// A script's value. Its text has escapes only if the listing's has.
    pub fn as_in_listing(&self, value: &Value) -> Value {
        let has_escapes =
            |it: &Listing| it.dialect.has_backslash_escapes() || it.dialect == Dialect::Bas2tap;
        match value {
            Value::Text(text) if self.listing.as_ref().is_some_and(has_escapes) => {
                Value::Text(self.unescaped(text))
            }
            other => other.clone(),
        }
    }

    /// Why a loader found no more tape.
    pub fn out_of_tape(&self) -> Diagnostic {
        let cause = self.damage.as_ref().map_or("it has ended, or there is none", |damage| damage);
        Diagnostic::error(Code::Tape, format!("the program is waiting for more tape: {cause}"))
            .in_file(&self.name)
    }
}
