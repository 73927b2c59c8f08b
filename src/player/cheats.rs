//! POKEs that are typed in, and the cheats of a `.pok` file.

use std::path::Path;

use super::commands::{Done, say};
use super::panels::{Dialog, Field, FieldUse, Panel, Row};
use super::{Command, FileUse, Host, Player};
use crate::error::Error;
use crate::formats::pok::{self, Trainer};
use crate::formats::text;
use crate::setup::Poke;

pub struct Cheat {
    trainer: Trainer,
    /// While it is on, the POKEs that turn it off.
    pub undo: Option<Vec<Poke>>,
}

impl Player {
    pub(super) fn pokes_dialog(&self) -> Dialog {
        let cheats = self.cheats.iter().enumerate().map(|(index, cheat)| {
            Row::new(&cheat.trainer.name, Command::Cheat(index)).checked(cheat.undo.is_some())
        });
        let open = Row::new("Open a .pok file…", Command::Choose(FileUse::Pokes)).with_separator();
        Dialog::new("POKEs", "Type an address and a value, such as 35899,0.", cheats.chain([open]))
            .with_field(Field::new(FieldUse::Poke, "POKE", ""))
    }

    pub(super) fn open_pokes(&mut self, path: &Path, host: &mut dyn Host) -> Done {
        let source = text(&path.display().to_string(), &host.storage().read(path)?)?;
        let trainers = pok::read(&source)?.into_iter();
        self.cheats = trainers.map(|trainer| Cheat { trainer, undo: None }).collect();
        self.show_cheat(0);
        Ok(None)
    }

    pub(super) fn poke(&mut self, text: &str, host: &mut dyn Host) -> Done {
        let poke = Poke::parse(text)?;
        self.end_recording(host);
        let before = self.driver.apply_poke(poke).value;
        say(format!("{} was {before}, and is now {}", poke.address, poke.value))
    }

    pub(super) fn toggle_cheat(&mut self, index: usize, host: &mut dyn Host) -> Done {
        self.end_recording(host);
        let cheat = &mut self.cheats[index];
        if let Some(undo) = cheat.undo.take() {
            undo.into_iter().rev().for_each(|poke| _ = self.driver.apply_poke(poke));
        } else if cheat.trainer.asked.is_empty() {
            self.turn_cheat_on(index, 0);
        } else {
            let dialog = Dialog::new(&cheat.trainer.name, "Give a number from 0 to 255.", []);
            let field = Field::new(FieldUse::CheatValue(index), "POKE", "");
            self.show(Panel::Dialog(dialog.with_field(field)));
            return Ok(None);
        }
        self.show_cheat(index);
        Ok(None)
    }

    pub(super) fn give_cheat_value(&mut self, index: usize, text: &str) -> Done {
        let value = text.trim().parse().map_err(|_| Error::input("that is not from 0 to 255"))?;
        self.turn_cheat_on(index, value);
        self.show_cheat(index);
        Ok(None)
    }

    /// `value` goes wherever the cheat asks for one.
    fn turn_cheat_on(&mut self, index: usize, value: u8) {
        let Cheat { trainer, undo } = &mut self.cheats[index];
        let asked = trainer.asked.iter().map(|&poke| Poke { value, ..poke });
        let pokes = trainer.pokes.iter().copied().chain(asked);
        *undo = Some(pokes.map(|poke| self.driver.apply_poke(poke)).collect());
    }

    fn show_cheat(&mut self, index: usize) {
        let mut dialog = self.pokes_dialog();
        dialog.list.selected = Some(index);
        self.show(Panel::Dialog(dialog));
    }
}
