//! Where a running program came from.

use crate::basic::{Directives, Listing};
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::Attachment;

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
    /// Why its tape ends early.
    pub damage: Option<String>,
}

impl Origin {
    pub fn directives(&self) -> Directives {
        self.listing.as_ref().map(|listing| listing.directives.clone()).unwrap_or_default()
    }

    /// Why a loader found no more tape.
    pub fn out_of_tape(&self) -> Diagnostic {
        let cause = self.damage.as_ref().map_or("it has ended, or there is none", |damage| damage);
        Diagnostic::error(Code::Tape, format!("the program is waiting for more tape: {cause}"))
            .in_file(&self.name)
    }
}
