//! What the player notices after each frame: the editor, the tape, and faults.

use super::{Command, Host, Player};
use crate::diagnostic::{Diagnostic, Severity};
use crate::driver::{Fault, Wait};

impl Player {
    pub(super) fn watch_editor(&mut self) {
        self.frames_since_editor = match self.driver.waiting() {
            Some(Wait::Prompt | Wait::Input) => 0,
            _ => self.frames_since_editor.saturating_add(1),
        };
        if self.frames_since_editor == 0 {
            self.is_in_roms_menu = self.driver.shows_menu();
        }
        self.has_broken_in = match self.driver.report() {
            Some(report) => report.is_break() && report.line().is_some(),
            None => {
                self.has_broken_in
                    && self.is_editing()
                    && self.driver.waiting() != Some(Wait::Input)
            }
        };
    }

    pub(super) fn watch_tape(&mut self, has_saved: bool, host: &mut dyn Host) {
        let is_out_of_tape = self.driver.is_out_of_tape();
        if is_out_of_tape && !self.wants_tape {
            host.log(&Diagnostic {
                severity: Severity::Note,
                ..self.driver.origin().out_of_tape()
            });
        }
        let is_at_end = self.driver.tape_position() >= self.driver.tape_length();
        self.wants_tape =
            is_out_of_tape || self.wants_tape && is_at_end && self.driver.waiting().is_none();
        if has_saved {
            self.offer_newest_save();
        }
    }

    /// A report is on the screen already, but a crash leaves no sign of itself there.
    pub(super) fn explain_fault(&mut self, host: &mut dyn Host) {
        if let Some((notice, model)) =
            self.driver.take_suspicion().zip(self.driver.suspected_model())
        {
            host.log(&notice);
            let (text, action) =
                (super::sentence(notice.message()), format!("Restart on a {model}"));
            self.notices.make_offer(super::Offer {
                text,
                action,
                command: Command::RestartOn(model),
            });
        }
        match self.driver.take_fault() {
            Some(Fault::Report(report)) if report.line().is_none() || report.is_break() => {}
            Some(report @ Fault::Report(_)) => host.log(&self.driver.explain(&report)),
            Some(lack @ Fault::MissingRom(_)) => self.fail(self.driver.explain(&lack).into(), host),
            Some(crash) => self.tell(&[self.driver.explain(&crash)], host),
            None => {}
        }
    }
}
