//! `--poke`.

use crate::cli::args::PokeArg;
use crate::cli::terminal;
use crate::diagnostic::{Code, Diagnostic};
use crate::error::Result;
use crate::files;
use crate::formats::pok;
use crate::formats::text;
use crate::setup::Poke;

/// Of a file, every cheat is taken that needs no value from the player.
pub fn read(args: &[PokeArg]) -> Result<Vec<Poke>> {
    let mut pokes = Vec::new();
    for arg in args {
        let path = match arg {
            PokeArg::One(poke) => {
                pokes.push(*poke);
                continue;
            }
            PokeArg::File(path) => path,
        };
        let source = text(&path.display().to_string(), &files::read(path)?)?;
        for trainer in pok::read(&source)? {
            let Some(asked) = trainer.asked.first() else {
                pokes.extend(trainer.pokes);
                continue;
            };
            let message = format!("\"{}\" is left out, because it asks for a value", trainer.name);
            let help = format!("give one with `--poke {},VALUE`", asked.address);
            terminal::report([&Diagnostic::note(Code::Poke, message)
                .in_source(&source)
                .with_help(help)]);
        }
    }
    Ok(pokes)
}
