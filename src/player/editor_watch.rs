//! Whether the user is dealing with the ROM's editor, which looks away between keys.

use crate::driver::{Driver, Wait};

/// The editor is away for up to this many frames while it deals with a key.
const EDITOR_AWAY: u64 = 15;
/// Taking a line and listing a long program can last this many seconds.
const LONGEST_LISTING: f64 = 5.0;

#[derive(Default)]
pub struct EditorWatch {
    /// Frames since the editor last waited for a key, if it has.
    frames_away: Option<u64>,
    /// It had a menu up at that time.
    pub shows_menu: bool,
    /// BREAK has stopped the program, and nothing has been run since.
    pub has_broken_in: bool,
}

impl EditorWatch {
    pub fn after_frame(&mut self, driver: &Driver) {
        if driver.waiting().is_some_and(Wait::is_editor) {
            self.frames_away = Some(0);
            self.shows_menu = driver.shows_menu();
        } else if let Some(frames) = &mut self.frames_away {
            *frames += 1;
        }
        self.has_broken_in = match driver.report() {
            // A command such as PRINT has been typed, and the program is still stopped.
            Some(report) if report.line().is_none() => self.has_broken_in,
            Some(report) => report.is_break(),
            None => {
                self.has_broken_in
                    && self.is_editing(driver)
                    && driver.waiting() != Some(Wait::Input)
            }
        };
    }

    /// Whether keys are going to the editor, at the prompt or in INPUT.
    pub fn is_editing(&self, driver: &Driver) -> bool {
        self.has_waited_within(EDITOR_AWAY)
            || self.has_waited_within(driver.frames_in(LONGEST_LISTING))
                && driver.is_taking_a_line()
    }

    pub fn has_waited_within(&self, frames: u64) -> bool {
        self.frames_away.is_some_and(|away| away <= frames)
    }
}
