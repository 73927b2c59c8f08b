//! All that a front end shows: the picture, and what is around it and over it.

use std::rc::Rc;

use super::quick_saves::Slots;
use super::{JoystickKind, KeyboardMode, Notice, Offer, Panel, Player, Settings, Storage};
use crate::basic::Button;
use crate::debugger::Debugger;
use crate::driver::{TapeState, Target};
use crate::error::Error;
use crate::machine::{Exposure, Model, Picture};

#[derive(PartialEq)]
pub struct Scene {
    pub title: String,
    pub model: Model,
    pub settings: Settings,
    pub joystick: JoystickKind,
    pub situation: Situation,
    /// The lines below the picture, which say what the user can do now.
    pub hints: Vec<String>,
    /// The program is stopped until the user does as they say.
    pub is_held_up: bool,
    /// The listing's own lines of help.
    pub listing_hints: Vec<String>,
    /// What is to be shown for a few seconds, oldest first.
    pub notices: Vec<Notice>,
    pub offer: Option<Offer>,
    pub error: Option<Error>,
    /// The listing's button that the mouse points at.
    pub button: Option<Button>,
    pub panel: Option<Rc<Panel>>,
    pub is_capturing: bool,
}

/// What the user most needs to be told about.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Situation {
    Paused,
    WantsTape,
    /// The tape in the deck has ended.
    WantsMoreTape,
    /// BREAK has stopped the program.
    BrokenIn,
    /// Keys are going to the ROM's editor.
    Editing,
    Playing,
}

impl Player {
    pub fn scene(&self) -> Scene {
        let driver = self.driver();
        let situation = match () {
            () if self.is_paused => Situation::Paused,
            () if self.wants_tape && driver.tape_state() == TapeState::NoTape => {
                Situation::WantsTape
            }
            () if self.wants_tape => Situation::WantsMoreTape,
            () if self.editor.has_broken_in => Situation::BrokenIn,
            () if self.editor.is_editing(driver) => Situation::Editing,
            () => Situation::Playing,
        };
        let state = match driver.tape_state() {
            _ if self.engine.debugger().is_some() => "debugging".into(),
            _ if self.is_paused => "paused".into(),
            TapeState::Playing { block, blocks, percent } => {
                format!("tape block {block} of {blocks}, {percent}%")
            }
            _ => "F1 for help".into(),
        };
        let name = self.target().map_or(driver.model().to_string(), Target::stem);
        let listing = driver.origin().listing.as_ref();
        let listing_hints = listing.map(|it| it.directives.hints.clone()).unwrap_or_default();
        let debuggers_state = self.engine.debugger().and_then(debuggers_state);
        let is_held_up = debuggers_state.is_some()
            || !matches!(situation, Situation::Editing | Situation::Playing);
        let hints = match debuggers_state {
            Some(state) => vec![state],
            None if is_held_up || listing_hints.is_empty() => self.hints(situation).into(),
            None => listing_hints.clone(),
        };
        Scene {
            title: format!("typein - {name} - {state}"),
            model: driver.model(),
            settings: self.settings.clone(),
            joystick: self.joystick(),
            situation,
            hints,
            is_held_up,
            listing_hints,
            notices: self.notices.passing().cloned().collect(),
            offer: self.notices.offered().cloned(),
            error: self.notices.error.clone(),
            // Behind a title, the buttons are not yet drawn.
            button: if driver.is_in_long_pause() { None } else { self.pointed_button().cloned() },
            panel: self.panel.clone(),
            is_capturing: !self.captures.is_empty(),
        }
    }

    pub fn has_quick_save(&self, storage: &dyn Storage) -> bool {
        Slots { target: self.target(), storage }.is_used(1)
    }

    /// The picture, and whether it has changed since this was last called.
    pub fn picture(&mut self) -> (&Picture, bool) {
        let driver = self.engine.driver();
        let debugger = self.engine.debugger();
        let flash = driver.machine().flash_is_swapped();
        // A debugger may change the machine at any time.
        if !self.picture_is_stale && flash == self.flash_shown && debugger.is_none() {
            return (&self.picture, false);
        }
        // What a frame wrote behind the beam shows in the next.
        self.picture_is_stale = driver.screen_changed();
        self.flash_shown = flash;
        // In the middle of a frame, the beam has not yet come to what was printed last.
        let is_mid_frame = debugger.is_some_and(|it| it.is_stopped() || it.is_searching());
        let exposure = if is_mid_frame { Exposure::Settled } else { Exposure::Beam };
        let picture = Picture::of(driver.machine(), exposure);
        let has_changed = std::mem::replace(&mut self.picture, picture) != self.picture;
        (&self.picture, has_changed)
    }

    fn hints(&self, situation: Situation) -> [String; 2] {
        const BROKEN_IN: &str = "You have stopped the program, and are in BASIC.";
        let is_pc = self.settings.keyboard == KeyboardMode::Pc;
        let steering = format!("The arrows steer, and {} fires.", self.settings.fire_key.name);
        let [hurrying, help] = match self.engine.debugger() {
            Some(_) => ["Hold F8 to hurry.", "F1 shows the keys. F6 stops the program."],
            None => ["Hold F7 to rewind, or F8 to hurry.", "F1 shows the keys. F10 opens a file."],
        };
        let lines = match situation {
            Situation::Paused => ["Paused.", "F6 goes on."],
            Situation::WantsTape => {
                ["Waiting for a tape.", "F10 puts one in the deck, and Esc gives up."]
            }
            Situation::WantsMoreTape => [
                "Waiting for tape, but this one has ended.",
                "F10 puts another in the deck, Shift+F11 rewinds, and Esc gives up.",
            ],
            Situation::BrokenIn if is_pc => {
                [BROKEN_IN, "Type CONTINUE and press Enter to go on, or press F5 to start again."]
            }
            Situation::BrokenIn => {
                [BROKEN_IN, "Press C and then Enter to continue, or F5 to start again."]
            }
            Situation::Editing if self.editor.shows_menu => {
                ["Choose with the arrows, and press Enter.", help]
            }
            Situation::Editing if is_pc => ["Type as on a PC, and spell the keywords out.", help],
            Situation::Editing => ["Type as on a Spectrum: a keyword to a key.", help],
            Situation::Playing if self.joystick() == JoystickKind::None => [hurrying, help],
            Situation::Playing => [&steering, help],
        };
        lines.map(Into::into)
    }
}

/// None while the program is simply running.
fn debuggers_state(debugger: &Debugger) -> Option<String> {
    match debugger.run().place().filter(|place| place.line.is_some()) {
        Some(place) if debugger.is_stopped() => Some(format!("Stopped in line {place}.")),
        _ if debugger.is_stopped() => Some("Stopped.".into()),
        _ if debugger.is_searching() => Some("Going back.".into()),
        _ => debugger.is_in_past().then(|| "Replaying. Press a key to take over.".into()),
    }
}
