//! A player with no window.

use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, GAMES, Loaded, Probes, Setup, Target};
use crate::error::Result;
use crate::formats::Opened;
use crate::player::{Event, Host, HostKey, KeyboardMode, Options, Player, Sound};

#[derive(Default)]
pub struct Quiet {
    quick_save: Option<Vec<u8>>,
}

impl Host for Quiet {
    fn after_frame(&mut self, _: &Driver, _: &mut Probes, _: Option<Sound>) -> Vec<Diagnostic> {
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

    fn write_quick_save(&mut self, _: &Target, snapshot: &[u8]) -> Result<()> {
        self.quick_save = Some(snapshot.into());
        Ok(())
    }

    fn read_quick_save(&mut self, _: &Target) -> Result<Option<Opened>> {
        self.quick_save.as_ref().map(|bytes| Opened::of_bytes("quick save", bytes)).transpose()
    }

    fn export(&mut self, stem: &str, extension: &str, _: &[u8]) -> Result<String> {
        Ok(format!("{stem}.{extension}"))
    }

    fn choose_file(&mut self) {}

    fn read_clipboard(&mut self) {}
}

/// It has run for a moment.
pub fn player(driver: Driver, keyboard: KeyboardMode) -> Player {
    let options =
        Options { target: Target::Game(&GAMES[0]), setup: Setup::default(), speed: 1.0, keyboard };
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
        player.advance(1.0, host);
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
