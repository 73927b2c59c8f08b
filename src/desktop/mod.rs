//! The window and the sound device, around a [`Player`].

#[cfg(feature = "audio")]
mod audio;
mod background;
mod gamepad;
mod host;
mod keys;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(test)]
mod tests;
mod view;
mod window;
#[cfg(windows)]
mod windows;
#[cfg(not(any(windows, target_os = "macos")))]
mod x11;

use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
pub use window::use_no_input_method;

use crate::diagnostic::{Code, Diagnostic};
use crate::driver::{Driver, Loaded, Probes, Target};
use crate::error::Result;
use crate::player::{self, Command, Event, FileUse, Host, Player, Request};

use background::{Background, Message};
use host::Desktop;
#[cfg(target_os = "macos")]
use macos as system;
use view::{LEAST_SIZE, Size, View};
use window::Window;
#[cfg(windows)]
use windows as system;
#[cfg(not(any(windows, target_os = "macos")))]
use x11 as system;

/// A program that is being hurried runs for this long between two pictures.
const TIME_TO_HURRY: Duration = Duration::from_millis(15);

pub struct Options {
    pub player: player::Options,
    /// With none, the window is as large as suits the screen.
    pub scale: Option<u8>,
    pub watch: bool,
    /// Keeps a diagnostic where it can be read in full, such as a terminal.
    pub log: fn(&Diagnostic),
}

/// What the command line has asked a run to make, and when it is to stop.
pub trait Outputs {
    /// Records the frame that has just ended. Returns notices.
    fn add_frame(&mut self, driver: &Driver, probes: &mut Probes) -> Result<Vec<Diagnostic>>;
    fn has_ended(&mut self, driver: &Driver) -> bool;
    /// From now on, what SAVE saves is named after this. Returns notices.
    fn name_saves(&mut self, stem: String) -> Result<Vec<Diagnostic>>;
}

/// A player in a window. Its owner calls [`Self::take_turn`] again and again.
pub struct App<'a> {
    pub player: Player,
    /// None once it has been closed.
    window: Option<Window>,
    view: View,
    desktop: Desktop<'a>,
    background: Background,
    watches: bool,
    log: fn(&Diagnostic),
    /// The open file, as it was at the last turn.
    followed: Option<Target>,
    /// The window's size at the start, and the last that it had outside full screen.
    sizes: [Size; 2],
    last_turn: Instant,
}

impl<'a> App<'a> {
    /// It fails if there can be no window.
    pub fn open(
        loaded: Loaded,
        options: Options,
        outputs: Option<&'a mut dyn Outputs>,
    ) -> Result<Self> {
        let Options { player, scale, watch, log } = options;
        let view = View::default();
        let origin = loaded.driver.origin();
        let size_for = |screen: Option<Size>| match player.settings.window_size {
            Some((width, height)) if scale.is_none() => {
                let most = screen.unwrap_or((i32::MAX, i32::MAX));
                (
                    i32::from(width).min(most.0).max(LEAST_SIZE.0),
                    i32::from(height).min(most.1).max(LEAST_SIZE.1),
                )
            }
            _ => view.first_size(scale, screen, &origin.directives().hints),
        };
        let window = Window::open(&origin.name, size_for)?;
        let desktop = Desktop::new(outputs);
        if desktop.is_silent() {
            log(&Diagnostic::note(Code::Sound, "there is no sound, until a device can be opened"));
        }
        Ok(Self {
            player: Player::new(loaded, player, &desktop),
            sizes: [window.size(); 2],
            window: Some(window),
            view,
            desktop,
            background: Background::new(),
            watches: watch,
            log,
            followed: None,
            last_turn: Instant::now(),
        })
    }

    /// Takes input, runs the frames that are due, and draws. Returns how long it is until the next
    /// turn, or none when the window has been closed or the run is over.
    pub fn take_turn(&mut self) -> Option<Duration> {
        while let Some(message) = self.background.next() {
            self.receive(message);
        }
        let window = self.window.as_mut().filter(|window| window.is_open())?;
        self.player.handle(&window.events(&mut self.view), &mut self.desktop);
        if window.take_full_screen_switch() {
            self.player.run_command(Command::FullScreen, &mut self.desktop);
        }
        if let Some(path) = window.take_dropped_file() {
            self.player.run_command(Command::UseFile(FileUse::Open, path), &mut self.desktop);
        }
        // Whoever watches a file or debugs it is at their editor.
        let is_for_editor = self.watches || self.player.engine.debugger().is_some();
        self.player.is_unattended = window.is_left() && !is_for_editor;
        self.carry_out_requests()?;
        self.follow_open_file();
        if self.desktop.has_ended(self.player.driver()) {
            return None;
        }
        let now = Instant::now();
        self.desktop.deadline = now + TIME_TO_HURRY;
        let elapsed = now - std::mem::replace(&mut self.last_turn, now);
        let wait = self.player.advance(elapsed, &mut self.desktop);
        self.player.captures = self.desktop.captures.iter().map(|it| it.medium).collect();
        self.player.notices.log.drain(..).for_each(|notice| (self.log)(&notice));

        let window = self.window.as_mut()?;
        let scene = self.player.scene();
        if window.set_full_screen(scene.settings.is_full_screen).is_none() {
            self.player
                .notices
                .confirm("On this system, use the window's own button for full screen");
        }
        if !scene.settings.is_full_screen && !window.fills_screen {
            self.sizes[1] = window.size();
        }
        window.set_title(&view::title(&scene));
        let is_silent = self.desktop.is_silent();
        window.show(self.view.render(scene, self.player.picture(), window.size(), is_silent));
        Some(wait.saturating_sub(now.elapsed()))
    }

    pub fn is_open(&self) -> bool {
        self.window.is_some()
    }

    /// Begins afresh in the same window.
    pub fn restart(&mut self, loaded: Loaded, options: player::Options) {
        self.player.keep_work(&mut self.desktop);
        self.player = Player::new(loaded, options, &self.desktop);
    }

    /// Keeps the user's work. Gives the first thing that went wrong in the whole run.
    pub fn close(&mut self) -> Result<()> {
        self.window = None;
        if let [first, (width, height)] = self.sizes
            && first != (width, height)
        {
            let size = Some((width as u16, height as u16));
            let kept =
                self.player.change_setting(|it| it.window_size = size, self.desktop.storage());
            self.player.notices.tell(&kept.err().map(|it| it.as_warning()));
        }
        self.player.keep_work(&mut self.desktop);
        let recorded = self.player.finish_rzx(self.desktop.storage());
        self.player.notices.log.drain(..).for_each(|notice| (self.log)(&notice));
        self.desktop.finish().and(recorded)
    }

    /// None if the user has asked to quit.
    fn carry_out_requests(&mut self) -> Option<()> {
        for request in std::mem::take(&mut self.player.requests) {
            match request {
                Request::Quit => return None,
                Request::ChooseFile(purpose, folder) => {
                    self.background.choose_file(purpose, folder)
                }
                Request::Scan(name, file) => self.background.scan(name, file),
                Request::ReadClipboard => self.background.read_clipboard(),
                Request::WriteClipboard(text) => {
                    let is_done = self.background.write_clipboard(text);
                    self.player.notices.confirm(if is_done {
                        "Copied"
                    } else {
                        "There is no clipboard"
                    });
                }
                Request::ToggleCapture(medium) => {
                    let done =
                        self.desktop.toggle_capture(medium, &self.player.engine.file().stem());
                    self.player.notices.conclude(done.and_then(player::say));
                }
            }
        }
        Some(())
    }

    /// Another file may be open, whether by the user's choice or by rewinding.
    fn follow_open_file(&mut self) {
        if self.followed.as_ref() == self.player.target() {
            return;
        }
        self.followed = self.player.target().cloned();
        if let Some(outputs) = &mut self.desktop.outputs {
            let flushed = outputs.name_saves(self.player.engine.file().stem());
            self.player.notices.tell(&self.desktop.carry_on(flushed));
        }
        self.watch();
    }

    fn watch(&mut self) {
        // A kept program is written after every line, and must not be run each time.
        let storage = self.desktop.storage();
        let path = match self.player.target() {
            Some(Target::File(path)) if self.watches && !storage.is_own(path) => Some(&**path),
            _ => None,
        };
        self.background.watch(path, &self.player.engine.file().setup);
    }

    fn receive(&mut self, message: Message) {
        let Self { player, desktop, .. } = self;
        match message {
            Message::FileDialogClosed(command) => {
                // The dialog may have taken the release of the key that opened it.
                player.handle(&[Event::FocusLost], desktop);
                command.into_iter().for_each(|command| player.run_command(command, desktop));
            }
            Message::Clipboard(None) => player.notices.confirm("There is no text on the clipboard"),
            Message::Clipboard(Some(text)) => player.paste(&text, desktop),
            Message::FileSaved => {
                // The listing may name other files now.
                self.watch();
                self.player.run_command(Command::Reload, &mut self.desktop);
            }
            Message::ScanProgress(percent) => player.scan_progress = Some(percent),
            Message::Scanned(name, read) => {
                player.scan_progress = None;
                player.take_scan(name, read, desktop.storage());
            }
            Message::Gamepad(stick) => player.handle(&[Event::Gamepad(stick)], desktop),
        }
    }
}
