//! The steps that compare a screen with a file, or save it.

use std::ops::Range;
use std::path::PathBuf;

use super::Run;
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::driver::{Outcome, when_screen_changes};
use crate::files;
use crate::testing::failure::{Failure, Passed};
use crate::testing::screens::{self, Mismatch};
use crate::testing::script::{ScreenFile, When};

/// A screen that was accepted or saved only after the program had run on and changed it.
#[derive(Clone)]
pub struct LateScreen {
    pub path: PathBuf,
    frames: u64,
    /// Of its step.
    span: Range<usize>,
}

impl LateScreen {
    pub fn notice(&self, script: &Source) -> Diagnostic {
        let (path, frames) = (self.path.display(), self.frames);
        let message = format!(
            "{path} was taken {frames} frames after this step began, and the screen had changed"
        );
        Diagnostic::note(Code::LateScreen, message).at(self.span.clone()).in_source(script).with_help(
            "end the step with `now` for the screen as it was, or put `wait idle` before it if this one is meant",
        )
    }
}

impl Run {
    pub(super) fn screen(&mut self, file: &ScreenFile, when: When) -> Passed {
        let expected = screens::Expected::read(file, &self.mode.new_screens);
        let before = self.clone();
        let is_timed = !matches!(when, When::Eventually(_));
        let mut failure = Failure::default();
        if expected.is_ok() || is_timed {
            let is_shown = when_screen_changes(|driver| {
                expected.as_ref().is_ok_and(|it| it.is_shown_by(driver))
            });
            let Err(found) = self.until(when, "the screen is different", is_shown) else {
                return Ok(());
            };
            failure = found;
        }
        let mut late = None;
        if !is_timed {
            *self = before;
            late = self.settle_for_picture(file)?;
        } else if self.driver.fault().is_some() && before.driver.fault().is_none() {
            return Err(failure);
        }
        let mismatch = Mismatch::of(file, expected.as_ref().ok(), &self.driver);
        if self.mode.accepts_screens {
            self.accepted.push(mismatch);
            self.late_screens.extend(late);
            return Ok(());
        }
        if let Err(why) = expected {
            failure = Failure::new(why);
        }
        failure.notes.extend(mismatch.notes());
        let failure = failure.comparing(file.path.display(), mismatch.actual_path().display());
        Err(Failure { screen: Some(mismatch.into()), ..failure })
    }

    pub(super) fn screenshot(&mut self, file: &ScreenFile, when: When) -> Passed {
        if when != When::Now {
            let late = self.settle_for_picture(file)?;
            self.late_screens.extend(late.filter(|_| !self.mode.accepts_screens));
        }
        let written =
            files::write_with_folders(&file.path, &screens::capture(file.format, &self.driver));
        written.map_err(|error| Failure::new(error.to_string()))
    }

    /// A program that is never idle, such as an animation, is pictured as it is now.
    fn settle_for_picture(&mut self, file: &ScreenFile) -> Result<Option<LateScreen>, Failure> {
        let before = self.clone();
        match self.driver.run_until_idle(self.timeout, &mut self.probes) {
            Outcome::Met => {}
            Outcome::Timeout => *self = before.clone(),
            other => return Err(Failure::new(self.driver.describe(&other))),
        }
        let [old, new] = [&before.driver, &self.driver].map(|it| screens::capture(file.format, it));
        let frames = self.driver.frames() - before.driver.frames();
        Ok((old != new).then(|| LateScreen {
            path: file.path.clone(),
            frames,
            span: self.span.clone(),
        }))
    }
}
