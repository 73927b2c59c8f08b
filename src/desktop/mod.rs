//! The window and the sound device. Only `window` and `audio` touch the system; the rest is logic
//! that is tested without either.

mod audio;
mod canvas;
mod errands;
mod help;
mod input;
mod keepsakes;
mod messages;
mod player;
mod pointer;
mod rewind;
mod shortcuts;
#[cfg(test)]
mod tests;
mod view;
mod window;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use input::KeyboardMode;

use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Setup, Target};
use crate::error::Result;
use audio::Audio;
use player::Player;
use view::View;
use window::Window;

pub struct Options {
    pub target: Target,
    pub setup: Setup,
    /// Each start takes a new random seed.
    pub reseeds: bool,
    pub scale: usize,
    pub speed: f64,
    pub keyboard: KeyboardMode,
    pub watch: bool,
    pub record: Option<PathBuf>,
}

/// Whoever opened the window.
pub trait Host {
    /// Runs one frame. Returns notices.
    fn frame(&mut self, driver: &mut Driver) -> Result<Vec<Diagnostic>>;
    fn has_ended(&mut self, driver: &Driver) -> bool;
    /// For the terminal.
    fn notice(&mut self, diagnostic: &Diagnostic);
}

/// Plays until the window is closed or `host` has had enough. Fails if there can be no window, and
/// otherwise returns the machine, with the first thing that went wrong on the way.
pub fn play(
    driver: Driver,
    notices: &[Diagnostic],
    options: Options,
    host: &mut dyn Host,
) -> Result<(Driver, Result<()>)> {
    /// Further behind than this, as after a suspend, the lost time is not made up.
    const LONGEST_LAG: Duration = Duration::from_millis(100);

    let mut view = View::new(&driver.origin.directives().hints);
    let mut window = Window::open(&driver.origin.name, view.natural_size(options.scale))?;
    let mut player = Player::new(driver, options, host)?;
    notices.iter().for_each(|notice| player.messages.report(notice));
    player.audio = Audio::open()
        .inspect_err(|why| {
            player.tell(&Diagnostic::note("sound", format!("there is no sound: {why}")))
        })
        .ok();

    let mut deadline = Instant::now();
    while window.is_open() && !player.has_ended() {
        let period = Duration::from_secs_f64(1.0 / player.driver.model().frames_per_second());
        let layout = view.layout(window.size());
        player.handle(&window.events(), &layout);
        player.tick(Instant::now() + period * 3 / 4);
        window.set_title(&player.title());
        window.show(view.render(&mut player, layout));

        // Sleeping to absolute deadlines keeps the rate exact.
        deadline =
            (deadline + period).max(Instant::now().checked_sub(LONGEST_LAG).unwrap_or(deadline));
        std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
    }
    Ok(player.finish())
}
