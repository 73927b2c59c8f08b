//! Interactive play: pacing, rewind, the host's keys, commands and notices. It has no window, clock,
//! thread or file of its own, and asks its [`Host`] for those.

mod commands;
mod events;
mod host;
mod keyboard;
mod notices;
mod pacing;
mod rewind;
mod shortcuts;
#[cfg(test)]
mod tests;

pub use events::{Button, Event, HostKey, PaperPoint, Side};
pub use host::{Host, Sound};
pub use keyboard::KeyboardMode;
pub use notices::Notice;
pub use shortcuts::{Command, SHORTCUTS};

use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, InputPolicy, Loaded, Probes, Setup, Stroke, TapeState, Target, Wait};
use crate::error::Error;
use crate::machine::{Exposure, Keys, Model, Mouse, Picture};
use keyboard::{Action, Keyboard};
use notices::Notices;
use rewind::Rewind;

const LOUDEST: u8 = 10;
const PAUSED: &str = "Paused. F6 goes on";

pub struct Options {
    pub target: Target,
    pub setup: Setup,
    /// As a multiple of a real Spectrum's.
    pub speed: f64,
    pub keyboard: KeyboardMode,
}

pub struct Player {
    driver: Driver,
    probes: Probes,
    options: Options,
    /// The machine at frame 0, for running again.
    start: Driver,
    keyboard: Keyboard,
    notices: Notices,
    rewind: Rewind,
    shows_help: bool,
    is_paused: bool,
    is_muted: bool,
    volume: u8,
    /// The share of a frame's real time that has passed, and the share of a frame that is due.
    periods_owed: f64,
    frames_owed: f64,
    picture: Picture,
    picture_is_stale: bool,
    flash_shown: bool,
    /// The program is waiting for a tape, and will get the next one that is opened.
    wants_tape: bool,
}

impl Player {
    /// The notices of `loaded` are shown, but not logged.
    pub fn new(loaded: Loaded, probes: Probes, options: Options, host: &mut dyn Host) -> Self {
        let mut player = Self {
            start: loaded.driver.clone(),
            driver: loaded.driver,
            probes,
            keyboard: Keyboard::new(options.keyboard),
            options,
            notices: Notices::default(),
            rewind: Rewind::default(),
            shows_help: false,
            is_paused: false,
            is_muted: false,
            volume: 7,
            periods_owed: 0.0,
            frames_owed: 0.0,
            picture: Picture::blank(),
            picture_is_stale: true,
            flash_shown: false,
            wants_tape: false,
        };
        loaded.notices.iter().for_each(|notice| player.notices.report(notice));
        player.run_from_start(host);
        // Keys that were queued beforehand are for the first run only.
        player.start.abandon_strokes();
        player
    }

    pub fn finish(self) -> (Driver, Probes) {
        (self.driver, self.probes)
    }

    fn run_from_start(&mut self, host: &mut dyn Host) {
        self.driver = self.start.clone();
        self.driver.set_input_policy(InputPolicy::Attended);
        let mut setup = self.options.setup.clone();
        if setup.seed.is_none() && !self.driver.origin().is_snapshot {
            self.driver.seed(*setup.seed.insert(host.random_seed().into()));
        }
        host.program_started(&self.options.target, &setup);
        self.is_paused = false;
    }

    /// Shows and logs them.
    pub fn tell(&mut self, notices: &[Diagnostic], host: &mut dyn Host) {
        for notice in notices {
            host.log(notice);
            self.notices.report(notice);
        }
    }

    pub fn handle(&mut self, events: &[Event], host: &mut dyn Host) {
        self.keyboard.has_joystick = self.driver.has_joystick();
        for action in self.keyboard.translate(events) {
            let is_editing = self.driver.waiting().is_some_and(Wait::is_editor);
            match action {
                Action::Command(command) => self.run_command(command, host),
                Action::Press(Stroke::Chord(Keys::BREAK))
                    if self.shows_help || self.notices.error.is_some() =>
                {
                    (self.shows_help, self.notices.error) = (false, None);
                }
                Action::Press(stroke) if !self.is_paused => self.driver.finger_down(stroke),
                // The ROM repeats a key that is held, but a character handed to the editor is not one.
                Action::Repeat(stroke @ Stroke::Character(_))
                    if is_editing && self.driver.has_finished_typing() =>
                {
                    self.driver.queue_strokes([stroke]);
                }
                Action::Release(stroke) => self.driver.finger_up(|held| held == stroke),
                Action::Press(_) | Action::Repeat(_) => {}
            }
        }
        self.driver.hold_shifts(self.keyboard.shifts());
        self.driver.set_stick(self.keyboard.stick());
        if self.driver.input().mouse.is_some() && !self.is_paused {
            events.iter().for_each(|&event| self.handle_mouse(event));
        }
    }

    fn handle_mouse(&mut self, event: Event) {
        match event {
            Event::Pointer(point) => self.driver.move_pointer(point),
            Event::Press(button, (x, y)) => {
                let (left, right) = (button == Button::Left, button == Button::Right);
                self.driver.finger_down(Stroke::Click(Mouse { x, y, left, right }));
            }
            Event::Release(_) | Event::FocusLost => {
                self.driver.finger_up(|held| matches!(held, Stroke::Click(_)));
            }
            Event::Down(_) | Event::Up(_) | Event::Text(_) => {}
        }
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

    pub fn target(&self) -> &Target {
        &self.options.target
    }

    /// The listing's own lines of help.
    pub fn hints(&self) -> &[String] {
        self.driver.origin().listing.as_ref().map_or(&[], |listing| &listing.directives.hints)
    }

    /// What is to be shown for a few seconds, oldest first.
    pub fn notices(&self) -> impl Iterator<Item = &Notice> {
        self.notices.passing()
    }

    /// What is to be shown until Esc is pressed.
    pub fn error(&self) -> Option<&Error> {
        self.notices.error.as_ref()
    }

    /// If the help is on show, the way of typing that it should describe.
    pub fn help(&self) -> Option<KeyboardMode> {
        self.shows_help.then_some(self.keyboard.mode)
    }

    pub fn title(&self) -> String {
        let state = match self.driver.tape_state() {
            _ if self.is_paused => "paused".into(),
            TapeState::Playing { block, blocks, percent } => {
                format!("tape block {block} of {blocks}, {percent}%")
            }
            _ => "F1 for help".into(),
        };
        format!("typein - {} - {state}", self.options.target.stem())
    }
}
