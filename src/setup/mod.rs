//! Everything that decides how a run starts.
//!
//! The table in [`Setup::fields`] gives each option its name. Directives, scripts, `launch`, the page
//! and the recorder all read and write options through it, so none of them has a list of its own.

mod dialect;
mod field;
mod json;
mod poke;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use dialect::Dialect;
pub use field::Kind;
pub use poke::Poke;

use crate::error::{Error, Result};
use crate::machine::{Joystick, Model, RomFix};
use field::Field;

/// Whatever is none is left to the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Setup {
    pub dialect: Option<Dialect>,
    /// Lines that the ROM refuses are kept, with a warning.
    pub force: Option<bool>,
    pub model: Option<Model>,
    /// A 128K starts in 48 BASIC, with its paging still on.
    pub usr0: Option<bool>,
    pub rom: Option<NamedFile>,
    pub rom_fix: Option<RomFix>,
    pub issue2: Option<bool>,
    /// Late timing, on the models that had it.
    pub late: Option<bool>,
    pub mouse: Option<bool>,
    /// If these are left open, a program that needs one gets it.
    pub ulaplus: Option<bool>,
    pub turbosound: Option<bool>,
    /// `Some(None)` asks for no joystick, even if the file has one.
    pub joystick: Option<Option<Joystick>>,
    /// A tape to put in the deck, in place of the file's own.
    pub tape: Option<NamedFile>,
    /// A disk to put in the drive, in place of the file's own.
    pub disk: Option<NamedFile>,
    /// An assembler's symbols or source maps.
    pub symbols: Vec<NamedFile>,
    pub no_fast_load: Option<bool>,
    /// A snapshot keeps its own, and anything else starts from 0.
    pub seed: Option<u32>,
    /// They are made once the program has loaded.
    pub pokes: Vec<Poke>,
}

/// A file that an option names.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NamedFile {
    /// Its path, where there are paths.
    pub name: String,
    pub bytes: Arc<[u8]>,
}

impl std::fmt::Debug for NamedFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.name.fmt(f)
    }
}

/// Reads the file that an option's value names.
pub type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<NamedFile>;

/// One value of one option, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionValue {
    pub name: &'static str,
    pub kind: Kind,
    pub text: String,
}

impl Setup {
    fn fields(&mut self) -> Vec<(&'static str, &mut dyn Field)> {
        // With no `..` here, the compiler asks for a new field's row.
        let Self {
            dialect,
            force,
            model,
            usr0,
            rom,
            rom_fix,
            issue2,
            late,
            mouse,
            ulaplus,
            turbosound,
            joystick,
            tape,
            disk,
            symbols,
            no_fast_load,
            seed,
            pokes,
        } = self;
        vec![
            ("dialect", dialect),
            ("force", force),
            ("machine", model),
            ("usr0", usr0),
            ("rom", rom),
            ("rom-fix", rom_fix),
            ("issue2", issue2),
            ("late", late),
            ("mouse", mouse),
            ("ulaplus", ulaplus),
            ("turbosound", turbosound),
            ("joystick", joystick),
            ("tape", tape),
            ("disk", disk),
            ("symbols", symbols),
            ("no-fast-load", no_fast_load),
            ("seed", seed),
            ("poke", pokes),
        ]
    }

    /// The name and the kind of every option.
    pub fn options() -> Vec<(&'static str, Kind)> {
        Self::default().fields().into_iter().map(|(name, field)| (name, field.kind())).collect()
    }

    /// Gives an option the value that `text` spells. The error says what the value may be.
    pub fn set(&mut self, name: &str, text: &str, read: ReadFile) -> Result<()> {
        match self.fields().into_iter().find(|(known, _)| *known == name) {
            Some((_, field)) => field.set(text, read),
            None => Err(Error::input(format!("there is no option called `{name}`"))),
        }
    }

    /// All that has been set, as [`Self::set`] takes it.
    pub fn values(&self) -> Vec<OptionValue> {
        let mut values = Vec::new();
        for (name, field) in self.clone().fields() {
            let kind = field.kind();
            values.extend(field.texts().into_iter().map(|text| OptionValue { name, kind, text }));
        }
        values
    }

    /// This set-up, with `weaker` deciding whatever it leaves open.
    pub fn or(&self, weaker: &Self) -> Self {
        let mut merged = self.clone();
        for ((_, own), (_, other)) in merged.fields().into_iter().zip(weaker.clone().fields()) {
            own.fill_from(other);
        }
        merged
    }

    /// The files that its options name, each with the option's name.
    pub fn files_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut NamedFile)> {
        let fields = self.fields().into_iter();
        fields.flat_map(|(name, field)| field.files_mut().iter_mut().map(move |file| (name, file)))
    }

    pub fn is_usr0(&self) -> bool {
        self.usr0 == Some(true)
    }

    pub fn is_forced(&self) -> bool {
        self.force == Some(true)
    }
}
