//! A player with no window.

use std::path::PathBuf;

use tempfile::TempDir;

use crate::driver::{Driver, Probes, Target};
use crate::files::{self, UserFiles};
use crate::player::{AfterFrame, Command, Event, FileUse, Host, HostKey, Options, Player};
use crate::player::{Sound, Storage, StoredSettings};
use crate::setup::Setup;
use crate::timeline::Pacer;

/// A player that keeps one host, as a window does.
pub struct TestWindow {
    pub player: Player,
    pub host: TestHost,
}

/// Its folder lasts for as long as any window shares it.
#[derive(Clone)]
pub struct TestHost {
    pub folder: std::rc::Rc<TempDir>,
    user_files: UserFiles,
    pub saved_blocks: Vec<Vec<u8>>,
}

impl Default for TestHost {
    fn default() -> Self {
        let folder = TempDir::new().unwrap();
        let user_files = UserFiles {
            data_folder: Some(folder.path().join("data")),
            settings_file: Some(folder.path().join("settings.json")),
            working_folder: folder.path().into(),
        };
        Self { folder: folder.into(), user_files, saved_blocks: Vec::new() }
    }
}

impl TestHost {
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }
}

impl Host for TestHost {
    fn after_frame(&mut self, _: &Driver, probes: &mut Probes, _: Option<Sound>) -> AfterFrame {
        self.saved_blocks.extend(probes.saved.iter_mut().flat_map(std::mem::take));
        AfterFrame::default()
    }

    fn has_time(&self) -> bool {
        false
    }

    fn random_seed(&self) -> u16 {
        0
    }

    fn storage(&self) -> &dyn Storage {
        &self.user_files
    }
}

impl TestWindow {
    /// With the host's remembered settings, and before its first frame.
    pub fn new(host: TestHost, options: Options) -> Self {
        let (settings, _) = StoredSettings::read(host.storage());
        let opened = options.target.as_ref().map(|it| files::open_target(it).unwrap());
        let loaded = options.setup.load_or(opened, settings.machine).unwrap();
        let probes = Probes { saved: Some(Vec::new()), ..Probes::default() };
        Self { player: Player::new(loaded, Options { settings, probes, ..options }, &host), host }
    }

    pub fn at_prompt(host: TestHost, model: crate::Model) -> Self {
        let setup = Setup { model: Some(model), ..Setup::default() };
        let mut window = Self::new(host, Options { setup, ..Options::default() });
        window.wait(5);
        window
    }

    /// The listing is `a.bas`, and has run for a moment.
    pub fn running(text: &str) -> Self {
        let host = TestHost::default();
        let target = Some(Target::File(host.write("a.bas", text)));
        let mut window = Self::new(host, Options { target, ..Options::default() });
        window.wait(60);
        window
    }

    pub fn open(&mut self, name: &str, content: impl AsRef<[u8]>) -> String {
        self.run(Command::UseFile(FileUse::Open, self.host.write(name, content)));
        self.wait(60)
    }

    pub fn run(&mut self, command: Command) {
        self.player.run_command(command, &mut self.host);
    }

    /// The screen so many frames after `events`.
    pub fn after(&mut self, events: &[Event], frames: usize) -> String {
        self.player.handle(events, &mut self.host);
        for _ in 0..frames {
            self.player.advance(Pacer::frame_time(self.player.driver().model()), &mut self.host);
        }
        self.player.driver().screen_text().to_string()
    }

    pub fn wait(&mut self, frames: usize) -> String {
        self.after(&[], frames)
    }

    pub fn press(&mut self, keys: &[HostKey]) {
        keys.iter().for_each(|&key| _ = self.after(&[Event::Down(key), Event::Up(key)], 12));
    }

    /// A key a frame, as `xdotool type --delay 15` gives them. Then it waits for them to be taken.
    pub fn type_text(&mut self, text: &str) -> String {
        text.chars().for_each(|character| _ = self.after(&tap(character), 1));
        self.wait(100 + 4 * text.len())
    }
}

/// Which key sends a character is no matter.
pub fn tap(character: char) -> [Event; 3] {
    let key = if character == '\r' { HostKey::Enter } else { HostKey::Plain(b'a') };
    [Event::Down(key), Event::Text(character), Event::Up(key)]
}
