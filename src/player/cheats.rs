//! The cheats of a `.pok` file, and POKEs that are typed in.

use std::path::Path;

use super::engine::Engine;
use super::host::Storage;
use crate::driver::Input;
use crate::error::Result;
use crate::formats::pok::{self, Trainer};
use crate::formats::text;
use crate::setup::Poke;

pub struct Cheat {
    pub trainer: Trainer,
    /// While it is on, the POKEs that turn it off.
    pub undo: Option<Vec<Poke>>,
}

pub fn read(path: &Path, storage: &dyn Storage) -> Result<Vec<Cheat>> {
    let source = text(&path.display().to_string(), &storage.read(path)?)?;
    Ok(pok::read(&source)?.into_iter().map(|trainer| Cheat { trainer, undo: None }).collect())
}

/// Returns the POKE that would undo it.
pub fn poke(poke: Poke, engine: &mut Engine) -> Result<Poke> {
    let undo = engine.driver().undoing(poke);
    engine.apply(Input::Poke(poke)).map(|()| undo)
}

impl Cheat {
    pub fn needs_value(&self) -> bool {
        self.undo.is_none() && !self.trainer.asked.is_empty()
    }

    /// Turns it on or off. `value` goes wherever it asks for one.
    pub fn toggle(&mut self, value: u8, engine: &mut Engine) -> Result<()> {
        if let Some(undo) = self.undo.take() {
            return undo.into_iter().rev().try_for_each(|it| engine.apply(Input::Poke(it)));
        }
        let asked = self.trainer.asked.iter().map(|&it| Poke { value, ..it });
        for it in self.trainer.pokes.iter().copied().chain(asked) {
            let undo = poke(it, engine)?;
            self.undo.get_or_insert_default().push(undo);
        }
        Ok(())
    }
}
