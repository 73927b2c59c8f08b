//! The player, fed the events that a window gives.

mod keeping;
mod menus;
mod playing;

use std::path::PathBuf;

use super::{Command, Event, FileUse, HostKey, Options, Panel, Player};
use crate::driver::Probes;
use crate::machine::Model;
use crate::setup::Setup;
use crate::test_support::hosting::{Quiet, after_in, tap};

/// A player that keeps one host, as a window does.
struct Session {
    player: Player,
    host: Quiet,
}

impl Session {
    fn at_prompt(model: Model, mut host: Quiet) -> Self {
        let setup = Setup { model: Some(model), ..Setup::default() };
        let (loaded, settings) = (setup.switch_on().unwrap(), host.settings.clone());
        let probes = Probes { saved: Some(Vec::new()), ..Probes::default() };
        let player = Player::new(
            loaded,
            probes,
            Options { setup, settings, ..Options::default() },
            &mut host,
        );
        let mut session = Self { player, host };
        session.wait(5);
        session
    }

    /// In the editor, with no program.
    fn editing(model: Model) -> Self {
        let mut session = Self::at_prompt(model, Quiet::default());
        if model.rom().editor.is_some() {
            session.press(&[HostKey::Down, HostKey::Enter]);
            session.wait(100);
        }
        session
    }

    fn running(text: &str) -> Self {
        let mut session = Self::editing(Model::default());
        session.open("a.bas", text);
        session
    }

    /// Closes the window, and opens another.
    fn restart(mut self) -> Self {
        self.player.finish(&mut self.host);
        Self::at_prompt(Model::default(), self.host)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.host.folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    fn open(&mut self, name: &str, content: impl AsRef<[u8]>) -> String {
        self.run(Command::UseFile(FileUse::Open, self.write(name, content)));
        self.wait(60)
    }

    fn run(&mut self, command: Command) {
        self.player.run_command(command, &mut self.host);
    }

    /// Returns the screen.
    fn after(&mut self, events: &[Event], frames: usize) -> String {
        after_in(&mut self.host, &mut self.player, events, frames)
    }

    fn wait(&mut self, frames: usize) -> String {
        self.after(&[], frames)
    }

    fn press(&mut self, keys: &[HostKey]) {
        keys.iter().for_each(|&key| _ = self.after(&[Event::Down(key), Event::Up(key)], 12));
    }

    fn type_text(&mut self, text: &str) -> String {
        text.chars().for_each(|character| _ = self.after(&tap(character), 1));
        self.wait(100 + 4 * text.len())
    }

    /// Clicks the row of the open panel whose label begins so.
    fn choose(&mut self, label: &str) {
        let rows = &self.player.panel().and_then(Panel::list).unwrap().rows;
        let index = rows.iter().position(|row| row.label.starts_with(label)).expect(label);
        self.after(&[Event::Press(super::Button::Left, super::Spot::Row(index))], 0);
    }

    /// The numbered lines of each kept program, in order of name.
    fn kept(&self) -> Vec<String> {
        let entries = super::kept_programs::all(super::Host::storage(&self.host));
        let texts = entries.iter().map(|entry| std::fs::read_to_string(&entry.path).unwrap());
        let lines = |text: String| {
            text.lines()
                .filter(|it| !it.starts_with('#'))
                .map(str::trim)
                .collect::<Vec<_>>()
                .join("|")
        };
        let mut kept: Vec<_> = texts.map(lines).collect();
        kept.sort();
        kept
    }
}
