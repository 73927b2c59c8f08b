//! Putting another program, or another machine, in place of the one that is running.

use std::path::PathBuf;
use std::rc::Rc;

use super::commands::{Done, say};
use super::{Command, Host, Offer, Player, Storage, Work, file_name};
use crate::driver::{Driver, InputPolicy, Loaded, Target};
use crate::error::{Error, Result};
use crate::formats::{Content, Opened};
use crate::machine::Model;
use crate::setup::Setup;

/// In the data folder: a whole path on each line, the latest first.
const RECENT_FILES: &str = "recent-files.txt";
const MOST_RECENT_FILES: usize = 12;

/// The open file. It goes with the machine's state, so rewinding brings it back.
#[derive(Clone)]
pub struct Running {
    pub target: Option<Target>,
    pub setup: Setup,
    /// The machine at frame 0, for running again what cannot be read again.
    pub start: Driver,
}

impl Player {
    pub(super) fn run_from_start(&mut self, host: &mut dyn Host) {
        self.driver = self.running.start.clone();
        self.driver.set_input_policy(InputPolicy::Attended);
        let mut setup = self.running.setup.clone();
        if setup.seed.is_none() && !self.driver.origin().is_snapshot {
            self.driver.seed(*setup.seed.insert(host.random_seed().into()));
        }
        if self.asked_joystick.is_some() || self.driver.joystick().is_none() {
            let joystick = self.settings_joystick().interface();
            setup.joystick = joystick.map(Some);
            self.driver.attach_joystick(joystick);
        }
        // A recording is replayed without the settings.
        if self.settings.machine != Model::default() {
            setup.model = Some(self.model());
        }
        if let Some(target) = self.target() {
            host.program_started(target, &setup);
        }
        self.is_paused = false;
        self.forget_old_state();
    }

    /// The machine has been replaced, so what was known of the last one no longer holds.
    pub(super) fn forget_old_state(&mut self) {
        self.work = Work::of(&self.driver);
        (self.frames_since_editor, self.has_broken_in, self.wants_tape) = (u32::MAX, false, false);
        self.picture_is_stale = true;
    }

    pub(super) fn replace_program(
        &mut self,
        target: Option<Target>,
        setup: Setup,
        Loaded { driver, notices }: Loaded,
        host: &mut dyn Host,
    ) {
        self.keep_work(host);
        let is_same_file = target.is_some() && target == self.running.target;
        if !is_same_file {
            self.end_recording(host);
        }
        self.notices.clear();
        self.offer_work_back();
        self.running = Rc::new(Running { target, setup, start: driver });
        self.cheats.iter_mut().for_each(|cheat| cheat.undo = None);
        self.run_from_start(host);
        self.tell(&notices, host);
    }

    /// On the remembered machine, unless `setup` or the file asks for one.
    pub(super) fn load(&self, setup: &Setup, opened: Opened) -> Result<Loaded> {
        self.settings.with_remembered_machine(setup, Some(&opened)).load(opened)
    }

    /// Runs a file that the user has chosen. A program that is waiting for a tape gets it instead.
    pub(super) fn open(&mut self, target: Target, host: &mut dyn Host) -> Done {
        let opened = host.storage().open(&target)?;
        if self.wants_tape && matches!(opened.content, Content::Tape(_)) {
            return self.insert_tape(opened, host).map(|()| None);
        }
        let loaded = self.load(&self.setup, opened)?;
        self.replace_program(Some(target), self.setup.clone(), loaded, host);
        self.note_recent_file(host);
        self.offer_newest_save();
        Ok(None)
    }

    /// Changes the tape, and leaves the program running.
    pub fn insert_tape(&mut self, opened: Opened, host: &mut dyn Host) -> Result<()> {
        let name = opened.name.clone();
        let (tape, notices) = opened.into_tape()?;
        self.end_recording(host);
        self.notices.error = None;
        self.notices.confirm(&format!("{} is in the deck", file_name(&name)));
        self.tell(&notices, host);
        self.driver.insert_tape(tape);
        self.wants_tape = false;
        self.offer_newest_save();
        Ok(())
    }

    /// Reads the file again. If it cannot be loaded, the old program goes on.
    pub(super) fn run_again(&mut self, setup: Setup, host: &mut dyn Host) -> Result<()> {
        let start = &self.running.start;
        let can_be_read = |target: &&Target| match target {
            Target::File(path) => !host.storage().is_stream(path),
            Target::Game(_) => true,
        };
        let loaded = match (self.target().filter(can_be_read), &start.origin().listing) {
            (Some(target), _) => self.load(&setup, host.storage().open(target)?)?,
            _ if setup.model == self.running.setup.model => {
                Loaded { driver: start.clone(), notices: Vec::new() }
            }
            (None, Some(listing)) => {
                let text = Content::Text(listing.source.clone());
                setup.load(Opened::new(&start.origin().name, text))?
            }
            (None, None) if self.target().is_none() => setup.switch_on()?,
            _ => return Err(Error::in_file(&start.origin().name, "it cannot be read again")),
        };
        self.replace_program(self.running.target.clone(), setup, loaded, host);
        self.offer_newest_save();
        Ok(())
    }

    pub(super) fn restart_on(&mut self, model: Model, host: &mut dyn Host) -> Done {
        self.run_again(Setup { model: Some(model), ..self.running.setup.clone() }, host)?;
        say(format!("This is now a {model}. F7 takes that back"))
    }

    pub(super) fn choose_machine(&mut self, model: Model, host: &mut dyn Host) -> Done {
        // A snapshot cannot be started again on just any machine.
        let message = if self.driver.origin().is_snapshot {
            self.switch_on_as(model, host).map(|()| None)?
        } else {
            self.restart_on(model, host)?
        };
        self.setup.model = None;
        self.change_setting(|it| it.machine = model, host)?;
        Ok(message)
    }

    pub(super) fn switch_on(&mut self, host: &mut dyn Host) -> Done {
        self.switch_on_as(self.model(), host).map(|()| None)
    }

    fn switch_on_as(&mut self, model: Model, host: &mut dyn Host) -> Result<()> {
        let setup = Setup { model: Some(model), ..self.setup.clone() };
        let loaded = setup.switch_on()?;
        self.replace_program(None, setup, loaded, host);
        Ok(())
    }

    pub(super) fn reset(&mut self, host: &mut dyn Host) -> Done {
        let before = self.driver.clone();
        self.switch_on(host)?;
        self.driver.take_tape_of(&before);
        say("The machine is reset. F7 takes that back")
    }

    pub(super) fn run_tape_from(&mut self, block: usize, host: &mut dyn Host) -> Done {
        self.keep_work(host);
        self.end_recording(host);
        self.offer_work_back();
        self.run_from_start(host);
        self.driver.wind_tape_to(block);
        say("Loading the newest save")
    }

    pub(super) fn offer_newest_save(&mut self) {
        let Some(repeated) = self.driver.repeated_save() else { return };
        let origin = self.driver.origin();
        let is_loading_it =
            self.driver.frames() == 0 && origin.listing.is_none() && !origin.is_snapshot;
        let (action, command) = if is_loading_it {
            ("Load the newest", Command::RunTapeFrom(repeated.newest))
        } else {
            ("Wind to the newest", Command::WindTape(repeated.newest))
        };
        let text = super::sentence(repeated.notice().message());
        self.notices.make_offer(Offer { text, action: action.into(), command });
    }

    /// The list is only a convenience, so a failure to write it is not worth a notice.
    pub(super) fn note_recent_file(&self, host: &dyn Host) {
        let storage = host.storage();
        let (Some(Target::File(path)), Ok(folder)) = (self.target(), storage.data_folder()) else {
            return;
        };
        let (latest, mut files) = (storage.resolve(path), recent_files(storage));
        if storage.is_file(path) && files.first() != Some(&latest) {
            files.retain(|file| *file != latest);
            files.insert(0, latest);
            let lines = files.iter().take(MOST_RECENT_FILES).filter_map(|file| file.to_str());
            let text: String = lines.flat_map(|line| [line, "\n"]).collect();
            let _ = storage.write(&folder.join(RECENT_FILES), text.as_bytes());
        }
    }
}

/// Those that still exist, the latest first.
pub fn recent_files(storage: &dyn Storage) -> Vec<PathBuf> {
    let list = storage.data_folder().and_then(|folder| storage.read(&folder.join(RECENT_FILES)));
    let list = String::from_utf8(list.unwrap_or_default()).unwrap_or_default();
    list.lines().map(PathBuf::from).filter(|path| storage.is_file(path)).collect()
}
