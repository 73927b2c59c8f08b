//! The files and programs in what is not text, and listings of them that can be checked.

use std::ops::RangeInclusive;

use super::{Content, Opened, SavedFile, disk, tape};
use crate::basic::{Listing, Program, charset};
use crate::setup::Setup;

/// A file, with its numbers in `typein info`: those of its blocks on a tape, or its own on a disk.
pub type NumberedFile = (RangeInclusive<usize>, SavedFile);

impl Opened {
    /// The first `most` programs of a tape or a disk, or the one in a snapshot or a tokenized file.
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
            let name = match (number, &self.content, &program.name) {
                (_, Content::Disk(_), Some(name)) => {
                    format!("{}/{}", self.name, charset::display(name))
                }
                (1, ..) => self.name.clone(),
                _ => format!("{}, program {number}", self.name),
            };
            Listing::of_program(&name, program, &setup, may_be_merged)
        })
    }
}

impl Content {
    /// What is on a tape or a disk.
    pub fn files(&self) -> Box<dyn Iterator<Item = NumberedFile> + '_> {
        match self {
            Content::Tape(file) => Box::new(tape::files(&file.tape).map(|(at, mut saved)| {
                let mut heard = file.heard.get(at.clone()).into_iter().flatten();
                saved.damage = heard.find_map(|it| it.damage.clone()).or(saved.damage);
                (at.start() + 1..=at.end() + 1, saved)
            })),
            Content::Disk(it) => Box::new((1..).map(|number| number..=number).zip(disk::files(it))),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// The programs that are in it already tokenized.
    pub fn programs(&self) -> Box<dyn Iterator<Item = Program> + '_> {
        match self {
            Content::Program(program) => Box::new([program.clone()].into_iter()),
            Content::Snapshot(it) => Box::new(Program::in_memory(&it.machine).into_iter()),
            _ => Box::new(self.files().filter_map(|(_, file)| file.program())),
        }
    }
}
