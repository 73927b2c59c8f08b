//! What the player has to say, and for how long.

use super::{Command, Done, file_name};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::Error;

/// In seconds.
const SHORTEST_STAY: f64 = 2.0;
const STAY_PER_CHARACTER: f64 = 0.04;
const OFFER_STAY: f64 = 30.0;
const MOST_NOTICES: usize = 3;
/// The codes of notices that are for the log alone. A listing that asks for a corrected ROM is no
/// news to someone who only plays it, and a repeated save comes as an offer.
const UNSHOWN: [Code; 2] = [Code::RomFix, Code::RepeatedSave];

#[derive(Clone, PartialEq)]
pub enum Notice {
    Confirmation(Confirmation),
    Diagnostic(Box<Diagnostic>),
}

/// What a command has done.
#[derive(Clone, PartialEq)]
pub struct Confirmation {
    pub text: String,
    /// A command that the user may want next, and what it does, as the rest of a sentence. The front
    /// end names its key.
    pub next: Option<(Command, &'static str)>,
}

/// Something that one key or click will do.
#[derive(Clone, PartialEq)]
pub struct Offer {
    pub text: String,
    /// The words on its button.
    pub action: String,
    pub command: Command,
}

#[derive(Default)]
pub struct Notices {
    /// Each has the seconds that it has left.
    passing: Vec<(Notice, f64)>,
    /// The last is on show, and has the seconds that it has left.
    offers: Vec<(Offer, f64)>,
    pub(super) error: Option<Error>,
    /// For the host to take, and keep where they can be read in full, such as a terminal.
    pub log: Vec<Diagnostic>,
}

/// In plain sentences, with a file's name in place of its path.
pub fn in_sentences(diagnostic: &Diagnostic) -> String {
    let message = match diagnostic.file() {
        Some(file) => {
            let row = diagnostic.position().map(|it| format!(", row {}", it.start.0));
            let statement = statement_and_cause(diagnostic);
            let message = quoted(diagnostic.message());
            format!(
                "{}{}: {message}{}",
                file_name(file),
                row.unwrap_or_default(),
                statement.unwrap_or_default()
            )
        }
        None => sentence(diagnostic.message()),
    };
    diagnostic.help().map_or(message.clone(), |help| format!("{message}. {}", sentence(help)))
}

/// For an error in a run: the text that it points at, and its first note.
fn statement_and_cause(diagnostic: &Diagnostic) -> Option<String> {
    if diagnostic.code != Code::Report {
        return None;
    }
    let statement = diagnostic.source.as_ref()?.text.get(diagnostic.span.clone()?)?;
    let cause = diagnostic.notes.first().map(|note| format!("; {}", quoted(note)));
    Some(format!(", in “{statement}”{}", cause.unwrap_or_default()))
}

/// Words that were written for a terminal, with a capital letter and without backticks.
pub fn sentence(text: &str) -> String {
    let mut text = quoted(text);
    let first_word = text.split(' ').next().unwrap_or_default().trim_end_matches('.');
    let is_file_name = first_word.contains(['.', '/']);
    if let Some(first) = text.get_mut(..1)
        && !is_file_name
    {
        first.make_ascii_uppercase();
    }
    text
}

/// The same, for words that may begin with a variable's name.
pub fn quoted(text: &str) -> String {
    let mut quotes = ['“', '”'].into_iter().cycle();
    text.chars().filter_map(|it| if it == '`' { quotes.next() } else { Some(it) }).collect()
}

impl Notices {
    /// Shows and logs them.
    pub fn tell<'a>(&mut self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        for diagnostic in diagnostics {
            self.log.push(diagnostic.clone());
            self.show(diagnostic);
        }
    }

    /// An error stays on show until the user closes it, or does something that works.
    pub fn conclude(&mut self, done: Done) {
        match done {
            Ok(None) => {}
            Ok(Some(confirmation)) => {
                self.replace_confirmation(confirmation);
                self.error = None;
            }
            Err(error) => {
                self.log.extend_from_slice(error.diagnostics());
                self.error = Some(error);
            }
        }
    }

    pub(super) fn show(&mut self, diagnostic: &Diagnostic) {
        if diagnostic.code == Code::ScreenBug {
            self.offer(Some(Offer {
                text: "This program uses SCREEN$ in a way that the ROM gets wrong".into(),
                action: "Restart with the correction".into(),
                command: Command::RestartWith("rom-fix", "screen"),
            }));
        } else if !UNSHOWN.contains(&diagnostic.code) {
            self.add(Notice::Diagnostic(diagnostic.clone().into()));
        }
    }

    pub fn confirm(&mut self, text: &str) {
        self.replace_confirmation(Confirmation { text: text.into(), next: None });
    }

    fn replace_confirmation(&mut self, confirmation: Confirmation) {
        self.passing.retain(|(notice, _)| matches!(notice, Notice::Diagnostic(_)));
        self.add(Notice::Confirmation(confirmation));
    }

    fn add(&mut self, notice: Notice) {
        let to_read = |length: usize| SHORTEST_STAY + STAY_PER_CHARACTER * length as f64;
        let stay = match &notice {
            Notice::Confirmation(it) => {
                to_read(it.text.len() + it.next.as_ref().map_or(0, |it| it.1.len()))
            }
            // It lasts as the report on the screen does.
            Notice::Diagnostic(it) if it.code == Code::Report => f64::INFINITY,
            Notice::Diagnostic(it) => to_read(in_sentences(it).len()),
        };
        self.passing.push((notice, stay));
        self.passing.drain(..self.passing.len().saturating_sub(MOST_NOTICES));
    }

    /// It takes the place of an offer of the same kind, and any other waits behind it.
    pub(super) fn offer(&mut self, offer: Option<Offer>) {
        let Some(offer) = offer else { return };
        let kind = |offer: &Offer| std::mem::discriminant(&offer.command);
        self.offers.retain(|(old, _)| kind(old) != kind(&offer));
        self.offers.push((offer, OFFER_STAY));
    }

    pub(super) fn withdraw(&mut self, is_void: impl Fn(&Command) -> bool) {
        self.offers.retain(|(offer, _)| !is_void(&offer.command));
    }

    /// What the last command has said. It is then no longer on show.
    pub fn take_confirmation(&mut self) -> Option<Confirmation> {
        let mut taken = None;
        self.passing.retain(|(notice, _)| {
            let Notice::Confirmation(it) = notice else { return true };
            taken = Some(it.clone());
            false
        });
        taken
    }

    pub(super) fn offered(&self) -> Option<&Offer> {
        self.offers.last().map(|(offer, _)| offer)
    }

    pub(super) fn take_offer(&mut self) -> Option<Offer> {
        self.offers.pop().map(|(offer, _)| offer)
    }

    /// Unanswered, a kept program is offered again at the next start.
    pub(super) fn drop_lapsed_offer(&mut self) {
        self.offers.pop_if(|(_, left)| *left <= 0.0);
    }

    /// Call when the screen has no report.
    pub(super) fn drop_report(&mut self) {
        self.passing.retain(|(_, left)| left.is_finite());
    }

    /// Drops all that was about a program that has gone. Typed work can still be brought back.
    pub(super) fn clear(&mut self) {
        self.passing.clear();
        self.offers.retain(|(offer, _)| matches!(offer.command, Command::Restore(_)));
        self.error = None;
    }

    pub(super) fn grow_older(&mut self, seconds: f64) {
        self.passing.retain_mut(|(_, left)| {
            *left -= seconds;
            *left > 0.0
        });
        if let Some((_, left)) = self.offers.last_mut() {
            *left -= seconds;
        }
    }

    pub(super) fn passing(&self) -> impl Iterator<Item = &Notice> {
        self.passing.iter().map(|(notice, _)| notice)
    }
}
