//! How each type of option is read from text, and written as text.

use std::any::Any;

use super::{Dialect, NamedFile, Poke, ReadFile};
use crate::error::{Error, Result};
use crate::machine::{Joystick, Model, RomFix};

/// What an option's value looks like. A spelling that quotes or types its values goes by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `on` or `off`.
    Switch,
    Number,
    Word,
    File,
    /// A file, which may be given any number of times.
    Files,
    /// The option may be given any number of times.
    List,
}

/// One of a set-up's fields, whatever its type.
pub(super) trait Field: Any {
    fn kind(&self) -> Kind;
    fn set(&mut self, text: &str, read: ReadFile) -> Result<()>;
    fn texts(&self) -> Vec<String>;
    /// Takes the value of the same field in another set-up, unless it has one.
    fn fill_from(&mut self, other: &dyn Any);

    fn files_mut(&mut self) -> &mut [NamedFile] {
        &mut []
    }
}

trait Value: Clone + 'static {
    const KIND: Kind = Kind::Word;
    fn parse(text: &str, read: ReadFile) -> Result<Self>;
    fn text(&self) -> String;
}

impl<T: Value> Field for Option<T> {
    fn kind(&self) -> Kind {
        T::KIND
    }

    fn set(&mut self, text: &str, read: ReadFile) -> Result<()> {
        *self = Some(T::parse(text, read)?);
        Ok(())
    }

    fn texts(&self) -> Vec<String> {
        self.iter().map(T::text).collect()
    }

    fn fill_from(&mut self, other: &dyn Any) {
        *self = self.take().or_else(|| other.downcast_ref::<Self>()?.clone());
    }

    fn files_mut(&mut self) -> &mut [NamedFile] {
        let field: &mut dyn Any = self;
        field.downcast_mut::<Option<NamedFile>>().map_or(&mut [], Option::as_mut_slice)
    }
}

impl Field for Vec<NamedFile> {
    fn kind(&self) -> Kind {
        Kind::Files
    }

    fn set(&mut self, text: &str, read: ReadFile) -> Result<()> {
        self.push(read(text)?);
        Ok(())
    }

    fn texts(&self) -> Vec<String> {
        self.iter().map(NamedFile::text).collect()
    }

    fn fill_from(&mut self, other: &dyn Any) {
        self.extend(other.downcast_ref::<Self>().into_iter().flatten().cloned());
    }

    fn files_mut(&mut self) -> &mut [NamedFile] {
        self
    }
}

impl Field for Vec<Poke> {
    fn kind(&self) -> Kind {
        Kind::List
    }

    fn set(&mut self, text: &str, _: ReadFile) -> Result<()> {
        self.push(Poke::parse(text)?);
        Ok(())
    }

    fn texts(&self) -> Vec<String> {
        self.iter().map(Poke::to_string).collect()
    }

    /// Both are made, and the stronger set-up's have the last word.
    fn fill_from(&mut self, other: &dyn Any) {
        self.splice(..0, other.downcast_ref::<Self>().into_iter().flatten().copied());
    }
}

impl Value for bool {
    const KIND: Kind = Kind::Switch;

    fn parse(text: &str, _: ReadFile) -> Result<Self> {
        match &text.to_ascii_lowercase()[..] {
            "on" => Ok(true),
            "off" => Ok(false),
            _ => Err(Error::input("the value is `on` or `off`")),
        }
    }

    fn text(&self) -> String {
        if *self { "on" } else { "off" }.into()
    }
}

impl Value for u32 {
    const KIND: Kind = Kind::Number;

    fn parse(text: &str, _: ReadFile) -> Result<Self> {
        let number = match text.strip_prefix("0x") {
            Some(digits) => Self::from_str_radix(digits, 16),
            None => text.parse(),
        };
        number.map_err(|_| Error::input(format!("expected a whole number from 0 to {}", Self::MAX)))
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl Value for NamedFile {
    const KIND: Kind = Kind::File;

    fn parse(text: &str, read: ReadFile) -> Result<Self> {
        read(text)
    }

    fn text(&self) -> String {
        self.name.clone()
    }
}

impl Value for Model {
    fn parse(text: &str, _: ReadFile) -> Result<Self> {
        Self::named(text).map_err(Error::input)
    }

    fn text(&self) -> String {
        self.option_name().into()
    }
}

impl Value for RomFix {
    fn parse(text: &str, _: ReadFile) -> Result<Self> {
        Self::named(&text.to_ascii_lowercase()).map_err(Error::input)
    }

    fn text(&self) -> String {
        self.name().into()
    }
}

impl Value for Option<Joystick> {
    fn parse(text: &str, _: ReadFile) -> Result<Self> {
        match &text.to_ascii_lowercase()[..] {
            "none" => Ok(None),
            name => Joystick::named(name).map(Some).map_err(Error::input),
        }
    }

    fn text(&self) -> String {
        self.map_or("none", Joystick::name).into()
    }
}

impl Value for Dialect {
    fn parse(text: &str, _: ReadFile) -> Result<Self> {
        Self::named(&text.to_ascii_lowercase())
    }

    fn text(&self) -> String {
        self.to_string()
    }
}
