//! The player, fed the events that a window gives.

mod clicks;
mod disks;
mod keeping;
mod menus;
mod playing;
mod recordings;
mod scanning;

use super::{Button, Event, Host, HostKey, Panel, Spot, kept_programs};
use crate::machine::Model;
use crate::test_support::hosting::{TestHost, TestWindow};

impl TestWindow {
    /// In the editor, with no program.
    fn editing(model: Model) -> Self {
        let mut window = Self::at_prompt(TestHost::default(), model);
        if model.rom().editor.is_some() {
            window.press(&[HostKey::Down, HostKey::Enter]);
            window.wait(100);
        }
        window
    }

    /// Closes the window, and opens another.
    fn restart(mut self) -> Self {
        self.player.keep_work(&mut self.host);
        self.another()
    }

    fn another(&self) -> Self {
        Self::at_prompt(self.host.clone(), Model::Spectrum48)
    }

    /// Clicks the row of the open panel whose label begins so.
    fn choose(&mut self, label: &str) {
        let rows = &self.player.panel.as_deref().and_then(Panel::list).unwrap().rows;
        let index = rows.iter().position(|row| row.label.starts_with(label)).expect(label);
        self.after(&[Event::Press(Button::Left, Spot::Row(index))], 0);
    }

    /// The numbered lines of each kept program, in order.
    fn kept(&self) -> Vec<String> {
        let lines = |entry: super::Entry| {
            let text = std::fs::read_to_string(entry.path).unwrap();
            let lines = text.lines().filter(|it| !it.starts_with('#')).map(str::trim);
            lines.collect::<Vec<_>>().join("|")
        };
        let mut kept: Vec<_> =
            kept_programs::all(self.host.storage()).into_iter().map(lines).collect();
        kept.sort();
        kept
    }
}
