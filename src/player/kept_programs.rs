//! A program that is typed or changed is kept as a listing in the data folder, after every line.
//!
//! Each piece of work has one file, which follows it as it grows. When most of the program goes at
//! once, as at NEW or LOAD, the file is left as it was and later work gets another.

use std::collections::HashSet;
use std::path::PathBuf;

use super::commands::{Done, say};
use super::saving::listing_of;
use super::{Command, Entry, Host, Offer, Player, Storage, file_name};
use crate::basic::{Listing, Program, ReadOptions};
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Probes, Target};
use crate::error::{Error, Result};
use crate::formats;
use crate::setup::Setup;

const FOLDER: &str = "kept-programs";
/// This file in the folder holds the name of the listing to offer at the next start, or nothing.
const TO_OFFER: &str = "offer.txt";
/// The longest that the ROM is given to finish with what has been typed, in seconds.
const LONGEST_ENTRY: f64 = 10.0;

#[derive(Default)]
pub struct Work {
    /// The program when the editor last waited for a key.
    seen: Program,
    /// Where it is kept, once it has been changed.
    file: Option<PathBuf>,
    has_failed: bool,
}

impl Work {
    pub fn of(driver: &Driver) -> Self {
        Self { seen: driver.program().unwrap_or_default(), ..Self::default() }
    }

    /// Looks at a machine that is at its prompt. Returns a notice if a change could not be kept.
    fn follow(&mut self, driver: &Driver, stem: &str, storage: &dyn Storage) -> Option<Diagnostic> {
        let program = driver.program().filter(|program| program.bytes != self.seen.bytes)?;
        let old = std::mem::replace(&mut self.seen, program);
        let remaining: HashSet<_> = self.seen.lines().map(|it| (it.number, it.body)).collect();
        let lost = old.lines().filter(|it| !remaining.contains(&(it.number, it.body))).count();
        // Entering a line gives no report. Whatever gives one has been run: LOAD, MERGE or POKE.
        let was_typed = driver.report().is_none() && !driver.is_starting_loaded_program();
        let is_same_work = 2 * lost < old.lines().count() || was_typed && lost <= 1;
        if !is_same_work || self.seen.bytes.is_empty() {
            self.file = None;
        }
        let was_commanded = driver.report().is_some_and(|report| report.line().is_none());
        let is_users = was_typed || self.file.is_some() || is_same_work && was_commanded;
        let text = listing_of(driver).filter(|_| is_users)?;
        let error = self.write(&text, stem, storage).err()?;
        let warning = error.as_warning();
        let is_news = !std::mem::replace(&mut self.has_failed, true);
        is_news.then(|| warning.with_help("your program is not being kept, so save it yourself"))
    }

    fn write(&mut self, text: &str, stem: &str, storage: &dyn Storage) -> Result<()> {
        let folder = storage.data_folder()?.join(FOLDER);
        let file = match self.file.clone() {
            Some(file) => storage.write(&file, text.as_bytes()).map(|()| file)?,
            None => storage.write_new(&folder.join(stem), "bas", text.as_bytes())?,
        };
        storage.write(&folder.join(TO_OFFER), file_name(self.file.insert(file)).as_bytes())
    }
}

/// The newest first.
pub fn all(storage: &dyn Storage) -> Vec<Entry> {
    let entries = storage.data_folder().and_then(|folder| storage.list(&folder.join(FOLDER)));
    let mut entries = entries.unwrap_or_default();
    entries.retain(|entry| formats::extension(&entry.path) == "bas");
    entries.sort_by_key(|entry| entry.age);
    entries
}

impl Player {
    /// Call when the machine is at its prompt, and the program may have changed.
    pub(super) fn keep_changes(&mut self, host: &mut dyn Host) {
        let failure = self.work.follow(&self.driver, &self.stem(), host.storage());
        self.tell(failure.as_slice(), host);
    }

    /// Call before the machine is given up. A copy of it takes the lines that are on their way in.
    pub fn keep_work(&mut self, host: &mut dyn Host) {
        self.finish_save(host);
        let most_frames = self.driver.frames_in(LONGEST_ENTRY);
        if u64::from(self.frames_since_editor) > most_frames && !self.driver.has_queued_strokes() {
            return;
        }
        let (mut ahead, stem) = (self.driver.clone(), self.stem());
        ahead.finger_up(|_| true);
        for _ in 0..most_frames {
            if ahead.is_at_prompt() {
                let failure = self.work.follow(&ahead, &stem, host.storage());
                self.tell(failure.as_slice(), host);
                if ahead.has_finished_typing() {
                    break;
                }
            }
            ahead.run(&mut Probes::default());
        }
    }

    /// Call when the program that was being worked on is about to leave the machine.
    pub(super) fn offer_work_back(&mut self) {
        if let Some(file) = self.work.file.clone() {
            self.offer_to_restore(file, "The program that you typed has been kept".into());
        }
    }

    pub(super) fn offer_kept_program(&mut self, host: &dyn Host) {
        let storage = host.storage();
        let name =
            storage.data_folder().and_then(|it| storage.read(&it.join(FOLDER).join(TO_OFFER)));
        let Ok(name) = name else { return };
        let is_named = |entry: &Entry| file_name(&entry.path).as_bytes() == name;
        if let Some(Entry { path, .. }) = all(storage).into_iter().find(is_named) {
            let text = format!("What you typed last time was kept, as {}", file_name(&path));
            self.offer_to_restore(path, text);
        }
    }

    fn offer_to_restore(&mut self, file: PathBuf, text: String) {
        let (action, command) = ("Bring it back".into(), Command::Restore(file));
        self.notices.make_offer(Offer { text, action, command });
    }

    /// The user has answered the offer. Returns what it would do.
    pub(super) fn withdraw_offer(&mut self, host: &dyn Host) -> Option<Command> {
        let command = self.notices.take_offer()?.command;
        if let Command::Restore(file) = &command {
            let marker = file.with_file_name(TO_OFFER);
            if host.storage().read(&marker).is_ok_and(|name| name == file_name(file).as_bytes()) {
                // At worst, it is offered once more.
                let _ = host.storage().write(&marker, &[]);
            }
        }
        Some(command)
    }

    /// Puts a kept program in the editor without running it. Further changes go to the same file.
    pub(super) fn restore(&mut self, file: PathBuf, host: &mut dyn Host) -> Done {
        self.keep_work(host);
        let name = file.display().to_string();
        let source = formats::text(&name, &host.storage().read(&file)?)?;
        let listing = Listing::read(source, ReadOptions::default());
        listing.require_no_errors()?;
        let setup = Setup { model: listing.directives.model, dialect: None, ..self.setup.clone() };
        let loaded =
            setup.load_into_editor(listing).map_err(|error| match error.diagnostics() {
                [only] if only.file().is_none() => Error::in_file(&name, only.summary()),
                _ => error,
            })?;
        self.replace_program(Some(Target::File(file.clone())), setup, loaded, host);
        self.work.file = Some(file);
        say("Your program is back. RUN starts it")
    }
}
