//! Interactive play: the host's keys, commands, menus and notices, around a timeline or a debugger.
//! It has no window, clock, thread or file of its own, and asks its [`Host`] for those.

mod actions;
mod cheats;
mod clicks;
mod command;
mod disks;
mod editor_watch;
mod engine;
mod events;
mod host;
mod input;
mod inspection;
mod kept_file;
mod kept_programs;
mod keyboard;
mod notices;
mod pacing;
mod panels;
mod paste;
mod quick_saves;
mod recent_files;
mod recordings;
mod roms;
mod running;
mod saving;
mod scanning;
mod scene;
mod scripting;
mod settings;
mod settings_json;
mod shortcuts;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::rc::Rc;

pub use command::{Command, FileUse, Medium, Topic};
pub use engine::Engine;
pub use events::{Button, Event, HostKey, PaperPoint, Side, Spot};
pub use host::{AfterFrame, Entry, Host, Request, Sound, Storage};
pub use inspection::Inspection;
#[cfg(any(target_os = "macos", test))]
pub use keyboard::with_text;
pub use notices::{Confirmation, Notice, Notices, Offer, in_sentences, quoted, sentence};
pub use pacing::Rewinding;
pub use panels::{Dialog, Field, List, Panel, Row, Strip};
pub use recordings::Playback;
pub use roms::{FOLDER as ROM_FOLDER, keep_roms};
pub use saving::listing_of;
pub use scanning::{Reading, ScannedListing, readings};
pub use scene::{Debugging, DiskLight, Scene, Situation};
pub use settings::{FireKey, JoystickKind, KeyboardMode, Settings};
pub use settings_json::StoredSettings;
pub use shortcuts::{MENU_TITLES, SHORTCUTS};

use crate::driver::{Driver, Input, Loaded, Probes, Target};
use crate::error::Result;
use crate::machine::Picture;
use crate::setup::Setup;
use crate::timeline::Checkpoint;
use cheats::Cheat;
use clicks::Clicks;
use disks::KeptDisks;
use editor_watch::EditorWatch;
use engine::Played;
use kept_programs::Work;
use keyboard::Keyboard;
use pacing::Pace;
use quick_saves::QuickSaves;
use recordings::UnsavedRecordings;
use scanning::Scanned;

/// What the user asked for at the start.
#[derive(Default)]
pub struct Options {
    /// None for a plain machine.
    pub target: Option<Target>,
    pub setup: Setup,
    /// It overrules the settings' and a file's.
    pub joystick: Option<JoystickKind>,
    /// The remembered settings, with whatever the options overrule.
    pub settings: Settings,
    pub probes: Probes,
    /// A debugger runs the program, and nothing can take that program's place.
    pub is_debugged: bool,
}

/// What to tell the user, if anything.
type Done = Result<Option<Confirmation>>;

pub fn say(text: impl Into<String>) -> Done {
    Ok(Some(Confirmation { text: text.into(), next: None }))
}

/// The same, with a command that the user may want next, and what that does.
fn say_then(text: impl Into<String>, command: Command, effect: &'static str) -> Done {
    Ok(Some(Confirmation { text: text.into(), next: Some((command, effect)) }))
}

pub struct Player {
    pub engine: Engine,
    pub probes: Probes,
    pub notices: Notices,
    /// The front end draws panels. A page does not.
    pub has_dialogs: bool,
    /// The user has turned to another window, so the game waits.
    pub is_unattended: bool,
    /// For the host to carry out.
    pub requests: Vec<Request>,
    /// What the host is recording just now.
    pub captures: Vec<Medium>,
    /// How far the host has come with a picture, in percent.
    pub scan_progress: Option<u8>,

    /// What the options ask of every file that is opened.
    setup: Setup,
    /// A joystick that the user has asked for in this run, which overrules a file's.
    asked_joystick: Option<JoystickKind>,
    settings: Settings,
    keyboard: Keyboard,
    /// What the machine was last told of the keys that are simply down, with no queueing.
    held: Vec<Input>,
    /// The place on the paper that the mouse points at.
    pointer: Option<PaperPoint>,
    clicks: Clicks,
    panel: Option<Rc<Panel>>,
    /// None unless its panel is on show.
    inspection: Option<Rc<Inspection>>,
    work: Work,
    quick_saves: QuickSaves,
    disks: KeptDisks,
    /// What could not be done for want of a ROM.
    awaiting_rom: Option<Command>,
    scanned: Option<Scanned>,
    /// Where the RZX recording that is being made begins.
    rzx_start: Option<Checkpoint<Played>>,
    unsaved: UnsavedRecordings,
    cheats: Vec<Cheat>,
    pace: Pace,
    editor: EditorWatch,
    is_paused: bool,
    /// The program is waiting for a tape, and will get the next one that is opened.
    wants_tape: bool,
    /// SAVE has written a header, and not yet its data.
    is_mid_save: bool,

    picture: Picture,
    picture_is_stale: bool,
    flash_shown: bool,
}

impl Player {
    /// `loaded` is the options' target. Its notices are shown, but not logged.
    pub fn new(loaded: Loaded, options: Options, host: &dyn Host) -> Self {
        let Options { target, setup, joystick, settings, probes, is_debugged } = options;
        let joystick = joystick.or(setup.joystick.map(JoystickKind::of_interface));
        let played = Played::new(loaded.driver, target, setup.clone());
        let inputs = running::first_inputs(&played, joystick, &settings, host);
        let mut player = Self {
            work: Work::of(&played.driver),
            engine: Engine::new(played, inputs, is_debugged),
            probes,
            notices: Notices::default(),
            has_dialogs: true,
            is_unattended: false,
            requests: Vec::new(),
            captures: Vec::new(),
            scan_progress: None,
            setup: Setup {
                tape: None,
                disk: None,
                symbols: Vec::new(),
                pokes: Vec::new(),
                ..setup
            },
            asked_joystick: joystick,
            settings,
            keyboard: Keyboard::default(),
            held: Vec::new(),
            pointer: None,
            clicks: Clicks::default(),
            panel: None,
            inspection: None,
            quick_saves: QuickSaves::default(),
            disks: KeptDisks::default(),
            awaiting_rom: None,
            scanned: None,
            rzx_start: None,
            unsaved: UnsavedRecordings::default(),
            cheats: Vec::new(),
            pace: Pace::default(),
            editor: EditorWatch::default(),
            is_paused: false,
            wants_tape: false,
            is_mid_save: false,
            picture: Picture::blank(),
            picture_is_stale: true,
            flash_shown: false,
        };
        loaded.notices.iter().for_each(|notice| player.notices.show(notice));
        if !is_debugged {
            player.notices.offer(kept_programs::offer_from_last_time(host.storage()));
            player.note_open_file(host.storage());
        }
        player
    }

    pub fn driver(&self) -> &Driver {
        self.engine.driver()
    }

    fn show(&mut self, panel: impl Into<Panel>) {
        self.panel = Some(panel.into().into());
    }

    /// The open file. A plain machine and a pasted program have none.
    pub fn target(&self) -> Option<&Target> {
        self.engine.file().target.as_ref()
    }
}

/// The last part of a path.
pub fn file_name(path: &(impl AsRef<Path> + ?Sized)) -> String {
    let path = path.as_ref();
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}
