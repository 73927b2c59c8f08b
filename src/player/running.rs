//! Putting another program, or another machine, in place of the one that is running.

use std::path::PathBuf;

use super::editor_watch::EditorWatch;
use super::engine::Played;
use super::host::{Host, Storage};
use super::kept_file::KeptFile;
use super::kept_programs::Work;
use super::quick_saves::Slots;
use super::{Command, Done, JoystickKind, Offer, Player, Settings};
use super::{file_name, recent_files, say, scanning, sentence};
use crate::basic::{Listing, sysvar};
use crate::driver::{Driver, Input, InputPolicy, Loaded, Target};
use crate::error::{Error, Result};
use crate::formats::snapshot::Snapshot;
use crate::formats::{self, Content, Opened};
use crate::machine::Model;
use crate::machine::disk::Drive;
use crate::setup::Setup;

/// What makes a machine at frame 0 ready for a person. The `asked` joystick overrules the file's.
pub fn first_inputs(
    played: &Played,
    asked: Option<JoystickKind>,
    settings: &Settings,
    host: &dyn Host,
) -> Vec<Input> {
    let Played { driver, file } = played;
    let mut inputs = vec![Input::Policy(InputPolicy::Attended)];
    let directives = driver.origin().directives();
    let setup = file.setup.or(&directives.setup);
    let is_seeded = setup.seed.is_some()
        || setup
            .pokes
            .iter()
            .any(|poke| (sysvar::SEED..sysvar::FRAMES + 3).contains(&poke.address));
    if !is_seeded && !driver.origin().is_snapshot {
        inputs.push(Input::Seed(host.random_seed().into()));
    }
    let joystick = match asked {
        Some(asked) => asked.interface(),
        None if setup.joystick == Some(None) || directives.joystick_keys.is_some() => None,
        None => driver.machine().devices.add_ons.joystick.or(settings.joystick.interface()),
    };
    if joystick != driver.machine().devices.add_ons.joystick {
        inputs.push(Input::Joystick(joystick));
    }
    inputs
}

/// For a tape that holds one program several times.
pub fn newest_save_offer(driver: &Driver) -> Option<Offer> {
    let repeated = driver.repeated_save()?;
    let origin = driver.origin();
    let is_loading_it = driver.frames() == 0 && origin.listing.is_none() && !origin.is_snapshot;
    let (action, command) = if is_loading_it {
        ("Load the newest", Command::RunTapeFrom(repeated.newest))
    } else {
        ("Wind to the newest", Command::WindTape(repeated.newest))
    };
    Some(Offer { text: sentence(repeated.notice().message()), action: action.into(), command })
}

impl Player {
    /// The machine has been replaced, so what was known of the last one no longer holds.
    pub(super) fn forget_old_state(&mut self) {
        if self.engine.debugger().is_none() {
            self.notices.offer(self.work.offer());
        }
        self.work = Work::of(self.driver());
        self.editor = EditorWatch::default();
        self.disks.after_jump(self.engine.driver());
        self.clicks.forget_keys();
        self.held.clear();
        self.pace.sought_second = 0;
        self.wants_tape = false;
        self.picture_is_stale = true;
    }

    pub fn replace_program(
        &mut self,
        target: Option<Target>,
        setup: &Setup,
        Loaded { driver, notices }: Loaded,
        host: &mut dyn Host,
    ) -> Result<()> {
        self.keep_work(host);
        let recorded = self.stop_rzx(host.storage())?;
        let is_same_file = target.is_some() && target.as_ref() == self.target();
        let played = Played::new(driver, target, setup.clone());
        let inputs = first_inputs(&played, self.asked_joystick, &self.settings, host);
        let timeline = self.engine.timeline()?;
        if !is_same_file {
            timeline.end_recording();
        }
        timeline.replace(played, inputs);
        self.notices.clear();
        self.notices.conclude(Ok(recorded));
        self.forget_old_state();
        self.cheats.iter_mut().for_each(|cheat| cheat.undo = None);
        self.is_paused = false;
        self.notices.tell(&notices);
        self.note_open_file(host.storage());
        Ok(())
    }

    pub(super) fn note_open_file(&mut self, storage: &dyn Storage) {
        let target = self.engine.file().target.as_ref();
        if let Some(Target::File(path)) = target
            && !storage.is_own(path)
        {
            recent_files::add(path, storage);
        }
        self.quick_saves.look(&Slots { target, storage });
        if target.is_some() {
            self.notices.offer(newest_save_offer(self.driver()));
        }
        if let Some(disk) = self.engine.driver().disk() {
            self.notices.offer(self.disks.meet(disk, storage));
        }
    }

    /// Runs a file that the user has chosen. A program that is waiting for a tape gets it instead.
    pub(super) fn open(&mut self, target: Target, host: &mut dyn Host) -> Done {
        let opened = host.storage().open(&target)?;
        if let Content::Picture(file) = opened.content {
            self.scan(opened.name, file);
            return Ok(None);
        }
        if self.wants_tape && matches!(opened.content, Content::Tape(_)) {
            return self.insert_tape(opened).map(|()| None);
        }
        let loaded = self.setup.load_or(Some(opened), self.settings.machine)?;
        self.replace_program(Some(target), &self.setup.clone(), loaded, host).map(|()| None)
    }

    /// Changes the tape, and leaves the program running.
    pub fn insert_tape(&mut self, opened: Opened) -> Result<()> {
        let name = file_name(&opened.name);
        let (tape, notices) = opened.into_tape()?;
        self.engine.give(Input::InsertTape(tape));
        self.wants_tape = false;
        self.notices.conclude(say(format!("{name} is in the deck")));
        self.notices.tell(&notices);
        self.notices.offer(newest_save_offer(self.driver()));
        Ok(())
    }

    /// Reads the file again, with `changes` to its set-up. If that fails, the old program goes on.
    pub(super) fn run_again(&mut self, changes: Setup, host: &mut dyn Host) -> Result<()> {
        let file = self.engine.file().clone();
        let setup = changes.or(&file.setup);
        let loaded = self.load_again(&setup, host.storage())?;
        self.replace_program(file.target.clone(), &setup, loaded, host)
    }

    pub(super) fn load_again(&self, setup: &Setup, storage: &dyn Storage) -> Result<Loaded> {
        let file = self.engine.file();
        let origin = file.start.origin();
        let can_be_read = |target: &&Target| match target {
            Target::File(path) => !storage.is_stream(path),
            Target::Game(_) => true,
        };
        match (file.target.as_ref().filter(can_be_read), &origin.listing) {
            (Some(target), _) => {
                setup.load_or(Some(storage.open_again(target, setup)?), self.settings.machine)
            }
            _ if *setup == file.setup => {
                Ok(Loaded { driver: file.start.clone(), notices: Vec::new() })
            }
            (None, Some(listing)) => {
                setup.load(Opened::new(&origin.name, Content::Text(listing.source.clone())))
            }
            (None, None) if file.target.is_none() => setup.switch_on(),
            _ => Err(Error::in_file(&origin.name, "it cannot be read again")),
        }
    }

    /// A plain machine. With `keeps_media`, it has the tape and the disk that this one has.
    pub(super) fn switch_on(
        &mut self,
        model: Model,
        keeps_media: bool,
        host: &mut dyn Host,
    ) -> Result<()> {
        let setup = Setup { model: Some(model), ..self.setup.clone() };
        let mut loaded = setup.switch_on()?;
        if keeps_media {
            self.finish_save(host);
            loaded.driver.take_tape_of(self.driver());
            if let Some(Drive { disk: Some(disk), is_protected, is_turned_over, .. }) =
                self.driver().drive()
            {
                loaded.driver.apply(&Input::InsertDisk(disk.clone()))?;
                loaded.driver.apply(&Input::ProtectDisk(*is_protected))?;
                if *is_turned_over {
                    loaded.driver.apply(&Input::TurnDiskOver)?;
                }
            }
        }
        self.replace_program(None, &setup, loaded, host)
    }

    /// Goes on from a saved state of the same program.
    pub(super) fn resume(&mut self, snapshot: Snapshot, host: &mut dyn Host) -> Done {
        self.keep_work(host);
        let recorded = self.stop_rzx(host.storage())?;
        let timeline = self.engine.timeline()?;
        let mut played = timeline.now().clone();
        played.driver.resume_from(snapshot, "the quick save")?;
        timeline.end_recording();
        timeline.replace(played, Vec::new());
        self.forget_old_state();
        recorded.map_or(say("Back at the quick save"), |it| Ok(Some(it)))
    }

    /// Puts a kept program in the editor without running it. Further changes go to the same file.
    pub(super) fn restore(&mut self, file: PathBuf, host: &mut dyn Host) -> Done {
        self.keep_work(host);
        let name = file.display().to_string();
        let bytes = host.storage().read(&file)?;
        let listing = Listing::read(formats::text(&name, &bytes)?, &scanning::forcing());
        listing.require_no_errors()?;
        // What is in memory has no doubts, and so must not take a scan's place.
        let is_settled = listing.doubts().is_empty();
        let setup = Setup { model: None, dialect: None, force: Some(true), ..self.setup.clone() };
        let loaded =
            setup.load_into_editor(listing).map_err(|error| match error.diagnostics() {
                [only] if only.file().is_none() => Error::in_file(&name, only.summary()),
                _ => error,
            })?;
        self.replace_program(Some(Target::File(file.clone())), &setup, loaded, host)?;
        if is_settled {
            self.work.file = KeptFile::holding(file, bytes);
        }
        say("Your program is back. RUN starts it")
    }
}
