//! All that a front end shows: the picture, and what is around it and over it.

use std::rc::Rc;

use super::quick_saves::Slots;
use super::{Inspection, Rewinding};
use super::{JoystickKind, Notice, Offer, Panel, Playback, Player, Settings, Storage};
use crate::basic::{Button, Place};
use crate::debugger::Debugger;
use crate::driver::{TapeState, Target};
use crate::error::Error;
use crate::machine::{Exposure, Model, Picture};

#[derive(PartialEq)]
pub struct Scene {
    /// The open file's, or else the model's.
    pub name: String,
    pub model: Model,
    pub settings: Settings,
    pub joystick: JoystickKind,
    pub situation: Situation,
    pub debugging: Option<Debugging>,
    pub playback: Option<Playback>,
    pub rewinding: Option<Rewinding>,
    pub is_unattended: bool,
    pub inspection: Option<Rc<Inspection>>,
    pub tape: TapeState,
    /// None if there is no disk.
    pub disk: Option<DiskLight>,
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
    /// In percent.
    pub scan_progress: Option<u8>,
}

/// What the user most needs to be told about.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Situation {
    Paused,
    WantsTape,
    /// The tape in the deck has ended.
    WantsMoreTape,
    /// A recording is playing.
    Watching,
    /// BREAK has stopped the program.
    BrokenIn,
    /// The ROM's menu is up.
    Choosing,
    /// Keys are going to the ROM's editor.
    Editing,
    Playing,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum DiskLight {
    Idle,
    Busy,
}

/// What a debugger is doing with the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Debugging {
    Running,
    /// With the statement, if it is in a line of the program.
    Stopped(Option<Place>),
    GoingBack,
    Replaying,
}

impl Player {
    pub fn scene(&self) -> Scene {
        let driver = self.driver();
        let situation = match () {
            () if self.is_paused => Situation::Paused,
            () if self.playback().is_some() => Situation::Watching,
            () if self.wants_tape && driver.tape_state() == TapeState::NoTape => {
                Situation::WantsTape
            }
            () if self.wants_tape => Situation::WantsMoreTape,
            () if self.editor.has_broken_in => Situation::BrokenIn,
            () if !self.editor.is_editing(driver) => Situation::Playing,
            () if self.editor.shows_menu => Situation::Choosing,
            () => Situation::Editing,
        };
        let listing = driver.origin().listing.as_ref();
        Scene {
            name: self.target().map_or(driver.model().to_string(), Target::stem),
            model: driver.model(),
            settings: self.settings.clone(),
            joystick: self.joystick(),
            situation,
            debugging: self.engine.debugger().map(Debugging::of),
            playback: self.playback(),
            rewinding: self.rewinding(),
            is_unattended: self.is_unattended,
            inspection: self.inspection.clone(),
            tape: driver.tape_state(),
            disk: driver
                .disk()
                .map(|_| if driver.is_disk_busy() { DiskLight::Busy } else { DiskLight::Idle }),
            listing_hints: listing.map(|it| it.directives.hints.clone()).unwrap_or_default(),
            notices: self.notices.passing().cloned().collect(),
            offer: self.notices.offered().cloned(),
            error: self.notices.error.clone(),
            // Behind a title, the buttons are not yet drawn.
            button: if driver.is_in_long_pause() { None } else { self.pointed_button().cloned() },
            panel: self.panel.clone(),
            scan_progress: self.scan_progress,
            is_capturing: !self.captures.is_empty() || self.rzx_start.is_some(),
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
}

impl Debugging {
    fn of(debugger: &Debugger) -> Self {
        if debugger.is_stopped() {
            Self::Stopped(debugger.run().place().filter(|place| place.line.is_some()))
        } else if debugger.is_searching() {
            Self::GoingBack
        } else if debugger.is_in_past() {
            Self::Replaying
        } else {
            Self::Running
        }
    }
}
