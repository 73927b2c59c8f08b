//! The window of a program that is being debugged. The debugger runs the machine, and this only
//! shows it, plays its sound and passes input on.

use super::SettingsFile;
use super::audio::Audio;
use super::view::View;
use super::window::Window;
use crate::driver::{Driver, Input};
use crate::machine::Exposure;
use crate::player::{Controls, Hints, Sound};

pub struct DebugWindow {
    window: Window,
    view: View,
    controls: Controls,
    audio: Option<Audio>,
    level: f32,
}

impl DebugWindow {
    /// The error says why there can be none.
    pub fn open(driver: &Driver) -> Result<Self, String> {
        /// It shares the screen with an editor.
        const SCALE: u8 = 2;
        let (view, hints) = (View::default(), driver.origin().directives().hints);
        let window = Window::open("", |screen| view.first_size(Some(SCALE), screen, &hints));
        let window = window.or(Err("a window cannot be opened"))?;
        let level = SettingsFile::of_user().read().0.sound_level();
        Ok(Self { window, view, controls: Controls::default(), audio: Audio::open().ok(), level })
    }

    /// None once the window has been closed.
    pub fn inputs(&mut self, driver: &Driver) -> Option<Vec<Input>> {
        let events = self.window.events(&mut self.view);
        self.window.is_open().then(|| self.controls.inputs(&events, driver))
    }

    /// The sound of the frame that has just ended.
    pub fn play(&mut self, driver: &Driver) {
        let sound = Sound { speed: 1.0, level: self.level };
        self.audio.take_if(|audio| audio.play(driver, sound).is_err());
    }

    /// `state` is what the debugger is doing, unless the program is simply running.
    pub fn show(&mut self, driver: &Driver, state: Option<&str>) {
        let name = crate::player::file_name(&driver.origin().name);
        self.window.set_title(&format!("typein - {name} - debugging"));
        let own = driver.origin().directives().hints;
        let lines = state.map_or(own.clone(), |state| vec![state.into()]);
        // In the middle of a frame, the beam has not yet come to what was printed last.
        let picture =
            driver.picture(if state.is_some() { Exposure::Settled } else { Exposure::Beam });
        let hints = Hints { lines, are_urgent: state.is_some() };
        self.window.show(self.view.render_bare(picture, hints, &own, self.window.size()));
    }
}
