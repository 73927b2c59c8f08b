//! How many frames to run, and which of them are heard.

use super::{Command, Host, LOUDEST, PAUSED, Player, Sound};
use crate::diagnostic::{Diagnostic, Severity};
use crate::driver::Fault;

/// Outside these speeds, sound would be only a rumble or a squeak.
const AUDIBLE_SPEEDS: std::ops::RangeInclusive<f64> = 0.5..=3.0;

impl Player {
    /// Lets real time pass. It is counted in the machine's frames, and need not be a whole number.
    pub fn advance(&mut self, periods: f64, host: &mut dyn Host) {
        self.periods_owed += periods;
        while self.periods_owed >= 1.0 {
            self.periods_owed -= 1.0;
            self.pass_one_period(host);
        }
    }

    fn pass_one_period(&mut self, host: &mut dyn Host) {
        self.notices.grow_older(1.0 / self.driver.model().frames_per_second());
        if self.keyboard.is_holding(Command::Rewind) {
            let has_more = self.rewind.step_back(&mut self.driver);
            self.notices.confirm(if has_more {
                "Rewinding"
            } else {
                "That is as far back as it goes"
            });
            self.picture_is_stale = true;
        } else if self.is_paused {
            if self.notices.passing().next().is_none() {
                self.notices.confirm(PAUSED);
            }
        } else if self.is_hurried() {
            while self.run_frame(false, host) && self.is_hurried() && host.has_time() {}
        } else {
            self.frames_owed += self.options.speed;
            let is_heard = AUDIBLE_SPEEDS.contains(&self.options.speed);
            while self.frames_owed >= 1.0 && self.run_frame(is_heard, host) {
                // A host that cannot keep up with a silent speed does not fall ever further behind.
                self.frames_owed =
                    if is_heard || host.has_time() { self.frames_owed - 1.0 } else { 0.0 };
            }
        }
    }

    fn is_hurried(&self) -> bool {
        self.keyboard.is_holding(Command::FullSpeed) || self.driver.is_loading_slowly()
    }

    /// Says whether the run goes on.
    fn run_frame(&mut self, is_heard: bool, host: &mut dyn Host) -> bool {
        self.rewind.before_frame(&self.driver);
        self.driver.run(&mut self.probes);
        self.picture_is_stale |= self.driver.screen_changed();

        // Ears hear in ratios, so equal steps of volume are not equal steps of level.
        let volume = if self.is_muted { 0.0 } else { f32::from(self.volume) / f32::from(LOUDEST) };
        let sound = is_heard.then_some(Sound { speed: self.options.speed, level: volume.powi(2) });
        let notices = host.after_frame(&self.driver, &mut self.probes, sound);
        self.tell(&notices, host);
        self.explain_fault(host);

        let is_out_of_tape = self.driver.is_out_of_tape();
        if is_out_of_tape && !self.wants_tape {
            let notice =
                Diagnostic { severity: Severity::Note, ..self.driver.origin().out_of_tape() };
            self.tell(&[notice], host);
        }
        self.wants_tape = is_out_of_tape || self.wants_tape && self.driver.waiting().is_none();
        !host.has_ended(&self.driver)
    }

    /// A report is on the screen already, but a crash leaves no sign of itself there.
    fn explain_fault(&mut self, host: &mut dyn Host) {
        match self.driver.take_fault() {
            Some(Fault::Report(report)) if report.line().is_none() || report.is_break() => {}
            Some(report @ Fault::Report(_)) => host.log(&self.driver.explain(&report)),
            Some(crash) => self.tell(&[self.driver.explain(&crash)], host),
            None => {}
        }
    }
}
