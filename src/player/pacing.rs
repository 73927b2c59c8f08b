//! How many frames to run, which of them are heard, and what the player notices after each.

use std::time::Duration;

use super::engine::Engine;
use super::host::{AfterFrame, Host, Sound};
use super::running::newest_save_offer;
use super::{Command, Inspection, Offer, Player, Settings, sentence};
use crate::debugger::{Debugger, Progress};
use crate::diagnostic::{Diagnostic, Setting, Severity};
use crate::driver::Fault;
use crate::error::Result;
use crate::formats::tape::Header;
use crate::timeline::Pacer;

/// Outside these speeds, sound would be only a rumble or a squeak.
const AUDIBLE_SPEEDS: std::ops::RangeInclusive<f64> = 0.5..=3.0;
/// From the start of a header to the start of its data, with room to spare.
const LONGEST_HEADER_SECONDS: f64 = 10.0;
/// Time runs backward this many times as fast as it ran forward.
const REWIND_SPEED: u64 = 2;
/// Any time in which nothing changed is rewound as at most so many frames. With none, there would be
/// no letting go between two moves.
const STILL_TIME_COST: u64 = 30;

/// The panel of the listing is brought up to date once in so many frames' time.
const INSPECTION_INTERVAL: u64 = 10;

/// How far the run has been taken back, while the key is held.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rewinding {
    pub seconds: u64,
    pub is_at_limit: bool,
}

#[derive(Default)]
pub struct Pace {
    pacer: Pacer,
    /// The share of a frame that is due, at the speed that is set.
    frames_owed: f64,
    /// By how many frames rewinding has gone further than it was asked to.
    rewound_early: u64,
    /// How many frames back it has gone since the key went down, and whether there are more.
    rewound: Option<(u64, bool)>,
    /// How many frames' time has passed, whether or not they were run.
    ticks: u64,
    /// Frames to run under the help, so that a key that was clicked there takes effect.
    pub frames_under_help: u32,
    /// A recording is hurried until this.
    pub sought_second: u32,
    has_ended: bool,
}

impl Player {
    /// Lets real time pass. Returns how long it is until there is more to do.
    pub fn advance(&mut self, elapsed: Duration, host: &mut dyn Host) -> Duration {
        for _ in 0..self.pace.pacer.pass(elapsed, self.driver().model()) {
            self.hold_keys();
            self.pass_frame_time(host);
            self.keyboard.forget_taps();
        }
        self.work_on_rzx(host);
        self.pace.pacer.wait(self.driver().model())
    }

    fn pass_frame_time(&mut self, host: &mut dyn Host) {
        let seconds = 1.0 / self.driver().model().frames_per_second();
        self.notices.grow_older(seconds);
        if self.driver().report().is_none() {
            self.notices.drop_report();
        }
        self.clicks.grow_older(seconds);
        self.pace.ticks += 1;
        if self.inspection.is_some() && self.pace.ticks.is_multiple_of(INSPECTION_INTERVAL) {
            self.inspection = Some(Inspection::of(self.driver()).into());
        }
        let rewound = self.pace.rewound.take().map_or(0, |(frames, _)| frames);
        if self.panel.is_some() && !self.engine.debugger().is_some_and(Debugger::is_awaited) {
            if let Some(left) = self.pace.frames_under_help.checked_sub(1) {
                self.pace.frames_under_help = left;
                self.run_frame(true, host);
            }
            return;
        }
        self.pace.frames_under_help = 0;
        self.notices.drop_lapsed_offer();
        if self.keyboard.is_holding(&Command::Rewind)
            && let Ok((frames, has_more)) = self.rewind(host)
        {
            self.pace.rewound = Some((rewound + frames, has_more));
            return;
        }
        if self.is_paused || self.is_unattended && !self.is_hurried() {
            return;
        }
        if self.is_hurried() {
            while self.run_frame(false, host) && self.is_hurried() && host.has_time() {}
        } else {
            self.pace.frames_owed += self.settings.speed;
            let is_heard = AUDIBLE_SPEEDS.contains(&self.settings.speed);
            while self.pace.frames_owed >= 1.0 {
                // A host that cannot keep up with a silent speed does not fall ever further behind.
                let goes_on = self.run_frame(is_heard, host) && (is_heard || host.has_time());
                self.pace.frames_owed = if goes_on { self.pace.frames_owed - 1.0 } else { 0.0 };
            }
        }
    }

    /// Goes back by one checkpoint. Says how many frames that really was, and how many it usually is,
    /// unless there is no further to go.
    fn rewind_once(&mut self) -> Result<(u64, Option<u64>)> {
        let before = self.driver().frames();
        let usual = self.engine.timeline()?.rewind();
        self.take_back_rzx();
        Ok((before.saturating_sub(self.driver().frames()), usual))
    }

    /// For each frame's time that the key is held. Says how far back it went, and whether there is more.
    fn rewind(&mut self, host: &mut dyn Host) -> Result<(u64, bool)> {
        self.keep_work(host);
        let mut crossed = 0;
        let mut rewound = Some(self.pace.rewound_early);
        while let Some(so_far) = rewound.filter(|&it| it < REWIND_SPEED) {
            let (frames, usual) = self.rewind_once()?;
            crossed += frames;
            rewound = usual.map(|usual| so_far + usual.max(frames.min(STILL_TIME_COST)));
        }
        self.pace.rewound_early = rewound.map_or(0, |it| it - REWIND_SPEED);
        self.forget_old_state();
        Ok((crossed, rewound.is_some()))
    }

    /// Goes back so many frames from the last change. Says how many that was in all.
    pub(super) fn step_back(&mut self, frames: u64, host: &mut dyn Host) -> Result<u64> {
        self.keep_work(host);
        let (still, mut usual) = self.rewind_once()?;
        let mut crossed = 0;
        while crossed < frames && usual.is_some() {
            let step = self.rewind_once()?;
            crossed += step.0;
            usual = step.1;
        }
        self.forget_old_state();
        Ok(still + crossed)
    }

    /// Goes back to just before the last key, click or restart. Says whether there was one.
    pub(super) fn undo(&mut self, host: &mut dyn Host) -> Result<bool> {
        self.keep_work(host);
        let is_done = self.engine.timeline()?.undo();
        if is_done {
            self.follow_rewind();
        }
        Ok(is_done)
    }

    pub(super) fn follow_rewind(&mut self) {
        self.take_back_rzx();
        self.forget_old_state();
    }

    pub(super) fn seconds_in(&self, frames: u64) -> u64 {
        (frames as f64 / self.driver().model().frames_per_second()).round() as u64
    }

    pub(super) fn rewinding(&self) -> Option<Rewinding> {
        let (frames, has_more) = self.pace.rewound?;
        Some(Rewinding { seconds: self.seconds_in(frames), is_at_limit: !has_more })
    }

    /// The ROM waits between a header and its data, and a header by itself would spoil the tape.
    /// So would half a file spoil a disk.
    pub(super) fn finish_save(&mut self, host: &mut dyn Host) {
        let mut frames = 0..self.driver().frames_in(LONGEST_HEADER_SECONDS);
        while (self.is_mid_save || self.disks.is_mid_write()) && frames.next().is_some() {
            self.run_frame(false, host);
        }
        self.is_mid_save = false;
    }

    fn is_hurried(&self) -> bool {
        self.keyboard.is_holding(&Command::FullSpeed)
            || self.driver().is_loading_slowly()
            || self.playback().is_some_and(|it| it.played < self.pace.sought_second)
            || self.engine.debugger().is_some_and(Debugger::is_searching)
    }

    /// Says whether the run goes on.
    pub(super) fn run_frame(&mut self, is_heard: bool, host: &mut dyn Host) -> bool {
        if self.pace.has_ended && !self.is_mid_save && !self.disks.is_mid_write() {
            return false;
        }
        let was_at_prompt = self.driver().is_at_prompt();
        let was_recorded = self.playback().is_some();
        match &mut self.engine {
            Engine::Played(timeline) => {
                let (notices, fault) = timeline.advance(|played, _| {
                    played.driver.run(&mut self.probes);
                    (played.driver.take_notices(), played.driver.take_fault())
                });
                self.explain(notices, fault);
            }
            Engine::Debugged(debugger, _) => {
                let was_searching = debugger.is_searching();
                let progress = debugger.work();
                if was_searching {
                    self.forget_old_state();
                }
                if progress != Progress::FrameEnded {
                    return progress == Progress::Searching;
                }
            }
        }
        self.pace.rewound_early = 0;
        let driver = self.engine.driver();
        self.picture_is_stale |= driver.screen_changed();
        self.editor.after_frame(driver);
        match self.probes.saved.iter().flatten().last() {
            Some(block) => {
                self.is_mid_save = Header::of(block).is_some();
                self.notices.offer(newest_save_offer(driver));
            }
            None => self.is_mid_save &= driver.waiting().is_none(),
        }

        let Settings { speed, stereo, .. } = self.settings;
        let sound = is_heard.then_some(Sound { speed, level: self.settings.sound_level(), stereo });
        let AfterFrame { notices, has_ended } = host.after_frame(driver, &mut self.probes, sound);
        self.notices.tell(&notices);
        self.notices.tell(&self.disks.after_frame(driver, host.storage()));
        self.pace.has_ended = has_ended;

        if driver.is_out_of_tape() && !self.wants_tape {
            let notice = driver.origin().out_of_tape();
            self.notices.log.push(Diagnostic { severity: Severity::Note, ..notice });
        }
        let is_at_end = driver.machine().devices.deck.is_at_end();
        self.wants_tape =
            driver.is_out_of_tape() || self.wants_tape && is_at_end && driver.waiting().is_none();
        if driver.is_at_prompt() && (!was_at_prompt || driver.screen_changed()) {
            let failure = self.work.follow(driver, &self.engine.file().stem(), host.storage());
            self.notices.tell(&failure);
        }
        // The user may well want to play on from the end, and must be ready for that.
        let is_over = was_recorded && self.playback().is_none();
        if is_over {
            self.is_paused = true;
            self.notices.confirm("The recording has ended");
        }
        !has_ended && !is_over
    }

    /// A report is on the screen already, but a crash leaves no sign of itself there.
    fn explain(&mut self, notices: Vec<Diagnostic>, fault: Option<Fault>) {
        let driver = self.engine.driver();
        for notice in notices {
            let (action, command) = match notice.remedy.map(|it| it.setting) {
                Some(Setting::Machine(model)) => {
                    (format!("Restart on a {model}"), Command::RestartOn(model))
                }
                Some(Setting::Switch(option)) => {
                    ("Restart with it".into(), Command::RestartWith(option, "on"))
                }
                _ => {
                    self.notices.tell([&notice]);
                    continue;
                }
            };
            self.notices.offer(Some(Offer { text: sentence(notice.message()), action, command }));
            self.notices.log.push(notice);
        }
        match fault {
            Some(Fault::Report(report)) if report.line().is_none() || report.is_break() => {}
            // Only a listing can say more than the screen does.
            Some(report @ Fault::Report(_)) => match driver.explain(&report) {
                error if error.position().is_some() => self.notices.tell([&error]),
                error => self.notices.log.push(error),
            },
            Some(lack @ Fault::MissingRom(_)) => {
                self.fail(driver.explain(&lack).into(), Command::RunAgain);
            }
            Some(crash) => self.notices.tell([&driver.explain(&crash)]),
            None => {}
        }
    }
}
