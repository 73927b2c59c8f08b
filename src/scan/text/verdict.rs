//! What the ROM says of a reading.

use std::collections::HashMap;

use crate::basic::keyword::{LOAD, MERGE, PLAY, SAVE, SPECTRUM, VERIFY};
use crate::basic::{Judge, Role, Symbol, statements};
use crate::machine::Model;

pub enum Verdict {
    /// As it would be stored.
    Accepted(Vec<u8>),
    /// After this share of the line.
    Refused(f32),
    /// It has Interface 1's `LOAD *`, which is not for this ROM to judge.
    Unjudged,
}

/// For a 48K, and for a 128K once a line has needed one.
#[derive(Default)]
pub struct Judges(HashMap<Model, Judge>);

impl Judges {
    pub fn verdict(&mut self, bytes: &[u8]) -> Verdict {
        let needs_128 =
            statements(bytes).iter().any(|it| matches!(it.command, Some(PLAY | SPECTRUM)));
        let model = if needs_128 { Model::Spectrum128 } else { Model::Spectrum48 };
        let judge = self.0.entry(model).or_insert_with(|| Judge::new(model));
        // Its patience is meant for one reading of one file, and each line's tries have their own limit.
        if judge.is_exhausted() {
            *judge = Judge::new(model);
        }
        match judge.check(bytes) {
            Ok(line) => Verdict::Accepted(line.bytes),
            Err(refusal) => match bytes.get(refusal.at.saturating_sub(1)..) {
                Some([LOAD | SAVE | VERIFY | MERGE, b'*', ..]) => Verdict::Unjudged,
                _ => Verdict::Refused(refusal.at as f32 / bytes.len().max(1) as f32),
            },
        }
    }

    /// The lines, variables and functions that a line names.
    pub fn symbols(&mut self, bytes: &[u8]) -> Vec<(Symbol, Role)> {
        let statements = match self.verdict(bytes) {
            Verdict::Accepted(stored) => statements(&stored),
            _ => statements(bytes),
        };
        let mentions = statements.iter().flat_map(|it| it.symbols());
        mentions.map(|(symbol, role, _)| (symbol, role)).collect()
    }
}
