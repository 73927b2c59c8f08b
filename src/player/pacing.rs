//! How many frames to run, and which of them are heard.

use super::commands::{Done, say};
use super::{Command, Host, Player, Sound};
use crate::formats::tape::Header;

/// Outside these speeds, sound would be only a rumble or a squeak.
const AUDIBLE_SPEEDS: std::ops::RangeInclusive<f64> = 0.5..=3.0;
/// From the start of a header to the start of its data, with room to spare.
const LONGEST_HEADER_SECONDS: f64 = 10.0;
const STEP_BACK_SECONDS: f64 = 5.0;

#[derive(Default)]
pub struct Pace {
    /// The share of a frame that is due.
    frames_owed: f64,
    /// Frames to run under the help, so that a key that was clicked there takes effect.
    pub frames_under_help: u32,
}

impl Player {
    /// Lets one frame's real time pass.
    pub fn advance(&mut self, host: &mut dyn Host) {
        self.notices.grow_older(1.0 / self.driver.model().frames_per_second());
        if self.panel.is_some() {
            if let Some(left) = self.pace.frames_under_help.checked_sub(1) {
                self.pace.frames_under_help = left;
                self.run_frame(true, host);
            }
            return;
        }
        self.pace.frames_under_help = 0;
        if self.notices.offer_has_lapsed() {
            // Unanswered, a kept program is offered again at the next start.
            self.notices.take_offer();
        }
        if self.keyboard.is_holding(&Command::Rewind) {
            let has_more = self.go_back(1, host);
            self.notices.confirm(if has_more {
                "Rewinding"
            } else {
                "That is as far back as it goes"
            });
            return;
        }
        if self.is_paused {
            return;
        }
        if self.is_hurried() {
            while self.run_frame(false, host) && self.is_hurried() && host.has_time() {}
        } else {
            self.pace.frames_owed += self.settings.speed;
            let is_heard = AUDIBLE_SPEEDS.contains(&self.settings.speed);
            while self.pace.frames_owed >= 1.0 && self.run_frame(is_heard, host) {
                // A host that cannot keep up with a silent speed does not fall ever further behind.
                self.pace.frames_owed =
                    if is_heard || host.has_time() { self.pace.frames_owed - 1.0 } else { 0.0 };
            }
        }
    }

    pub(super) fn step_back(&mut self, host: &mut dyn Host) -> Done {
        self.go_back(self.driver.frames_in(STEP_BACK_SECONDS) / super::rewind::SPEED as u64, host);
        say("Rewound. Holding F7 does the same")
    }

    /// As if the key were held for so many frames. Says whether there is more to go back to.
    fn go_back(&mut self, frames: u64, host: &mut dyn Host) -> bool {
        self.keep_work(host);
        self.offer_work_back();
        let has_more =
            (0..frames).all(|_| self.rewind.step_back(&mut self.driver, &mut self.running));
        self.forget_old_state();
        has_more
    }

    /// Lets an editor that is busy with a key finish with it.
    pub(super) fn wait_for_editor(&mut self, host: &mut dyn Host) {
        let is_starting = self.driver.frames() == 0 && self.target().is_none();
        if is_starting && !self.driver.is_at_prompt() {
            self.run_frame(false, host);
        }
        while self.is_editing() && self.driver.waiting().is_none() && self.run_frame(false, host) {}
    }

    /// The ROM waits between a header and its data, and a header by itself would spoil the tape.
    pub(super) fn finish_save(&mut self, host: &mut dyn Host) {
        let mut frames = 0..self.driver.frames_in(LONGEST_HEADER_SECONDS);
        while self.is_mid_save && frames.next().is_some() {
            self.run_frame(false, host);
        }
        self.is_mid_save = false;
    }

    fn is_hurried(&self) -> bool {
        self.keyboard.is_holding(&Command::FullSpeed) || self.driver.is_loading_slowly()
    }

    /// Says whether the run goes on.
    pub(super) fn run_frame(&mut self, is_heard: bool, host: &mut dyn Host) -> bool {
        self.rewind.before_frame(&self.driver, &self.running);
        let was_at_prompt = self.driver.is_at_prompt();
        self.driver.run(&mut self.probes);
        self.picture_is_stale |= self.driver.screen_changed();
        let saved = self.probes.saved.iter().flatten().last().map(|it| Header::of(it).is_some());
        self.is_mid_save = saved.unwrap_or(self.is_mid_save && self.driver.waiting().is_none());

        let level = self.settings.sound_level();
        let sound = is_heard.then_some(Sound { speed: self.settings.speed, level });
        let notices = host.after_frame(&self.driver, &mut self.probes, sound);
        self.tell(&notices, host);

        self.explain_fault(host);
        self.watch_editor();
        self.watch_tape(saved.is_some(), host);
        if self.driver.is_at_prompt() && (!was_at_prompt || self.driver.screen_changed()) {
            self.keep_changes(host);
        }
        !host.has_ended(&self.driver)
    }
}
