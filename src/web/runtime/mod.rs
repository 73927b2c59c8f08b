//! What runs in the page: a player, and the answers to all that the scripts ask.

mod editing;
mod host;
mod input;
pub mod link;
mod listings;
mod snapshot_memory;
mod state;
mod storage;
#[cfg(test)]
mod tests;
pub mod wording;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::PageProject;
use crate::diagnostic::Code;
use crate::driver::{Fault, Probes, Target, parse_keys};
use crate::error::{Error, Result};
use crate::formats::convert::{Converted, OutputFormat};
use crate::formats::disk::image_to_keep;
use crate::formats::{Content, Opened};
use crate::machine::supply_rom;
use crate::player::{Command, FireKey, JoystickKind, Options, Player, Settings};
use crate::player::{keep_roms, listing_of};
use crate::scan::Page;
use crate::setup::Setup;
use editing::Finding;
use host::Browser;
use input::{Input, Keyboard};
use state::State;

/// The most that one call spends on a tape that is loading at full speed, in milliseconds.
const TIME_TO_HURRY: f64 = 12.0;

/// Files and other bytes are in base64. `web/src/types.js` has the replies.
///
/// `Store` brings files that the browser has kept, and `Gather` makes a project of files that the
/// user has chosen. `Start`'s `id` is the one that `Describe` gave, before any edits. `elapsed` is in
/// milliseconds, and the sound is to be made `stretch` times as long.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Store {
        files: BTreeMap<String, String>,
    },
    SupplyRom {
        rom: String,
    },
    KeepRom {
        file: String,
    },
    IsPicture {
        name: String,
        file: String,
    },
    CheckPictureSize {
        name: String,
        width: u32,
        height: u32,
    },
    Controls {},
    Gather {
        files: BTreeMap<String, String>,
    },
    Describe {
        project: PageProject,
    },
    Start {
        project: PageProject,
        id: String,
        seed: Option<u32>,
    },
    InsertTape {
        project: PageProject,
    },
    InsertDisk {
        project: PageProject,
    },
    DiskImage {},
    Advance {
        elapsed: f64,
        inputs: Vec<Input>,
        sample_rate: Option<u32>,
        stretch: f64,
    },
    Act {
        action: Action,
    },
    ChooseJoystick {
        name: String,
    },
    Paste {
        text: String,
    },
    PressKeys {
        keys: String,
    },
    RunFrames {
        frames: u64,
    },
    Frames {},
    ScreenText {},
    ScreenBytes {},
    SavedTape {},
    Examine {
        project: PageProject,
        file: String,
    },
    MakeTape {
        project: PageProject,
        #[serde(default)]
        is_tzx: bool,
    },
    MakeZip {
        project: PageProject,
    },
    ListingInMemory {},
    RequireNoErrors {
        project: PageProject,
    },
    WriteLink {
        project: PageProject,
    },
    ReadLink {
        link: String,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Action {
    Pause,
    StepBack,
    Undo,
    QuickSave,
    QuickLoad,
    RewindTape,
    TurnDiskOver,
    TakeOver,
    AcceptOffer,
    DeclineOffer,
    CloseError,
}

pub struct Runtime {
    player: Player,
    host: Browser,
    keyboard: Keyboard,
    /// The identity of the program that was last started.
    id: String,
    /// The fault that the program has stopped at, and where that is in its listing.
    fault: Option<(Fault, Option<Finding>)>,
    /// What the page is showing.
    shown: Option<State>,
    pixels: Vec<[u8; 4]>,
}

impl Runtime {
    /// `clock` gives milliseconds.
    pub fn new(clock: fn() -> f64) -> Self {
        let host = Browser::new(clock);
        let plain = Setup::default().switch_on().expect("the 48K's ROM is built in");
        let player = Player::new(plain, Options::default(), &host);
        Self {
            player,
            host,
            keyboard: Keyboard::default(),
            id: String::new(),
            fault: None,
            shown: None,
            pixels: Vec::new(),
        }
    }

    /// The last picture, four bytes a pixel.
    pub fn pixels(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The sound of the last `Advance`.
    pub fn samples(&self) -> &[f32] {
        &self.host.samples
    }

    /// The reply holds either `value` or `error`.
    pub fn answer(&mut self, request: &[u8]) -> String {
        let request = serde_json::from_slice(request)
            .map_err(|cause| Error::input(format!("this cannot be read: {cause}")));
        match request.and_then(|request| self.try_answer(request)) {
            Ok(value) => json!({ "value": value }).to_string(),
            Err(error) => json!({ "error": wording::in_words(&error) }).to_string(),
        }
    }

    fn try_answer(&mut self, request: Request) -> Result<Value> {
        let Self { player, host, .. } = self;
        match request {
            Request::Store { files } => host.storage.take_in(files),
            Request::SupplyRom { rom } => {
                supply_rom(&BASE64_STANDARD.decode(rom).unwrap_or_default());
            }
            Request::KeepRom { file } => {
                let file = BASE64_STANDARD.decode(file).unwrap_or_default();
                return Ok(keep_roms(&file, &host.storage)?.into());
            }
            Request::IsPicture { name, file } => {
                let opened =
                    Opened::of_bytes(&name, &BASE64_STANDARD.decode(file).unwrap_or_default());
                return Ok(opened
                    .is_ok_and(|it| !it.is_packed && matches!(it.content, Content::Picture(_)))
                    .into());
            }
            Request::CheckPictureSize { name, width, height } => {
                Page::check_size(&name, width, height)?
            }
            Request::Controls {} => return Ok(state::controls()),
            Request::Gather { files } => {
                let (project, notices) = listings::gather(files)?;
                let notices: Value = notices.iter().map(wording::notice_text).collect();
                return Ok(json!({ "project": project, "notices": notices }));
            }
            Request::Describe { project } => {
                let id = sha1_smol::Sha1::from(json!(project).to_string()).digest().to_string();
                return Ok(
                    json!({ "id": id, "editable": listings::editable(&project)?, "kind": listings::kind(&project) }),
                );
            }
            Request::Start { project, id, seed } => self.start(project, &id, seed)?,
            Request::InsertTape { project } => {
                return Ok(player.insert_tape(project.open()?).is_ok().into());
            }
            Request::InsertDisk { project } => {
                player.insert_disk(project.open()?, &host.storage)?
            }
            Request::DiskImage {} => {
                let disk = player.driver().disk().ok_or(Error::input("there is no disk"))?;
                let (format, bytes, warning) = image_to_keep(disk)?;
                player.notices.tell(&warning);
                return Ok(json!({ "extension": format.extension(), "bytes": in_base64(&bytes) }));
            }
            Request::Advance { elapsed, inputs, sample_rate, stretch } => {
                host.begin_slice(TIME_TO_HURRY, sample_rate, stretch);
                inputs
                    .into_iter()
                    .for_each(|input| player.handle(&self.keyboard.events(input), host));
                let elapsed = Duration::try_from_secs_f64(elapsed / 1000.0).unwrap_or_default();
                player.advance(elapsed, host);
                return Ok(self.changes());
            }
            Request::Act { action } => {
                player.notices.take_confirmation();
                player.run_command(action.command(), host);
                return Ok(json!(player.notices.take_confirmation().map(|it| it.text)));
            }
            Request::ChooseJoystick { name } => {
                player.run_command(Command::Joystick(JoystickKind::named(&name)?), host);
            }
            Request::Paste { text } => player.paste(&text, host),
            Request::PressKeys { keys } => {
                let strokes = parse_keys(&keys).map_err(|(_, cause)| Error::input(cause))?;
                player.press_at_once(strokes, host)?;
            }
            Request::RunFrames { frames } => player.run_at_once(frames, host),
            Request::Frames {} => return Ok(player.driver().frames().into()),
            Request::ScreenText {} => return Ok(player.driver().screen_text().to_string().into()),
            Request::ScreenBytes {} => {
                return Ok(in_base64(&player.driver().machine().screen_file()));
            }
            Request::SavedTape {} => return Ok(in_base64(&host.saved.bytes)),
            Request::Examine { project, file } => {
                return Ok(json!(editing::examine(&project, &file)));
            }
            Request::MakeZip { project } => return Ok(in_base64(&listings::zip_of(&project)?)),
            Request::ListingInMemory {} => {
                let none = || Error::input("there is no BASIC program in memory");
                return Ok(listing_of(player.driver()).ok_or_else(none)?.into());
            }
            Request::MakeTape { project, is_tzx } => {
                let format = if is_tzx { OutputFormat::Tzx } else { OutputFormat::Tap };
                let Converted { bytes, notices } = listings::tape_of(&project, format)?;
                let notices: Value = notices.iter().map(wording::notice_text).collect();
                return Ok(json!({ "bytes": in_base64(&bytes), "notices": notices }));
            }
            Request::RequireNoErrors { project } => {
                listings::read(&project)?.0.require_no_errors()?
            }
            Request::WriteLink { project } => return Ok(link::write(&project)?.into()),
            Request::ReadLink { link } => return Ok(json!(link::read(&link)?)),
        }
        Ok(Value::Null)
    }

    /// If the project cannot be loaded, the old program goes on.
    fn start(&mut self, project: PageProject, id: &str, seed: Option<u32>) -> Result<()> {
        let setup = Setup { seed, ..Setup::default() }.or(&project.setup()?);
        let mut loaded = listings::load(&project, &setup)?;
        // The editor shows these, and someone who only plays has no use for them.
        loaded
            .notices
            .retain(|notice| notice.position().is_none() || notice.code == Code::ScreenBug);
        let target = Some(Target::File(Path::new(id).join(&project.name)));
        self.player.keep_work(&mut self.host);
        self.host.storage.project = project;
        if self.id == id {
            // It keeps its joystick, and Undo takes this back.
            self.player.replace_program(target, &setup, loaded, &mut self.host)?;
        } else {
            // A page must leave Tab to move the focus.
            let settings = Settings { fire_key: FireKey::Z, ..Settings::default() };
            let probes = Probes { saved: Some(Vec::new()), ..Probes::default() };
            let options = Options { target, setup, settings, probes, ..Options::default() };
            self.player = Player::new(loaded, options, &self.host);
            self.player.has_dialogs = false;
            self.id = id.into();
        }
        self.keyboard = Keyboard::default();
        self.pixels.clear();
        self.fault = None;
        Ok(())
    }

    /// Whatever the page has not yet been told.
    fn changes(&mut self) -> Value {
        // The page has no terminal.
        self.player.notices.log.clear();
        let driver = self.player.driver();
        if driver.fault().as_ref() != self.fault.as_ref().map(|(fault, _)| fault) {
            self.fault = driver
                .fault()
                .map(|it| (it, editing::fault_of(driver, &self.host.storage.project)));
        }
        let (picture, has_changed) = self.player.picture();
        let is_new = has_changed || self.pixels.is_empty();
        if is_new {
            let with_alpha = |&[red, green, blue]: &[u8; 3]| [red, green, blue, 0xFF];
            let colours: Vec<_> = picture.palette.iter().map(with_alpha).collect();
            self.pixels = picture.pixels.iter().map(|&it| colours[usize::from(it)]).collect();
        }
        let fault = self.fault.clone().and_then(|(_, finding)| finding);
        let state = Some(State::of(&self.player, &self.host, fault))
            .filter(|it| self.shown.as_ref() != Some(it));
        let changes = json!({
            "pixelBytes": if is_new { self.pixels().len() } else { 0 },
            "samples": self.host.samples.len(),
            "state": state,
            "files": self.host.storage.take_written(),
        });
        self.shown = state.or(self.shown.take());
        changes
    }
}

impl Action {
    fn command(self) -> Command {
        match self {
            Self::Pause => Command::Pause,
            Self::StepBack => Command::StepBack,
            Self::Undo => Command::Undo,
            Self::QuickSave => Command::QuickSave,
            Self::QuickLoad => Command::QuickLoad,
            Self::RewindTape => Command::WindTape(0),
            Self::TurnDiskOver => Command::TurnDiskOver,
            Self::TakeOver => Command::TakeOver,
            Self::AcceptOffer => Command::AcceptOffer,
            Self::DeclineOffer => Command::DeclineOffer,
            Self::CloseError => Command::Close,
        }
    }
}

fn in_base64(bytes: &[u8]) -> Value {
    BASE64_STANDARD.encode(bytes).into()
}
