//! The programs that are built into the binary.

use crate::error::{Error, Result};
use crate::formats::{Folder, Opened};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Game {
    pub name: &'static str,
    pub title: &'static str,
    file: &'static str,
    text: &'static str,
    /// The files that it names, and their bytes.
    companions: &'static [(&'static str, &'static [u8])],
}

macro_rules! game {
    ($name:literal, $title:literal, $file:literal) => {
        game!($name, $title, "", $file,)
    };
    ($name:literal, $title:literal, $folder:literal, $file:literal, $($other:literal),*) => {
        Game {
            name: $name,
            title: $title,
            file: $file,
            text: include_str!(concat!("../../programs/", $folder, $file)),
            companions: &[$(($other, include_bytes!(concat!("../../programs/", $folder, $other)))),*],
        }
    };
}

/// The first is the one that plain `typein` plays.
pub static GAMES: [Game; 4] = [
    game!("3d", "3-D Tic-Tac-Toe, by Warren Fricke", "3d-tic-tac-toe.bas"),
    game!("tic-tac-toe", "Tic-Tac-Toe", "tic-tac-toe.bas"),
    game!("3d-plus", "3-D Tic-Tac-Toe Plus", "3d-tic-tac-toe-plus.bas"),
    game!(
        "meteors",
        "Meteors",
        "meteors/",
        "meteors.bas",
        "graphics.bas",
        "scroll.bin",
        "title.png"
    ),
];

impl Game {
    /// The name and the text of its listing.
    pub fn listing(&self) -> (&'static str, &'static str) {
        (self.file, self.text)
    }

    pub fn open(&self) -> Result<Opened> {
        Opened::of_bytes(self.file, self.text.as_bytes())?.with_companions(self.file, &mut &*self)
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        let names = || GAMES.iter().map(|game| game.name).collect::<Vec<_>>().join(", ");
        GAMES
            .iter()
            .find(|game| game.name == name)
            .ok_or_else(|| Error::input(format!("the games are {}", names())))
    }
}

impl Folder for &Game {
    fn read(&mut self, path: &str) -> crate::formats::bytes::Result<Option<Vec<u8>>> {
        Ok(self.companions.iter().find(|(name, _)| *name == path).map(|(_, bytes)| bytes.to_vec()))
    }

    fn name_of(&self, path: &str) -> String {
        path.into()
    }
}
