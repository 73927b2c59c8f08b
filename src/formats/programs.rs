//! The programs in a file that is not text, listed so that they can be checked.

use super::{Content, Opened, tape};
use crate::basic::{Listing, Program, ReadOptions, console};

impl Opened {
    /// The first `most` programs of a tape, or the one in a snapshot or a tokenized file.
    pub fn stored_listings(
        &self,
        options: ReadOptions,
        most: usize,
    ) -> impl Iterator<Item = Listing> {
        let (model, rom_fix) = match &self.content {
            Content::Program(program) => (Some(program.model()), None),
            Content::Tape(file) => (file.tape.model(), None),
            Content::Snapshot(snapshot) => {
                let machine = &snapshot.machine;
                let own = machine.model();
                let model = if console::is_in_128_basic(machine) { own } else { own.in_48_basic() };
                (Some(model), Some(machine.memory.rom_fix()))
            }
            Content::Text(_) | Content::Screen(_) | Content::Cartridge(_) => (None, None),
        };
        // A snapshot stays in the BASIC that it is in, whatever machine it is moved to.
        let is_snapshot = matches!(self.content, Content::Snapshot(..));
        let model = options.model.filter(|_| !is_snapshot).or(model);
        let options = ReadOptions { model, rom_fix: options.rom_fix.or(rom_fix), ..options };
        let may_be_merged = self.content.programs().take(most).any(|program| program.merges());
        self.content.programs().take(most).zip(1..).map(move |(program, number)| {
            let name = match number {
                1 => self.name.clone(),
                _ => format!("{}, program {number}", self.name),
            };
            let options = ReadOptions { model: model.or(Some(program.model())), ..options };
            Listing::of_program(&name, program, options, may_be_merged)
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
