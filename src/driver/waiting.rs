//! Running until something is so.

use super::{Driver, Probes, Stroke, Wait};
use crate::basic::{Report, sysvar};
use crate::machine::{Model, Mouse};

/// In emulated seconds.
pub const DEFAULT_TIMEOUT: f64 = 600.0;

/// What shows that it is no use waiting any longer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// The program waits, or polls and changes nothing.
    UntilIdle,
    /// It waits. One that polls may yet do something by itself.
    UntilWaiting,
    Endless,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Met,
    Error(Report),
    Idle,
    /// It wants more tape than there is.
    Starved,
    Timeout,
    /// A command could not be given, for this reason.
    Refused(&'static str),
}

/// Makes a test of the screen cheap, by repeating it only when the screen has changed.
pub fn when_screen_changes(
    mut holds: impl FnMut(&Driver) -> bool,
) -> impl FnMut(&Driver, &Probes) -> bool {
    let mut is_first = true;
    move |driver, _| (std::mem::take(&mut is_first) || driver.screen_changed()) && holds(driver)
}

impl Driver {
    /// Whether nothing more will happen without input.
    pub fn is_idle(&self, patience: Patience) -> bool {
        let is_at_rest = match patience {
            Patience::UntilIdle => self.waiting().is_some() || self.activity.has_polled_quietly(),
            Patience::UntilWaiting => self.waiting().is_some(),
            Patience::Endless => false,
        };
        is_at_rest && self.typist.is_done() && self.typist.delivered.is_none()
    }

    /// Whether the program would take a key now.
    pub fn is_listening(&self) -> bool {
        self.waiting().is_some() || self.activity.has_just_polled()
    }

    /// Why a run should stop after the frame just ended, if it should for any reason but its goal.
    pub fn obstacle(&mut self, patience: Patience) -> Option<Outcome> {
        if let Some(report) = self.take_error() {
            Some(Outcome::Error(report))
        } else if self.is_idle(patience) {
            Some(Outcome::Idle)
        } else {
            (patience != Patience::Endless && self.is_starved()).then_some(Outcome::Starved)
        }
    }

    /// Runs for at most `most_frames`, and not at all if `is_met` already.
    pub fn run_until(
        &mut self,
        most_frames: u64,
        patience: Patience,
        probes: &mut Probes,
        mut is_met: impl FnMut(&Self, &Probes) -> bool,
    ) -> Outcome {
        let last = self.frames.saturating_add(most_frames);
        loop {
            if is_met(self, probes) {
                return Outcome::Met;
            }
            if let Some(obstacle) = self.obstacle(patience) {
                return obstacle;
            }
            if self.frames >= last {
                return Outcome::Timeout;
            }
            self.frame(probes);
        }
    }

    pub fn run_frames(&mut self, frames: u64, probes: &mut Probes) -> Outcome {
        for _ in 0..frames {
            if let Some(report) = self.take_error() {
                return Outcome::Error(report);
            }
            self.frame(probes);
        }
        self.take_error().map_or(Outcome::Met, Outcome::Error)
    }

    /// Runs until the program is idle.
    pub fn settle(&mut self, most_frames: u64, probes: &mut Probes) -> Outcome {
        match self.run_until(most_frames, Patience::UntilIdle, probes, |_, _| false) {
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
        self.typist.extend(strokes);
        match self.run_until(most_frames, Patience::UntilWaiting, probes, |driver, _| {
            driver.typist.is_done()
        }) {
            Outcome::Met => self.take_error().map_or(Outcome::Met, Outcome::Error),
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
        match self.settle(most_frames, probes) {
            Outcome::Met if self.waiting().is_some_and(Wait::is_editor) => {}
            Outcome::Met => {
                return Outcome::Refused(
                    "the program wants a key, and is not at the prompt or an INPUT",
                );
            }
            other => return other,
        }
        self.line_was_refused = false;
        match self.press(strokes, most_frames, probes) {
            // The editor takes its time over ENTER, clicking and redrawing the line.
            Outcome::Met
                if self.model() == Model::Spectrum48
                    && self.machine.peek(sysvar::FLAGX) & sysvar::IN_INPUT == 0 =>
            {
                self.run_until(most_frames, Patience::UntilWaiting, probes, |driver, _| {
                    !driver.typist.has_spelt
                });
                if self.line_was_refused {
                    Outcome::Refused("the ROM refuses the line")
                } else {
                    Outcome::Met
                }
            }
            other => other,
        }
    }

    /// A left click in the middle of a character cell.
    pub fn click_at(&self, (row, column): (u8, u8)) -> Result<Stroke, String> {
        if self.machine.devices.mouse.is_none() {
            return Err(
                "there is no mouse to click; a `# mouse: on` line in the listing attaches one"
                    .into(),
            );
        }
        if row > 23 || column > 31 {
            return Err("rows go from 0 to 23, and columns from 0 to 31".into());
        }
        Ok(Stroke::Click(Mouse {
            x: 8 * column + 4,
            y: 191 - (8 * row + 4),
            left: true,
            right: false,
        }))
    }

    /// Why a wait ended, in words.
    pub fn describe(&self, outcome: &Outcome) -> String {
        match (outcome, self.report()) {
            (Outcome::Met, _) => "it came".into(),
            (Outcome::Error(report), _) | (Outcome::Idle, Some(report)) => {
                format!("the program stopped with {report}")
            }
            (Outcome::Idle, None) => "the program is idle".into(),
            (Outcome::Starved, _) => self.origin.starvation().summary(),
            (Outcome::Timeout, _) => "the timeout ran out".into(),
            (Outcome::Refused(reason), _) => (*reason).into(),
        }
    }

    /// Writes to memory, which may give an idle program something to do.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.machine.poke(address, value);
        self.stir();
    }

    /// Makes the program show afresh that it is idle.
    pub fn stir(&mut self) {
        self.activity.wait = None;
        self.activity.note_input_change();
    }
}
