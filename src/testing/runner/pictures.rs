//! The steps that compare a screen with a file, or save it.

use super::Run;
use super::play::{self, PlayWatch};
use crate::driver::{GiveUp, Outcome, when_screen_changes};
use crate::files;
use crate::testing::failure::{Failure, Passed};
use crate::testing::screens::{self, Mismatch};
use crate::testing::script::{ScreenFile, When};

impl Run {
    pub(super) fn screen(&mut self, file: &ScreenFile, when: When) -> Passed {
        let expected = screens::Expected::read(file, &self.mode.new_screens);
        let is_expected = |driver: &_| expected.as_ref().is_ok_and(|it| it.is_shown_by(driver));
        // A recording ends so, even in a game. The very screen at the very frame is no accident.
        if self.is_counting_frames && is_expected(&self.driver) {
            return Ok(());
        }
        let before = self.clone();
        let mut failure = Failure::default();
        if expected.is_ok() || when != When::ByRest {
            match self.until(when, "the screen is different", when_screen_changes(is_expected)) {
                Ok(()) => return Ok(()),
                Err(found) => failure = found,
            }
        }
        if when == When::ByRest {
            *self = before;
            self.settle_for_picture()?;
        } else if self.driver.fault().is_some() && before.driver.fault().is_none() {
            return Err(failure);
        }
        let mismatch = Mismatch::of(file, expected.as_ref().ok(), &self.driver);
        if self.mode.accepts_screens {
            self.accepted.push(mismatch);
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
        if when == When::ByRest {
            self.settle_for_picture()?;
        }
        let screen = screens::capture(file.format, &self.driver);
        files::write_with_folders(&file.path, &screen).map_err(Failure::new)
    }

    /// An animation that reads no keys and never ends is pictured as it is now.
    fn settle_for_picture(&mut self) -> Passed {
        let before = self.clone();
        let mut watch = PlayWatch::default();
        let Self { driver, probes, timeout, .. } = self;
        match driver.run_until(*timeout, GiveUp::WhenIdle, probes, |it, _| watch.sees_play(it)) {
            Outcome::Met if watch.saw_screen_move(driver) => return Err(play::failure()),
            Outcome::Met | Outcome::Idle => {}
            Outcome::Timeout => *self = before,
            other => return Err(Failure::new(driver.describe(&other))),
        }
        Ok(())
    }
}
