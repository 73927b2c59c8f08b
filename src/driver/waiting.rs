//! Running until something is so. Headless runs, scripts and the library all wait here.

use super::typist::Author;
use super::{Driver, Fault, Probes, Stopped, Stroke, Wait};
use crate::basic::{console, sysvar};

/// In emulated seconds.
pub const DEFAULT_TIMEOUT: f64 = 600.0;

/// What shows that it is no use waiting any longer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GiveUp {
    /// The program waits, or polls and changes nothing.
    WhenIdle,
    /// It waits. One that polls may yet do something by itself.
    WhenWaiting,
    Never,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Met,
    Breakpoint,
    Fault(Fault),
    Idle,
    OutOfTape,
    Timeout,
    /// A command could not be given, for this reason.
    Refused(&'static str),
}

/// Makes a test of the screen cheap, by repeating it only when the screen has changed.
pub fn when_screen_changes(
    mut holds: impl FnMut(&Driver) -> bool,
) -> impl FnMut(&Driver, &mut Probes) -> bool {
    let mut is_first = true;
    move |driver, _| (std::mem::take(&mut is_first) || driver.screen_changed()) && holds(driver)
}

impl Driver {
    /// In emulated seconds. A recording is always given the time to end.
    pub fn default_timeout(&self) -> f64 {
        let frames = self.playback_progress().map_or(0, |it| it.1);
        DEFAULT_TIMEOUT + (frames as f64 / self.model().frames_per_second()).ceil()
    }

    /// Whether nothing more will happen without input.
    pub fn is_idle(&self, give_up: GiveUp) -> bool {
        let is_at_rest = match give_up {
            GiveUp::Never => false,
            _ if self.playback.is_some() || self.has_played_recording => self.has_played_recording,
            _ if self.waiting().is_none() && self.is_disk_busy() => false,
            GiveUp::WhenIdle => self.waiting().is_some() || self.activity.has_polled_quietly(),
            GiveUp::WhenWaiting => self.waiting().is_some(),
        };
        is_at_rest && !self.is_mid_frame && self.typist.is_done() && self.typist.delivered.is_none()
    }

    /// Whether the program would take a key now.
    pub fn is_listening(&self) -> bool {
        self.waiting().is_some() || self.activity.has_just_polled()
    }

    /// Whether it wants a key, and the last frame showed and sounded nothing new.
    pub fn is_still(&self) -> bool {
        let Self { activity, machine, .. } = self;
        let is_polling = activity.polls.as_ref().is_some_and(|it| it.age < activity.second);
        (self.waiting().is_some() || is_polling)
            && !self.screen_changed()
            && machine.devices.log.sound.is_empty()
    }

    /// Whether it polled in the last frame, having changed something since it polled before.
    pub fn has_polled_after_change(&self) -> bool {
        self.activity.has_polled_after_change()
    }

    /// Runs for at most `most_frames`. It asks `is_met` before the first frame, and after each.
    pub fn run_until(
        &mut self,
        most_frames: u64,
        give_up: GiveUp,
        probes: &mut Probes,
        mut is_met: impl FnMut(&Self, &mut Probes) -> bool,
    ) -> Outcome {
        let last = self.frames.saturating_add(most_frames);
        loop {
            if is_met(self, probes) {
                return Outcome::Met;
            } else if let Some(fault) = self.take_fault() {
                return Outcome::Fault(fault);
            } else if self.is_idle(give_up) {
                return Outcome::Idle;
            } else if give_up != GiveUp::Never && self.is_out_of_tape() {
                return Outcome::OutOfTape;
            } else if self.frames >= last {
                return Outcome::Timeout;
            } else if self.run(probes) == Stopped::Breakpoint {
                return Outcome::Breakpoint;
            }
        }
    }

    pub fn run_frames(&mut self, frames: u64, probes: &mut Probes) -> Outcome {
        match self.run_until(frames, GiveUp::Never, probes, |_, _| false) {
            Outcome::Timeout => Outcome::Met,
            other => other,
        }
    }

    pub fn run_until_idle(&mut self, most_frames: u64, probes: &mut Probes) -> Outcome {
        match self.run_until(most_frames, GiveUp::WhenIdle, probes, |_, _| false) {
            Outcome::Idle => Outcome::Met,
            other => other,
        }
    }

    /// Runs until the last stroke has been seen and let go.
    pub fn press(
        &mut self,
        strokes: Vec<Stroke>,
        most_frames: u64,
        probes: &mut Probes,
    ) -> Outcome {
        self.typist.queue(Author::Script, strokes);
        let is_done = |driver: &Self, _: &mut Probes| driver.typist.is_done();
        match self.run_until(most_frames, GiveUp::WhenWaiting, probes, is_done) {
            Outcome::Met => self.take_fault().map_or(Outcome::Met, Outcome::Fault),
            other => {
                self.typist.abandon();
                other
            }
        }
    }

    /// Types a line once the editor wants one.
    pub fn command(
        &mut self,
        strokes: Vec<Stroke>,
        most_frames: u64,
        probes: &mut Probes,
    ) -> Outcome {
        match self.run_until_idle(most_frames, probes) {
            Outcome::Met if self.waiting().is_some_and(Wait::is_editor) => {}
            Outcome::Met => {
                let reason = "the program wants a key, and is not at the prompt or an INPUT";
                return Outcome::Refused(reason);
            }
            other => return other,
        }
        self.line_was_refused = false;
        let outcome = self.press(strokes, most_frames, probes);
        let is_at_line_editor = !console::is_in_128_basic(&self.machine)
            && self.machine.peek(sysvar::FLAGX) & sysvar::IN_INPUT == 0;
        if outcome != Outcome::Met || !is_at_line_editor {
            return outcome;
        }
        // The editor takes its time over ENTER, clicking and redrawing the line.
        let is_entered = |driver: &Self, _: &mut Probes| !driver.typist.has_spelt;
        match self.run_until(most_frames, GiveUp::WhenWaiting, probes, is_entered) {
            _ if self.line_was_refused => Outcome::Refused("the ROM refuses the line"),
            fault @ Outcome::Fault(_) => fault,
            _ => Outcome::Met,
        }
    }

    /// Why a wait ended, in words.
    pub fn describe(&self, outcome: &Outcome) -> String {
        match (outcome, self.report()) {
            (Outcome::Met | Outcome::Breakpoint, _) => self.whereabouts(),
            (Outcome::Fault(crash @ Fault::Crash(_)), _) => {
                [vec![crash.to_string()], self.last_routines()].concat().join("; ")
            }
            (Outcome::Fault(fault), _) => fault.to_string(),
            (Outcome::Idle, _) if self.has_played_recording => "the recording has ended".into(),
            (Outcome::Idle, Some(report)) => format!("the program stopped with {report}"),
            (Outcome::Idle, None) => "the program is idle".into(),
            (Outcome::OutOfTape, _) => self.origin.out_of_tape().summary(),
            (Outcome::Timeout, _) => format!("the timeout ran out; {}", self.whereabouts()),
            (Outcome::Refused(reason), _) => (*reason).into(),
        }
    }
}
