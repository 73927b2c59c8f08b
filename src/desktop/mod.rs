//! The window and the sound device, around a [`Player`].

mod audio;
mod background;
mod capture;
mod debug_window;
mod gamepad;
mod host;
mod keys;
#[cfg(target_os = "macos")]
mod macos;
mod settings_file;
#[cfg(test)]
mod tests;
mod view;
mod window;
#[cfg(windows)]
mod windows;
#[cfg(not(any(windows, target_os = "macos")))]
mod x11;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use debug_window::DebugWindow;
pub use settings_file::SettingsFile;
#[cfg(target_os = "linux")]
pub use window::use_no_input_method;

use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Driver, Loaded, Probes, Target};
use crate::error::{Error, Result};
use crate::files::Disk;
use crate::player::{self, Command, Host, Player};
use audio::Audio;
use background::Message;
use host::Desktop;
#[cfg(target_os = "macos")]
use macos as system;
use view::View;
use window::Window;
#[cfg(windows)]
use windows as system;
#[cfg(not(any(windows, target_os = "macos")))]
use x11 as system;

pub struct Options {
    pub player: player::Options,
    pub settings_file: SettingsFile,
    /// With none, the window is as large as suits the screen.
    pub scale: Option<u8>,
    pub watch: bool,
    /// Why the file could not be run at the start.
    pub error: Option<Error>,
    pub record: Option<PathBuf>,
}

/// The command that opened the window.
pub trait Session {
    /// Records the frame that has just ended. Returns notices.
    fn add_frame(&mut self, driver: &Driver, probes: &mut Probes) -> Result<Vec<Diagnostic>>;
    fn has_ended(&mut self, driver: &Driver) -> bool;
    /// From now on, what SAVE saves is named after this. Returns notices.
    fn name_saves(&mut self, stem: String) -> Result<Vec<Diagnostic>>;
    /// For the terminal.
    fn log(&mut self, diagnostic: &Diagnostic);
}

pub struct Played {
    pub driver: Driver,
    pub probes: Probes,
    /// The first thing that went wrong on the way.
    pub outcome: Result<()>,
}

/// Plays until the window is closed or `session` has had enough. Fails if there can be no window.
pub fn play(
    loaded: Loaded,
    probes: Probes,
    options: Options,
    session: &mut dyn Session,
) -> Result<Played> {
    /// Further behind than this, as after a suspend, the lost time is not made up.
    const LONGEST_LAG: Duration = Duration::from_millis(100);

    let mut view = View::default();
    let hints = loaded.driver.origin().directives().hints;
    let size_for = |screen| view.first_size(options.scale, screen, &hints);
    let mut window = Window::open(&loaded.driver.origin().name, size_for)?;
    let disk =
        Disk { data_folder: crate::files::user_folders().map(|folders| folders.data_dir().into()) };
    let desktop = &mut Desktop::new(session, disk, options.settings_file, options.record);
    let mut player = Player::new(loaded, probes, options.player, desktop);
    options.error.into_iter().for_each(|error| player.fail(error, desktop));
    desktop.background.listen_to_gamepads();
    match Audio::open() {
        Ok(audio) => desktop.audio = Some(audio),
        Err(why) => {
            desktop.log(&Diagnostic::note(Code::Sound, format!("there is no sound: {why}")))
        }
    }

    let (mut followed, mut next_picture) = (None, Instant::now());
    while window.is_open() && !player.has_quit() && !desktop.has_ended(player.driver()) {
        let period = Duration::from_secs_f64(1.0 / player.model().frames_per_second());
        while let Some(message) = desktop.background.next() {
            receive(message, &mut player, desktop);
        }
        player.handle(&window.events(&mut view), desktop);
        if followed.as_ref() != player.target() {
            followed = player.target().cloned();
            follow_open_file(&mut player, desktop, options.watch);
        }
        desktop.deadline = Instant::now() + period * 3 / 4;
        player.advance(desktop);
        if let Err(why) = window.set_full_screen(player.settings().is_full_screen) {
            player.confirm(why);
        }
        window.set_title(&player.title());
        window.show(view.render(&mut player, window.size(), &desktop.status()));

        // Sleeping to absolute deadlines keeps the rate exact.
        let earliest = Instant::now().checked_sub(LONGEST_LAG).unwrap_or(next_picture);
        next_picture = (next_picture + period).max(earliest);
        std::thread::sleep(next_picture.saturating_duration_since(Instant::now()));
    }
    let (driver, probes) = player.finish(desktop);
    Ok(Played { driver, probes, outcome: desktop.finish() })
}

/// Another file is open, whether by the user's choice or by rewinding.
fn follow_open_file(player: &mut Player, desktop: &mut Desktop, watches: bool) {
    let notices = desktop.name_saves(player.stem());
    player.tell(&notices, desktop);
    if watches && let Err(error) = watch(player, desktop) {
        player.tell(error.diagnostics(), desktop);
    }
}

fn watch(player: &Player, desktop: &mut Desktop) -> Result<()> {
    // A kept program is written after every line, and must not be run each time.
    let is_ours =
        |path: &PathBuf| desktop.storage().data_folder().is_ok_and(|it| path.starts_with(it));
    let watched = match player.target() {
        Some(Target::File(path)) if !is_ours(path) => Some(path.as_path()),
        _ => None,
    };
    desktop.background.watch(watched)
}

fn receive(message: Message, player: &mut Player, desktop: &mut Desktop) {
    match message {
        Message::FileDialogClosed(command) => {
            // The dialog may have taken the release of the key that opened it.
            player.handle(&[player::Event::FocusLost], desktop);
            command.into_iter().for_each(|command| player.run_command(command, desktop));
        }
        Message::Clipboard(None) => player.confirm("There is no text on the clipboard"),
        Message::Clipboard(Some(text)) => player.paste(&text, desktop),
        Message::FileSaved => {
            // The listing may name other files now. If it has gone, the old watch waits for it.
            let _ = watch(player, desktop);
            player.run_command(Command::Reload, desktop);
        }
        Message::Gamepad(stick) => player.handle(&[player::Event::Gamepad(stick)], desktop),
    }
}
