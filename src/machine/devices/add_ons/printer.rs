//! A printer on the +2A's and +3's parallel port. Its text is taken from the ROM, at a hook.

use super::{AddOn, AddOnRecord, PLAIN};
use crate::machine::model::PORT_0FFD;

#[derive(Clone, PartialEq)]
pub struct Printer;

const BUSY: u8 = 1;
const PRINTING_ROM: usize = 1;

const RECORD: AddOnRecord = AddOnRecord {
    name: "a printer",
    // LPRINT would wait for ever if it found no printer, and games expect to find none.
    reads: &[(PORT_0FFD, |_, access| (access.latches.rom_page() == PRINTING_ROM).then_some(!BUSY))],
    ..PLAIN
};

impl AddOn for Printer {
    fn record(&self) -> &'static AddOnRecord {
        &RECORD
    }
}
