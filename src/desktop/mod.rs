//! The window and the sound device, around a [`Player`].

mod audio;
mod background;
mod canvas;
mod help;
mod host;
mod keys;
mod layout;
mod pointer;
mod quick_saves;
#[cfg(test)]
mod tests;
mod view;
mod window;

use std::path::PathBuf;
use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
pub use window::use_no_input_method;

use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Loaded, Probes, Target};
use crate::error::Result;
use crate::files;
use crate::player::{self, Host, Player};
use audio::Audio;
use background::Message;
use host::Desktop;
use layout::Layout;
use view::View;
use window::Window;

pub struct Options {
    pub player: player::Options,
    pub scale: usize,
    pub watch: bool,
    pub record: Option<PathBuf>,
}

/// The command that opened the window.
pub trait Session {
    /// Records the frame that has just ended. Returns notices.
    fn add_frame(&mut self, driver: &Driver, probes: &mut Probes) -> Result<Vec<Diagnostic>>;
    fn has_ended(&mut self, driver: &Driver) -> bool;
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

    let desktop = &mut Desktop::new(session, options.record);
    let mut player = Player::new(loaded, probes, options.player, desktop);
    let size = Layout::natural_size(options.scale, view::hint_lines(&player).len());
    let mut window = Window::open(&player.driver().origin().name, size)?;
    if options.watch {
        watch(&player, desktop)?;
    }
    match Audio::open() {
        Ok(audio) => desktop.audio = Some(audio),
        Err(why) => {
            player.tell(&[Diagnostic::note("sound", format!("there is no sound: {why}"))], desktop)
        }
    }

    let (mut view, mut next_picture) = (View::default(), Instant::now());
    while window.is_open() && !desktop.has_ended(player.driver()) {
        let period = Duration::from_secs_f64(1.0 / player.model().frames_per_second());
        let layout = Layout::of(window.size(), view::hint_lines(&player).len());
        player.handle(&window.events(&layout), desktop);
        while let Some(message) = desktop.background.next() {
            receive(message, &mut player, desktop, options.watch);
        }
        desktop.deadline = Instant::now() + period * 3 / 4;
        player.advance(1.0, desktop);
        window.set_title(&player.title());
        window.show(view.render(&mut player, layout));

        // Sleeping to absolute deadlines keeps the rate exact.
        let earliest = Instant::now().checked_sub(LONGEST_LAG).unwrap_or(next_picture);
        next_picture = (next_picture + period).max(earliest);
        std::thread::sleep(next_picture.saturating_duration_since(Instant::now()));
    }
    let notices = desktop.end_recording(player.driver());
    player.tell(&notices, desktop);
    let (driver, probes) = player.finish();
    Ok(Played { driver, probes, outcome: desktop.failure.take().map_or(Ok(()), Err) })
}

fn watch(player: &Player, desktop: &mut Desktop) -> Result<()> {
    match player.target() {
        Target::File(path) => desktop.background.watch(path),
        Target::Game(_) => Ok(()),
    }
}

fn receive(message: Message, player: &mut Player, desktop: &mut Desktop, watches: bool) {
    match message {
        Message::FileChosen(None) => {
            player.confirm("No file was chosen (the dialog needs a desktop portal, or zenity)");
        }
        Message::FileChosen(Some(path)) => {
            player.open(Target::File(path.clone()), files::open(&path), desktop);
            if watches && let Err(error) = watch(player, desktop) {
                player.tell(error.diagnostics(), desktop);
            }
        }
        Message::Clipboard(None) => player.confirm("There is no text on the clipboard"),
        Message::Clipboard(Some(text)) => player.paste(&text, desktop),
        Message::FileSaved => {
            // The listing may name other files now. If it has gone, the old watch waits for it.
            let _ = watch(player, desktop);
            player.reload(files::open_target(player.target()), desktop);
        }
    }
}
