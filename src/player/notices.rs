//! What the player has to say, and for how long.

use crate::diagnostic::Diagnostic;
use crate::error::Error;

/// In seconds.
const SHORTEST_STAY: f64 = 2.0;
const STAY_PER_CHARACTER: f64 = 0.04;
const MOST_NOTICES: usize = 3;

#[derive(Clone, PartialEq)]
pub enum Notice {
    /// What a command has done.
    Confirmation(String),
    Diagnostic(Box<Diagnostic>),
}

#[derive(Default)]
pub struct Notices {
    /// Each has the seconds that it has left.
    passing: Vec<(Notice, f64)>,
    pub error: Option<Error>,
}

impl Notices {
    pub fn report(&mut self, diagnostic: &Diagnostic) {
        let help = diagnostic.help.as_ref().map_or(0, String::len);
        self.add(Notice::Diagnostic(diagnostic.clone().into()), diagnostic.message.len() + help);
    }

    /// It takes the place of whatever was there.
    pub fn confirm(&mut self, text: &str) {
        self.passing.clear();
        self.add(Notice::Confirmation(text.into()), text.len());
    }

    fn add(&mut self, notice: Notice, length: usize) {
        self.passing.push((notice, SHORTEST_STAY + STAY_PER_CHARACTER * length as f64));
        self.passing.drain(..self.passing.len().saturating_sub(MOST_NOTICES));
    }

    pub fn grow_older(&mut self, seconds: f64) {
        self.passing.retain_mut(|(_, left)| {
            *left -= seconds;
            *left > 0.0
        });
    }

    pub fn passing(&self) -> impl Iterator<Item = &Notice> {
        self.passing.iter().map(|(notice, _)| notice)
    }
}
