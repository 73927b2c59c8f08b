//! A run in a window.

use super::Session;
use crate::cli::args::KeyboardArg;
use crate::cli::{Status, terminal};
use crate::desktop::{self, Host, KeyboardMode, Options};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Setup, Target};
use crate::error::Result;
use crate::files::{Content, Opened};

pub fn play(target: Target, opened: Opened, setup: Setup, mut session: Session) -> Result<Status> {
    let args = &session.args.window;
    let reseeds = setup.seed.is_none() && !matches!(opened.content, Content::Snapshot(..));
    let loaded = setup.load(opened)?;
    let notices = loaded.notices.clone();
    let options = Options {
        target,
        setup,
        reseeds,
        scale: args.scale.into(),
        speed: args.speed,
        keyboard: if args.keyboard == KeyboardArg::Pc {
            KeyboardMode::Pc
        } else {
            KeyboardMode::Spectrum
        },
        watch: args.watch,
        record: args.record.clone(),
    };
    let (mut driver, outcome) =
        desktop::play(session.begin(loaded), &notices, options, &mut session)?;
    session.finish(&mut driver, outcome)
}

impl Host for Session<'_> {
    fn frame(&mut self, driver: &mut Driver) -> Result<Vec<Diagnostic>> {
        self.outputs.frame(driver)
    }

    fn has_ended(&mut self, driver: &Driver) -> bool {
        Session::has_ended(self, driver)
    }

    fn notice(&mut self, diagnostic: &Diagnostic) {
        terminal::report([diagnostic]);
    }
}
