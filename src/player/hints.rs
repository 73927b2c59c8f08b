//! The lines below the picture, which say what the user can do now.

use super::{JoystickKind, KeyboardMode, Player};
use crate::basic::Button;
use crate::driver::TapeState;

#[derive(Clone, Default, PartialEq)]
pub struct Hints {
    pub lines: Vec<String>,
    /// The program is stopped until the user does as they say.
    pub are_urgent: bool,
}

/// What the user most needs to be told about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Situation {
    Paused,
    WantsTape,
    /// BREAK has stopped the program.
    BrokenIn,
    /// Keys are going to the ROM's editor.
    Editing,
    Playing,
}

impl Player {
    pub fn situation(&self) -> Situation {
        match () {
            () if self.is_paused => Situation::Paused,
            () if self.wants_tape => Situation::WantsTape,
            () if self.has_broken_in => Situation::BrokenIn,
            () if self.is_editing() => Situation::Editing,
            () => Situation::Playing,
        }
    }

    /// The listing's own lines of help.
    pub fn listing_hints(&self) -> &[String] {
        self.driver.origin().listing.as_ref().map_or(&[], |listing| &listing.directives.hints)
    }

    pub fn hints(&self) -> Hints {
        let is_pc = self.settings.keyboard == KeyboardMode::Pc;
        let urgent =
            |lines: [&str; 2]| Hints { lines: lines.map(Into::into).into(), are_urgent: true };
        let lines = match self.situation() {
            Situation::Paused => return urgent(["Paused.", "F6 goes on."]),
            Situation::WantsTape if self.driver.tape_state() == TapeState::NoTape => {
                return urgent([
                    "Waiting for a tape.",
                    "F10 puts one in the deck, and Esc gives up.",
                ]);
            }
            Situation::WantsTape => {
                let advice = "F10 puts another in the deck, Shift+F11 rewinds, and Esc gives up.";
                return urgent(["Waiting for tape, but this one has ended.", advice]);
            }
            Situation::BrokenIn => {
                let advice = match is_pc {
                    true => "Type CONTINUE and press Enter to go on, or press F5 to start again.",
                    false => "Press C and then Enter to continue, or F5 to start again.",
                };
                return urgent(["You have stopped the program, and are in BASIC.", advice]);
            }
            _ if !self.listing_hints().is_empty() => self.listing_hints().into(),
            _ => vec![self.hint_for_any_program(), "F1 shows the keys. F10 opens a file.".into()],
        };
        Hints { lines, are_urgent: false }
    }

    fn hint_for_any_program(&self) -> String {
        match (self.is_editing(), self.settings.keyboard, self.joystick()) {
            (true, ..) if self.is_in_roms_menu => "Choose with the arrows, and press Enter.".into(),
            (true, KeyboardMode::Pc, _) => "Type as on a PC, and spell the keywords out.".into(),
            (true, KeyboardMode::Spectrum, _) => {
                "Type as on a Spectrum: a keyword to a key.".into()
            }
            (false, _, JoystickKind::None) => "Hold F7 to rewind, or F8 to hurry.".into(),
            (false, ..) => format!("The arrows steer, and {} fires.", self.settings.fire_key.name),
        }
    }

    /// The listing's button that the mouse points at. At the prompt, its keys would only be typed.
    pub fn pointed_button(&self) -> Option<&Button> {
        let is_live = self.panel.is_none() && !self.is_paused && !self.has_broken_in;
        self.driver.button_at(self.pointer.filter(|_| is_live && !self.driver.is_at_prompt())?)
    }
}
