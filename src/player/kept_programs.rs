//! A program that is typed or changed is kept as a listing in the data folder, after every line.
//!
//! Each piece of work has one file, which follows it as it grows. When most of the program goes at
//! once, as at NEW or LOAD, the file is left as it was and later work gets another.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::host::{Entry, Host, Storage};
use super::kept_file::KeptFile;
use super::saving::listing_of;
use super::{Command, Offer, Player, file_name};
use crate::basic::Program;
use crate::diagnostic::Diagnostic;
use crate::driver::{Driver, Input, Probes};
use crate::error::Result;
use crate::formats;

pub const FOLDER: &str = "kept-programs";
/// This file in the folder holds the name of the listing to offer at the next start, or nothing.
const TO_OFFER: &str = "offer.txt";
/// The longest that the ROM is given to finish with what has been typed, in seconds.
const LONGEST_ENTRY: f64 = 10.0;

#[derive(Default)]
pub struct Work {
    /// The program when the editor last waited for a key.
    seen: Program,
    /// Where it is kept once it has been changed.
    pub file: KeptFile,
    has_failed: bool,
}

impl Work {
    pub fn of(driver: &Driver) -> Self {
        Self { seen: driver.program().unwrap_or_default(), ..Self::default() }
    }

    /// Looks at a machine that is at its prompt. Returns a notice if a change could not be kept.
    pub fn follow(
        &mut self,
        driver: &Driver,
        stem: &str,
        storage: &dyn Storage,
    ) -> Option<Diagnostic> {
        let program = driver.program().filter(|program| program.bytes != self.seen.bytes)?;
        let old = std::mem::replace(&mut self.seen, program);
        let remaining: HashSet<_> = self.seen.lines().map(|it| (it.number, it.body)).collect();
        let lost = old.lines().filter(|it| !remaining.contains(&(it.number, it.body))).count();
        // Entering a line gives no report. Whatever gives one has been run: LOAD, MERGE or POKE.
        let was_typed = driver.report().is_none() && !driver.is_starting_loaded_program();
        let is_same_work = 2 * lost < old.lines().count() || was_typed && lost <= 1;
        if !is_same_work || self.seen.bytes.is_empty() {
            self.file = KeptFile::default();
        }
        let was_commanded = driver.report().is_some_and(|report| report.line().is_none());
        let is_users = was_typed || self.file.path().is_some() || is_same_work && was_commanded;
        if !is_users {
            return None;
        }
        let error = self.write(listing_of(driver)?.into(), stem, storage).err()?;
        let warning = error.as_warning();
        let is_news = !std::mem::replace(&mut self.has_failed, true);
        is_news.then(|| warning.with_help("your program is not being kept, so save it yourself"))
    }

    fn write(&mut self, text: Vec<u8>, stem: &str, storage: &dyn Storage) -> Result<()> {
        let folder = storage.data_folder()?.join(FOLDER);
        let name = file_name(self.file.write(&folder.join(stem), "bas", text, storage)?);
        storage.write(&folder.join(TO_OFFER), name.as_bytes())
    }

    /// For when the program that was being worked on has left the machine.
    pub fn offer(&self) -> Option<Offer> {
        let file = self.file.path()?.into();
        Some(offer_to_restore(file, "The program that you typed has been kept".into()))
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

pub fn offer_from_last_time(storage: &dyn Storage) -> Option<Offer> {
    let name = storage.read(&storage.data_folder().ok()?.join(FOLDER).join(TO_OFFER)).ok()?;
    let is_named = |entry: &Entry| file_name(&entry.path).as_bytes() == name;
    let Entry { path, .. } = all(storage).into_iter().find(is_named)?;
    let text = format!("What you typed last time was kept, as {}", file_name(&path));
    Some(offer_to_restore(path, text))
}

fn offer_to_restore(file: PathBuf, text: String) -> Offer {
    Offer { text, action: "Bring it back".into(), command: Command::Restore(file) }
}

/// The user has answered the offer of this file. If that is not noted, it is offered once more.
pub fn offer_no_more(file: &Path, storage: &dyn Storage) {
    let _ = storage.replace(&file.with_file_name(TO_OFFER), file_name(file).as_bytes(), &[]);
}

impl Player {
    /// Call before the machine is given up. A copy of it takes the lines that are on their way in.
    pub fn keep_work(&mut self, host: &mut dyn Host) {
        self.finish_save(host);
        self.notices.tell(&self.disks.flush(host.storage()));
        let most_frames = self.driver().frames_in(LONGEST_ENTRY);
        if !self.editor.has_waited_within(most_frames) && !self.driver().has_queued_strokes() {
            return;
        }
        let stem = self.engine.file().stem();
        let mut ahead = self.driver().clone();
        let _ = ahead.apply(&Input::ReleaseAll);
        for _ in 0..most_frames {
            if ahead.is_at_prompt() {
                self.notices.tell(&self.work.follow(&ahead, &stem, host.storage()));
                if ahead.has_finished_typing() {
                    break;
                }
            }
            ahead.run(&mut Probes::default());
        }
    }
}
