//! A run in a window.

use super::Session;
use crate::cli::args::KeyboardArg;
use crate::cli::{Status, terminal};
use crate::desktop::{self, Played, SettingsFile};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Driver, Probes};
use crate::error::Result;
use crate::formats::Opened;
use crate::machine::Model;
use crate::player::{self, KeyboardMode};
use crate::setup::Setup;

/// `player` has what a headless run has too. `opened` is none for a plain machine.
pub fn play(
    player: player::Options,
    opened: Result<Option<Opened>>,
    mut session: Session,
) -> Result<Status> {
    let (args, settings_file) = (session.args, SettingsFile::of_user());
    let (mut settings, mut warning) = settings_file.read();
    let remembered = Setup { model: Some(settings.machine), ..Setup::default() };
    if settings.machine != Model::default() && remembered.switch_on().is_err() {
        let message = format!("the {} that was last chosen cannot be started", settings.machine);
        (warning, settings.machine) =
            (Some(Diagnostic::warning(Code::Settings, message)), Model::default());
    }
    let loaded = opened.and_then(|opened| {
        super::load(
            &mut session,
            &settings.with_remembered_machine(&player.setup, opened.as_ref()),
            opened,
        )
    });
    let (mut loaded, error) = match loaded {
        Err(error) if args.window.watch || args.window.show_errors => {
            (player.setup.switch_on()?, Some(error))
        }
        loaded => (loaded?, None),
    };
    terminal::report(&warning);
    loaded.notices = loaded.notices.iter().map(terminal::with_option).chain(warning).collect();
    let options = desktop::Options {
        player: player::Options {
            speed: args.window.speed,
            keyboard: args.window.keyboard.map(|keyboard| match keyboard {
                KeyboardArg::Pc => KeyboardMode::Pc,
                KeyboardArg::Spectrum => KeyboardMode::Spectrum,
            }),
            joystick: args.hardware.joystick,
            is_full_screen: args.window.fullscreen,
            settings,
            ..player
        },
        settings_file,
        scale: args.window.scale,
        watch: args.window.watch,
        error,
        record: args.window.record.clone(),
    };
    #[cfg(windows)]
    crate::cli::windows_console::close_console();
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

    fn name_saves(&mut self, stem: String) -> Result<Vec<Diagnostic>> {
        self.outputs.tape_out.rename(stem)
    }

    fn log(&mut self, diagnostic: &Diagnostic) {
        terminal::report([diagnostic]);
    }
}
