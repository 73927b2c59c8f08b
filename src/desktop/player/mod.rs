//! A game in progress: time, input and sound, with no window in it.

mod commands;

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use super::audio::Audio;
use super::errands::Errands;
use super::input::{Action, Button, Event, Keyboard};
use super::messages::Messages;
use super::rewind::Rewind;
use super::shortcuts::Shortcut;
use super::view::Layout;
use super::{Host, Options};
use crate::diagnostic::{Diagnostic, Severity};
use crate::driver::{Driver, Stroke, Target, Wait};
use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::machine::{Exposure, Keys, Mouse, Picture};
use crate::testing::Recorder;

/// Outside these speeds, sound would be only a rumble or a squeak.
const AUDIBLE_SPEEDS: std::ops::RangeInclusive<f64> = 0.5..=3.0;
const LOUDEST: u8 = 10;
const PAUSED: &str = "Paused. F6 goes on";

pub struct Player<'a> {
    pub driver: Driver,
    pub keyboard: Keyboard,
    pub messages: Messages,
    pub hints: Vec<String>,
    pub shows_help: bool,
    pub picture: Picture,
    pub audio: Option<Audio>,
    host: &'a mut dyn Host,
    options: Options,
    /// The machine at frame 0, for running again.
    start: Driver,
    rewind: Rewind,
    errands: Errands,
    recorder: Option<Recorder>,
    is_paused: bool,
    is_muted: bool,
    volume: u8,
    /// The share of a frame that `--speed` has left over.
    frames_owed: f64,
    picture_is_stale: bool,
    flash_shown: bool,
    was_starved: bool,
    fault: Option<Error>,
}

impl<'a> Player<'a> {
    pub fn new(driver: Driver, options: Options, host: &'a mut dyn Host) -> Result<Self> {
        options.record.iter().try_for_each(|path| files::check_writable(path))?;
        let mut player = Self {
            start: driver.clone(),
            driver,
            keyboard: Keyboard::new(options.keyboard),
            messages: Messages::default(),
            hints: Vec::new(),
            shows_help: false,
            picture: Picture::blank(),
            audio: None,
            host,
            options,
            rewind: Rewind::default(),
            errands: Errands::new(),
            recorder: None,
            is_paused: false,
            is_muted: false,
            volume: 7,
            frames_owed: 0.0,
            picture_is_stale: true,
            flash_shown: false,
            was_starved: false,
            fault: None,
        };
        player.watch()?;
        player.run_from_start();
        player.start.typist.abandon();
        Ok(player)
    }

    fn watch(&mut self) -> Result<()> {
        match &self.options.target {
            Target::File(path) if self.options.watch => self.errands.watch(path),
            _ => Ok(()),
        }
    }

    fn run_from_start(&mut self) {
        self.driver = self.start.clone();
        self.driver.typist.is_attended = true;
        let mut setup = self.options.setup.clone();
        if self.options.reseeds {
            let seed = u32::from(RandomState::new().hash_one(0) as u16);
            self.driver.seed(seed);
            setup.seed = Some(seed);
        }
        self.recorder = self
            .options
            .record
            .as_ref()
            .map(|path| Recorder::new(path, &self.options.target, &setup));
        self.hints = self.driver.origin.directives().hints;
        self.is_paused = false;
    }

    /// On the screen and in the terminal.
    pub fn tell(&mut self, notice: &Diagnostic) {
        self.host.notice(notice);
        self.messages.report(notice);
    }

    pub fn has_ended(&mut self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.kind() == ErrorKind::Program)
            || self.host.has_ended(&self.driver)
    }

    pub fn finish(mut self) -> (Driver, Result<()>) {
        self.end_recording();
        (self.driver, self.fault.map_or(Ok(()), Err))
    }

    fn end_recording(&mut self) {
        self.options.record = None;
        match self.recorder.take().map(|recorder| recorder.finish(&self.driver)) {
            Some(Ok(notice)) => self.tell(&Diagnostic::note("recording", notice)),
            Some(Err(error)) => self.fail(error),
            None => {}
        }
    }

    /// The game goes on without a file that cannot be written; the run's status says so at the end.
    fn fail(&mut self, error: Error) {
        if self.fault.is_none() {
            self.messages.show(&error.to_string());
            self.fault = Some(error);
        }
    }

    pub fn title(&self) -> String {
        let deck = &self.driver.machine.devices.deck;
        let (block, blocks, percent) = deck.progress();
        let state = match (self.is_paused, deck.is_playing()) {
            (true, _) => "paused".into(),
            (_, true) => {
                format!("tape block {} of {blocks}, {percent}%", blocks.min(block as usize))
            }
            _ => "F1 for help".into(),
        };
        format!("typein - {} - {state}", self.options.target.stem())
    }

    pub fn handle(&mut self, events: &[Event], layout: &Layout) {
        self.keyboard.has_joystick = self.driver.machine.devices.joystick.is_some();
        for action in self.keyboard.translate(events) {
            let (is_editing, typist) =
                (self.driver.waiting().is_some_and(Wait::is_editor), &mut self.driver.typist);
            match action {
                Action::Shortcut(shortcut) => self.obey(shortcut),
                Action::Press(Stroke::Chord(Keys::BREAK))
                    if self.shows_help || self.messages.fault.is_some() =>
                {
                    (self.shows_help, self.messages.fault) = (false, None);
                }
                Action::Press(stroke) if !self.is_paused => typist.key_down(stroke),
                // The ROM repeats a key that is held, but a character handed to the editor is not one.
                Action::Repeat(stroke @ Stroke::Character(_)) if is_editing && typist.is_done() => {
                    typist.extend([stroke])
                }
                Action::Release(stroke) => typist.key_up(|held| held == stroke),
                Action::Press(_) | Action::Repeat(_) => {}
            }
        }
        self.driver.typist.hold_shifts(self.keyboard.shifts());
        self.driver.machine.devices.stick = self.keyboard.stick();
        if self.driver.machine.devices.mouse.is_some() && !self.is_paused {
            events.iter().for_each(|&event| self.handle_mouse(event, layout));
        }
        while let Some(arrival) = self.errands.next() {
            self.receive(arrival);
        }
    }

    fn handle_mouse(&mut self, event: Event, layout: &Layout) {
        let Driver { typist, machine, .. } = &mut self.driver;
        match event {
            Event::Pointer(x, y) => typist.move_pointer(machine, layout.on_paper(x, y)),
            Event::Press(button, x, y) => {
                let (x, y) = layout.on_paper(x, y);
                typist.key_down(Stroke::Click(Mouse {
                    x,
                    y,
                    left: button == Button::Left,
                    right: button == Button::Right,
                }));
            }
            Event::Release(_) | Event::FocusLost => {
                typist.key_up(|held| matches!(held, Stroke::Click(_)))
            }
            Event::Down(_) | Event::Up(_) | Event::Text(_) => {}
        }
    }

    /// One frame's worth of real time. At full speed it runs until `deadline`.
    pub fn tick(&mut self, deadline: Instant) {
        self.messages.grow_older();
        if self.keyboard.is_holding(Shortcut::Rewind) {
            let has_more = self.rewind.step_back(&mut self.driver);
            self.messages.confirm(if has_more {
                "Rewinding"
            } else {
                "That is as far back as it goes"
            });
            self.picture_is_stale = true;
        } else if self.is_paused {
            if self.messages.lines().is_empty() {
                self.messages.show(PAUSED);
            }
        } else if self.is_hurried() {
            while self.frame(false) && self.is_hurried() && Instant::now() < deadline {}
        } else {
            self.frames_owed += self.options.speed;
            let is_heard = AUDIBLE_SPEEDS.contains(&self.options.speed);
            while self.frames_owed >= 1.0 && self.frame(is_heard) {
                self.frames_owed = if Instant::now() < deadline || is_heard {
                    self.frames_owed - 1.0
                } else {
                    0.0
                };
            }
        }
    }

    fn is_hurried(&self) -> bool {
        let deck = &self.driver.machine.devices.deck;
        self.keyboard.is_holding(Shortcut::FullSpeed)
            || deck.fast_load && deck.is_loading(self.driver.machine.now())
    }

    /// Says whether the run goes on.
    fn frame(&mut self, is_heard: bool) -> bool {
        self.rewind.note(&self.driver);
        match self.host.frame(&mut self.driver) {
            Ok(notices) => notices.iter().for_each(|notice| self.tell(notice)),
            Err(error) => self.fail(error),
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.note(&self.driver);
        }
        if let Some(report) =
            self.driver.take_error().filter(|report| report.line().is_some() && !report.is_break())
        {
            self.host.notice(&self.driver.explain(&report));
        }
        let is_starved = self.driver.is_starved();
        if is_starved && !self.was_starved {
            self.tell(&Diagnostic { severity: Severity::Note, ..self.driver.origin.starvation() });
        }
        self.was_starved = is_starved || self.was_starved && self.driver.waiting().is_none();
        self.picture_is_stale |= self.driver.screen_changed();
        // Ears hear in ratios, so equal steps of volume are not equal steps of level.
        let level =
            if self.is_muted { 0.0 } else { (f32::from(self.volume) / f32::from(LOUDEST)).powi(2) };
        if let Some(audio) = self.audio.as_mut().filter(|_| is_heard)
            && let Err(why) = audio.play(&self.driver.machine, self.options.speed, level)
        {
            self.audio = None;
            self.tell(&Diagnostic::note("sound", format!("there is no more sound: {why}")));
        }
        !self.has_ended()
    }

    /// Draws the picture if it may have changed, and says whether it has.
    pub fn update_picture(&mut self) -> bool {
        let flash = self.driver.machine.flash_is_swapped();
        if !self.picture_is_stale && flash == self.flash_shown {
            return false;
        }
        // What a frame wrote behind the beam shows in the next.
        self.picture_is_stale = self.driver.screen_changed();
        self.flash_shown = flash;
        let drawn = Picture::of(&self.driver.machine, Exposure::Beam);
        std::mem::replace(&mut self.picture, drawn) != self.picture
    }
}
