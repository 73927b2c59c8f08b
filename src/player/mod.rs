//! Interactive play: pacing, rewind, the host's keys, commands, menus and notices. It has no window,
//! clock, thread or file of its own, and asks its [`Host`] for those.

mod cheats;
mod commands;
mod controls;
mod events;
mod hints;
mod host;
mod input;
mod kept_programs;
mod keyboard;
mod notices;
mod pacing;
mod panels;
mod paste;
mod quick_saves;
mod rewind;
mod running;
mod saving;
mod scripting;
mod settings;
mod settings_json;
mod shortcuts;
#[cfg(test)]
mod tests;
mod watching;

use std::path::Path;
use std::rc::Rc;

pub use commands::{Command, Topic};
pub use controls::Controls;
pub use events::{Button, Event, HostKey, PaperPoint, Side, Spot};
pub use hints::{Hints, Situation};
pub use host::{Entry, Host, Medium, Sound, Storage};
pub use keyboard::KeyboardMode;
#[cfg(any(target_os = "macos", test))]
pub use keyboard::with_text;
pub use notices::{Notice, Offer, sentence};
pub use panels::{Dialog, Field, FileUse, List, MENU_TITLES, Panel, Row};
pub use settings::{FireKey, JoystickKind, LOUDEST, Settings};
pub use settings_json::StoredSettings;
pub use shortcuts::SHORTCUTS;

use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Loaded, Probes, TapeState, Target};
use crate::error::Error;
use crate::machine::{Exposure, Model, Picture};
use crate::setup::Setup;
use cheats::Cheat;
use kept_programs::Work;
use keyboard::Keyboard;
use notices::Notices;
use pacing::Pace;
use rewind::Rewind;
use running::Running;

/// What the user asked for at the start. Whatever is given here overrules the settings.
#[derive(Default)]
pub struct Options {
    /// None for a plain machine.
    pub target: Option<Target>,
    pub setup: Setup,
    pub speed: Option<f64>,
    pub keyboard: Option<KeyboardMode>,
    pub joystick: Option<JoystickKind>,
    pub is_full_screen: bool,
    pub settings: Settings,
}

pub struct Player {
    driver: Driver,
    probes: Probes,
    running: Rc<Running>,
    /// What the options ask of every file that is opened.
    setup: Setup,
    /// A joystick that the user has asked for in this run, which overrules a file's.
    asked_joystick: Option<JoystickKind>,
    /// Those in force, and those to be remembered.
    settings: Settings,
    remembered: Settings,

    keyboard: Keyboard,
    /// The place on the paper that the mouse points at.
    pointer: Option<PaperPoint>,
    panel: Option<Rc<Panel>>,
    notices: Notices,
    rewind: Rewind,
    work: Work,
    cheats: Vec<Cheat>,
    pace: Pace,
    is_paused: bool,
    has_quit: bool,

    picture: Picture,
    picture_is_stale: bool,
    flash_shown: bool,
    /// Frames since the ROM's editor last waited for a key.
    frames_since_editor: u32,
    /// The editor had a menu up at that time.
    is_in_roms_menu: bool,
    /// BREAK has stopped the program, and nothing has been run since.
    has_broken_in: bool,
    /// The program is waiting for a tape, and will get the next one that is opened.
    wants_tape: bool,
    /// SAVE has written a header, and not yet its data.
    is_mid_save: bool,
}

impl Player {
    /// `loaded` is the target, loaded as [`Settings::complete`] says. Its notices are shown, but
    /// not logged.
    pub fn new(loaded: Loaded, probes: Probes, options: Options, host: &mut dyn Host) -> Self {
        let Options { target, setup, speed, keyboard, joystick, settings, .. } = options;
        let Loaded { driver, notices } = loaded;
        let running = Running { target, setup: setup.clone(), start: driver.clone() };
        let mut player = Self {
            driver,
            probes,
            running: running.into(),
            setup: Setup { tape: None, pokes: Vec::new(), ..setup },
            asked_joystick: joystick,
            settings: Settings {
                speed: speed.unwrap_or(settings.speed),
                keyboard: keyboard.unwrap_or(settings.keyboard),
                is_full_screen: options.is_full_screen || settings.is_full_screen,
                ..settings.clone()
            },
            remembered: settings,
            keyboard: Keyboard::default(),
            pointer: None,
            panel: None,
            notices: Notices::default(),
            rewind: Rewind::default(),
            work: Work::default(),
            cheats: Vec::new(),
            pace: Pace::default(),
            is_paused: false,
            has_quit: false,
            picture: Picture::blank(),
            picture_is_stale: true,
            flash_shown: false,
            frames_since_editor: u32::MAX,
            is_in_roms_menu: false,
            has_broken_in: false,
            wants_tape: false,
            is_mid_save: false,
        };
        notices.iter().for_each(|notice| player.notices.report(notice));
        player.run_from_start(host);
        // Keys that were queued beforehand are for the first run only.
        Rc::make_mut(&mut player.running).start.abandon_strokes();
        player.note_recent_file(host);
        player.offer_kept_program(host);
        player.offer_newest_save();
        player
    }

    pub fn finish(mut self, host: &mut dyn Host) -> (Driver, Probes) {
        self.keep_work(host);
        self.end_recording(host);
        (self.driver, self.probes)
    }

    /// Shows and logs them.
    pub fn tell(&mut self, notices: &[Diagnostic], host: &mut dyn Host) {
        for notice in notices {
            host.log(notice);
            self.notices.report(notice);
        }
    }

    /// Shows and logs an error of the host's.
    pub fn fail(&mut self, error: Error, host: &mut dyn Host) {
        self.conclude(Err(error), host);
    }

    /// Shows a few words from the host.
    pub fn confirm(&mut self, text: &str) {
        self.notices.confirm(text);
    }

    fn end_recording(&mut self, host: &mut dyn Host) {
        let notices = host.end_recording(&self.driver);
        self.tell(&notices, host);
    }

    /// Draws the picture if it may have changed, and says whether it has.
    pub fn update_picture(&mut self) -> bool {
        let flash = self.driver.flash_is_swapped();
        if !self.picture_is_stale && flash == self.flash_shown {
            return false;
        }
        // What a frame wrote behind the beam shows in the next.
        self.picture_is_stale = self.driver.screen_changed();
        self.flash_shown = flash;
        std::mem::replace(&mut self.picture, self.driver.picture(Exposure::Beam)) != self.picture
    }

    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    pub fn driver(&self) -> &Driver {
        &self.driver
    }

    pub fn model(&self) -> Model {
        self.driver.model()
    }

    /// The open file. A plain machine and a pasted program have none.
    pub fn target(&self) -> Option<&Target> {
        self.running.target.as_ref()
    }

    /// What to call files that come of the running program.
    pub fn stem(&self) -> String {
        self.target().map_or("typein".into(), Target::stem)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// What is to be shown for a few seconds, oldest first.
    pub fn notices(&self) -> impl Iterator<Item = &Notice> {
        self.notices.passing()
    }

    pub fn offer(&self) -> Option<&Offer> {
        self.notices.offer()
    }

    pub fn error(&self) -> Option<&Error> {
        self.notices.error.as_ref()
    }

    pub fn title(&self) -> String {
        let state = match self.driver.tape_state() {
            _ if self.is_paused => "paused".into(),
            TapeState::Playing { block, blocks, percent } => {
                format!("tape block {block} of {blocks}, {percent}%")
            }
            _ => "F1 for help".into(),
        };
        let name = self.target().map_or(self.model().to_string(), Target::stem);
        format!("typein - {name} - {state}")
    }
}

/// The last part of a path.
pub fn file_name(path: &(impl AsRef<Path> + ?Sized)) -> String {
    let path = path.as_ref();
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}
