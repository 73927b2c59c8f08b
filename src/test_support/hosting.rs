//! A player with no window.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, GAMES, Loaded, Probes, Target};
use crate::error::Result;
use crate::files::Disk;
use crate::player::{Event, FileUse, Host, HostKey, KeyboardMode, Medium, Options, Player};
use crate::player::{Settings, Sound, Storage};
use crate::setup::Setup;

/// A host with a data folder of its own, which goes when it does.
pub struct Quiet {
    pub folder: TempDir,
    disk: Disk,
    pub settings: Settings,
    pub saved_blocks: Vec<Vec<u8>>,
}

impl Default for Quiet {
    fn default() -> Self {
        let folder = TempDir::new().unwrap();
        let disk = Disk { data_folder: Some(folder.path().join("data")) };
        Self { folder, disk, settings: Settings::default(), saved_blocks: Vec::new() }
    }
}

impl Host for Quiet {
    fn after_frame(
        &mut self,
        _: &Driver,
        probes: &mut Probes,
        _: Option<Sound>,
    ) -> Vec<Diagnostic> {
        self.saved_blocks.extend(probes.saved.iter_mut().flat_map(std::mem::take));
        Vec::new()
    }

    fn has_ended(&mut self, _: &Driver) -> bool {
        false
    }

    fn has_time(&self) -> bool {
        false
    }

    fn random_seed(&mut self) -> u16 {
        0
    }

    fn log(&mut self, _: &Diagnostic) {}

    fn program_started(&mut self, _: &Target, _: &Setup) {}

    fn end_recording(&mut self, _: &Driver) -> Vec<Diagnostic> {
        Vec::new()
    }

    fn storage(&self) -> &dyn Storage {
        &self.disk
    }

    fn store_settings(&mut self, settings: &Settings) -> Result<()> {
        self.settings = settings.clone();
        Ok(())
    }

    fn toggle_capture(&mut self, _: Medium, stem: &str) -> Result<PathBuf> {
        Ok(stem.into())
    }

    fn is_capturing(&self, _: Medium) -> bool {
        false
    }

    fn choose_file(&mut self, _: FileUse, _: &Path) {}

    fn read_clipboard(&mut self) {}
}

/// It has run for a moment.
pub fn player(driver: Driver, keyboard: KeyboardMode) -> Player {
    let options = Options {
        target: Some(Target::Game(&GAMES[0])),
        keyboard: Some(keyboard),
        ..Options::default()
    };
    let loaded = Loaded { driver, notices: Vec::new() };
    let mut player = Player::new(loaded, Probes::default(), options, &mut Quiet::default());
    after(&mut player, &[], 20);
    player
}

/// The 3-D game.
pub fn game(keyboard: KeyboardMode) -> Player {
    player(Setup::default().load(GAMES[0].open().unwrap()).unwrap().driver, keyboard)
}

/// The screen so many frames after `events`.
pub fn after(player: &mut Player, events: &[Event], frames: usize) -> String {
    after_in(&mut Quiet::default(), player, events, frames)
}

pub fn after_in(
    host: &mut dyn Host,
    player: &mut Player,
    events: &[Event],
    frames: usize,
) -> String {
    player.handle(events, host);
    for _ in 0..frames {
        player.advance(host);
        player.handle(&[], host);
    }
    player.driver().screen_text().to_string()
}

/// A key a frame, as `xdotool type --delay 15` gives them.
pub fn type_fast(player: &mut Player, text: &str) {
    for character in text.chars() {
        after(player, &tap(character), 1);
    }
}

/// Which key sends a character is no matter.
pub fn tap(character: char) -> [Event; 3] {
    let key = if character == '\r' { HostKey::Enter } else { HostKey::Plain(b'a') };
    [Event::Down(key), Event::Text(character), Event::Up(key)]
}
