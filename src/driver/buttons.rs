//! Clicks on the screen: on a listing's `# button:` cells, or with the mouse.

use super::{Driver, Stroke, keys_of};
use crate::basic::Button;
use crate::error::{Error, Result};
use crate::machine::Mouse;

impl Driver {
    /// A left click in the middle of a character cell: the keys of the listing's button there, or
    /// else the mouse's own click.
    pub fn click_at(&self, (row, column): (u8, u8)) -> Result<Vec<Stroke>> {
        if row > 23 || column > 31 {
            return Err(Error::input("rows go from 0 to 23, and columns from 0 to 31"));
        }
        let x = 8 * column + 4;
        let y = 191 - (8 * row + 4);
        if let Some(button) = self.button_at((x, y)) {
            return keys_of(button);
        }
        if self.machine.devices.add_ons.mouse.is_none() {
            return Err(Error::input(
                "there is no mouse to click, and no `# button:` on that cell; \
                a `# mouse: on` line in the listing attaches a mouse",
            ));
        }
        Ok(vec![Stroke::Click(Mouse { x, y, left: true, right: false })])
    }

    /// The listing's button at a place on the paper, with Y upward.
    pub fn button_at(&self, (x, y): (u8, u8)) -> Option<&Button> {
        Button::at(&self.origin.listing.as_ref()?.directives.buttons, x, 191_u8.checked_sub(y)?)
    }
}
