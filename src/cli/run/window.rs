//! A run in a window.

use super::Session;
use crate::cli::args::KeyboardArg;
use crate::cli::{Status, terminal};
use crate::desktop::{self, Played};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Loaded, Probes, Setup, Target};
use crate::error::Result;
use crate::player::{self, KeyboardMode};

pub fn play(
    mut loaded: Loaded,
    target: Target,
    setup: Setup,
    mut session: Session,
) -> Result<Status> {
    let args = &session.args.window;
    let keyboard = match args.keyboard {
        KeyboardArg::Pc => KeyboardMode::Pc,
        KeyboardArg::Spectrum => KeyboardMode::Spectrum,
    };
    let options = desktop::Options {
        player: player::Options { target, setup, speed: args.speed, keyboard },
        scale: args.scale.into(),
        watch: args.watch,
        record: args.record.clone(),
    };
    loaded.notices = loaded.notices.iter().map(terminal::with_option).collect();
    let probes = session.probes();
    let Played { driver, mut probes, outcome } =
        desktop::play(loaded, probes, options, &mut session)?;
    session.finish(&driver, &mut probes, outcome)
}

impl desktop::Session for Session<'_> {
    fn add_frame(&mut self, driver: &Driver, probes: &mut Probes) -> Result<Vec<Diagnostic>> {
        self.outputs.add_frame(driver, probes)
    }

    fn has_ended(&mut self, driver: &Driver) -> bool {
        Session::has_ended(self, driver)
    }

    fn log(&mut self, diagnostic: &Diagnostic) {
        terminal::report([diagnostic]);
    }
}
