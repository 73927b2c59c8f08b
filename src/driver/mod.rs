//! A machine with a program on it. The window, `--headless`, `test` and the library all go through
//! here, so what a test sees is what a player sees.

mod activity;
mod capture;
#[cfg(feature = "window")]
mod editing;
mod games;
mod keys;
mod loader;
mod printout;
mod probes;
mod screen_text;
mod start;
#[cfg(test)]
mod tests;
mod tones;
mod typist;
mod waiting;

use std::sync::Arc;

pub use activity::Wait;
pub use capture::{ScreenFormat, snapshot_format};
pub use games::{GAMES, Game, Target};
#[cfg(feature = "window")]
pub use keys::{Legends, chord_of, write_chord};
pub use keys::{Stroke, parse_keys, spelt_out};
pub use loader::{Loaded, Origin, Setup};
pub use printout::Printout;
pub use probes::{Probes, Profile};
pub use screen_text::ScreenText;
pub use tones::Tones;
pub use waiting::{DEFAULT_TIMEOUT, Outcome, Patience, when_screen_changes};

use crate::basic::{self, Report, Variables, console, sysvar};
use crate::diagnostic::Diagnostic;
use crate::machine::{Hook, Hooks, Machine, Model, Stop};
use activity::Activity;
use typist::Typist;

#[derive(Clone)]
pub struct Driver {
    pub machine: Machine,
    pub origin: Arc<Origin>,
    /// Frames completed since the program started.
    pub frames: u64,
    pub typist: Typist,
    activity: Activity,
    /// The hook at which the machine stood when the program started.
    first_hook: Option<Hook>,
    report: ReportState,
    /// What to type once a tape's program, which has no auto-start line, has loaded.
    after_loading: Option<&'static str>,
    /// A line typed letter by letter was refused, and is still in the editor.
    line_was_refused: bool,
}

#[derive(Clone, Default)]
enum ReportState {
    #[default]
    None,
    Printing(Report),
    /// On the screen, until a key clears it.
    Shown {
        report: Report,
        is_new: bool,
    },
}

impl Driver {
    fn new(machine: Machine, origin: Arc<Origin>, first_hook: Option<Hook>) -> Self {
        Self {
            machine,
            origin,
            frames: 0,
            typist: Typist::default(),
            activity: Activity::default(),
            first_hook,
            report: ReportState::None,
            after_loading: None,
            line_was_refused: false,
        }
    }

    /// Runs one frame.
    pub fn frame(&mut self, probes: &mut Probes) {
        if !self.typist.is_at_rest() {
            self.typist.begin_frame(&mut self.machine, &mut self.activity);
            if self.typist.delivered.is_some() && matches!(self.report, ReportState::Shown { .. }) {
                self.report = ReportState::None;
            }
        }
        self.activity.begin_frame();
        let always = Hooks::NONE | Hook::Report | Hook::Poll | Hook::LineEntered;
        let hooks = probes.hooks(always);
        let mut stop = self.first_hook.take().map(Stop::Hook);
        loop {
            // Once it has looked in vain, the ROM finds no key before the next interrupt.
            let hooks = hooks.with(Hook::KeyWait, self.activity.wait.is_none());
            match stop.take().unwrap_or_else(|| probes.run(&mut self.machine, hooks)) {
                Stop::Hook(hook) => self.at_hook(hook, probes),
                Stop::FrameEnd => break,
            }
        }
        self.frames += 1;
        self.activity.end_frame(&self.machine, self.typist.has_queue());
        probes.end_frame(&self.machine);
    }

    fn at_hook(&mut self, hook: Hook, probes: &mut Probes) {
        match hook {
            Hook::Report => self.report = ReportState::Printing(Report::current(&self.machine)),
            Hook::KeyWait if console::has_unread_key(&self.machine) => return,
            Hook::KeyWait => self.at_key_wait(),
            Hook::Poll => self.typist.at_poll(&mut self.machine, &mut self.activity),
            Hook::LineEntered => {
                if std::mem::take(&mut self.typist.has_spelt) {
                    self.line_was_refused = !basic::respell_edit_line(&mut self.machine);
                }
            }
            Hook::Statement | Hook::Print | Hook::Load | Hook::Save => {}
        }
        probes.at_hook(hook, &self.machine);
    }

    fn at_key_wait(&mut self) {
        let wait = Wait::at_key_wait(&self.machine);
        // A key that the user gave for SAVE's prompt is left to answer it.
        let is_answered =
            wait == Wait::Scroll || wait == Wait::StartTape && !self.typist.has_queue();
        if is_answered && !self.typist.is_attended {
            return console::offer_key(&mut self.machine, basic::charset::ENTER);
        }
        self.activity.wait = Some(wait);
        if let ReportState::Printing(report) = &self.report {
            self.report = ReportState::Shown { report: report.clone(), is_new: true };
            let has_loaded =
                self.report().is_some_and(|report| report.code() == '0' && report.line().is_none());
            if let Some(command) = self.after_loading.take().filter(|_| has_loaded) {
                self.typist.push_front(spelt_out(command).unwrap_or_default());
                self.report = ReportState::None;
            }
        }
    }

    /// The report on the screen, if the program has ended.
    pub fn report(&self) -> Option<&Report> {
        if let ReportState::Shown { report, .. } = &self.report { Some(report) } else { None }
    }

    /// Whether the program has ended, and the ROM is still printing its report.
    pub fn is_reporting(&self) -> bool {
        matches!(self.report, ReportState::Printing(_))
    }

    /// An error report that has not been taken before.
    pub fn take_error(&mut self) -> Option<Report> {
        let ReportState::Shown { report, is_new } = &mut self.report else { return None };
        (std::mem::take(is_new) && report.is_error()).then(|| report.clone())
    }

    /// A report, and for a listing the statement that caused it with the values of its variables.
    pub fn explain(&self, report: &Report) -> Diagnostic {
        let listing = self.origin.listing.as_ref().filter(|listing| {
            basic::Program::in_memory(&self.machine)
                .is_some_and(|it| listing.still_has(&it, report.place))
        });
        let explained = listing.and_then(|it| basic::explain_report(it, report, &self.variables()));
        explained.unwrap_or_else(|| {
            Diagnostic::error("report", format!("the program stopped with {report}"))
                .in_file(&self.origin.name)
        })
    }

    /// What the ROM is waiting for, if it is.
    pub fn waiting(&self) -> Option<Wait> {
        self.activity.wait
    }

    /// Whether the program is in a PAUSE that will end by itself.
    #[cfg(feature = "window")]
    pub fn is_pausing(&self) -> bool {
        self.activity.is_pausing
    }

    /// Whether a loader is listening to a tape that has run out.
    pub fn is_starved(&self) -> bool {
        self.machine.devices.deck.is_starved(self.machine.now())
    }

    pub fn variables(&self) -> Variables {
        Variables::in_memory(&self.machine)
    }

    pub fn screen_text(&self) -> ScreenText {
        ScreenText::of(&self.machine)
    }

    /// Whether the last frame changed the screen or the border.
    pub fn screen_changed(&self) -> bool {
        !self.machine.devices.log.video.is_empty()
    }

    pub fn model(&self) -> Model {
        self.machine.model()
    }

    pub fn frames_in(&self, seconds: f64) -> u64 {
        (seconds * self.model().frames_per_second()).ceil() as u64
    }

    /// Sets what RND and RANDOMIZE start from.
    pub fn seed(&mut self, seed: u32) {
        self.machine.poke_word(sysvar::SEED, seed as u16);
        self.machine.poke_bytes(sysvar::FRAMES, &seed.to_le_bytes()[..3]);
    }
}
