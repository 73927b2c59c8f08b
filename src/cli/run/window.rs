//! A run in a window.

use super::RunState;
use crate::cli::{Status, terminal};
use crate::desktop::{self, App};
use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Driver, Probes};
use crate::error::Result;
use crate::files::{self, UserFiles};
use crate::formats::{Content, Opened};
use crate::player::{self, Command, Player, Settings, StoredSettings};
use crate::setup::Setup;
use crate::testing;
use crate::timeline::Recording;

/// `player` has what a headless run has too. `opened` is none for a plain machine.
pub fn play(
    mut player: player::Options,
    mut opened: Result<Option<Opened>>,
    mut run: RunState,
) -> Result<Status> {
    let args = &run.args.window;
    // A picture is scanned once the window is open.
    let is_picture = |it: &mut Opened| matches!(it.content, Content::Picture(_));
    let picture = opened.as_mut().ok().and_then(|it| it.take_if(is_picture));
    if picture.is_some() {
        player.target = None;
    }
    let (mut settings, warning) = remembered_settings();
    settings.speed = args.speed.unwrap_or(settings.speed);
    settings.is_full_screen |= args.fullscreen;
    settings.keyboard = args.keyboard.unwrap_or(settings.keyboard);
    let loaded = opened
        .and_then(|opened| player.setup.load_or(opened, settings.machine))
        .and_then(|loaded| super::prepare(&mut run, loaded));
    let (mut loaded, failure) = match loaded {
        Err(error) if args.watch || args.show_errors => (player.setup.switch_on()?, Some(error)),
        loaded => (loaded?, None),
    };
    terminal::report(&warning);
    loaded.notices.extend(warning);
    let joystick = run.args.setup.joystick;
    let options = desktop::Options {
        player: player::Options { joystick, settings, probes: run.probes(), ..player },
        scale: args.scale,
        watch: args.watch,
        log: |diagnostic| terminal::report([diagnostic]),
    };
    #[cfg(windows)]
    crate::cli::windows_console::close_console();
    let mut app = App::open(loaded, options, Some(&mut run))?;
    if let Some(error) = failure {
        app.player.fail(error, Command::RunAgain);
    }
    if let Some(Opened { name, content: Content::Picture(file), .. }) = picture {
        app.player.scan(name, file);
    }
    while let Some(wait) = app.take_turn() {
        std::thread::sleep(wait);
    }
    let outcome = app.close();
    let mut player = app.player;
    let outcome = outcome.and(record(&mut player, &run)).and(record_rzx(&mut player, &run));
    let mut probes = std::mem::take(&mut player.probes);
    run.finish(player.driver(), &mut probes, outcome)
}

/// With a warning, if some cannot be used.
fn remembered_settings() -> (Settings, Option<Diagnostic>) {
    let (settings, warning) = StoredSettings::read(&UserFiles::of_user());
    let machine = Settings::default().machine;
    if settings.machine == machine || Setup::default().load_or(None, settings.machine).is_ok() {
        return (settings, warning);
    }
    let message = format!("the {} that was last chosen cannot be started", settings.machine);
    (Settings { machine, ..settings }, Some(Diagnostic::warning(Code::Settings, message)))
}

fn record(player: &mut Player, run: &RunState) -> Result<()> {
    let Recording { start, inputs, end } = player.engine.timeline()?.recording();
    let Some(path) = &run.args.window.record else { return Ok(()) };
    let Some(target) = &start.file.target else { return Ok(()) };
    let overwrite = run.args.outputs.overwrite;
    let recorded =
        testing::record(path, overwrite, target, &start.file.setup, &start.driver, inputs, end);
    recorded.map(|notices| terminal::report(&notices))
}

fn record_rzx(player: &mut Player, run: &RunState) -> Result<()> {
    let Some(path) = &run.args.outputs.rzx else { return Ok(()) };
    let (bytes, warning) = player.engine.timeline()?.recording().to_rzx(0);
    terminal::report(&warning);
    files::write_result(path, &bytes)
}

impl desktop::Outputs for RunState<'_> {
    fn add_frame(&mut self, driver: &Driver, probes: &mut Probes) -> Result<Vec<Diagnostic>> {
        self.outputs.add_frame(driver, probes)
    }

    fn has_ended(&mut self, driver: &Driver) -> bool {
        RunState::has_ended(self, driver)
    }

    fn name_saves(&mut self, stem: String) -> Result<Vec<Diagnostic>> {
        self.outputs.tape_out.rename(stem)
    }
}
