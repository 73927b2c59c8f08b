//! The programs in a file that is not text, listed so that they can be checked.

use super::{Content, Opened, tape};
use crate::basic::{Listing, Program};
use crate::setup::Setup;

impl Opened {
    /// The first `most` programs of a tape, or the one in a snapshot or a tokenized file.
    pub fn stored_listings(&self, setup: &Setup, most: usize) -> impl Iterator<Item = Listing> {
        let mut setup = setup.clone();
        match &self.content {
            Content::Tape(file) => setup.model = setup.model.or(file.tape.model()),
            // A snapshot stays in the BASIC that it is in, whatever machine it is moved to.
            Content::Snapshot(snapshot) => {
                let own = snapshot.setup();
                setup = Setup { model: own.model, usr0: own.usr0, ..setup.or(&own) };
            }
            _ => {}
        }
        let may_be_merged = self.content.programs().take(most).any(|program| program.merges());
        self.content.programs().take(most).zip(1..).map(move |(program, number)| {
            let name = match number {
                1 => self.name.clone(),
                _ => format!("{}, program {number}", self.name),
            };
            Listing::of_program(&name, program, &setup, may_be_merged)
        })
    }
}

impl Content {
    /// The programs that are in it already tokenized.
    pub fn programs(&self) -> Box<dyn Iterator<Item = Program> + '_> {
        match self {
            Content::Program(program) => Box::new([program.clone()].into_iter()),
            Content::Tape(file) => Box::new(tape::programs(&file.tape)),
            Content::Snapshot(it) => Box::new(Program::in_memory(&it.machine).into_iter()),
            Content::Text(_) | Content::Screen(_) | Content::Cartridge(_) => {
                Box::new(std::iter::empty())
            }
        }
    }
}
