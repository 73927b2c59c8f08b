//! What runs in the page: a player, and the answers to all that the scripts ask.

mod editing;
mod host;
mod input;
pub mod link;
mod listings;
mod state;
mod storage;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Project;
use crate::driver::{Probes, Target, parse_keys};
use crate::error::{Error, Result};
use crate::formats::tape::tap;
use crate::machine::{PALETTE, supply_rom};
use crate::player::{Command, FireKey, JoystickKind, Options, Player, Settings};
use crate::setup::Setup;
use host::Browser;
use input::{Input, Inputs};
use state::State;

/// Further behind than this, as after a suspend, the lost time is not made up. In milliseconds.
const LONGEST_LAG: f64 = 100.0;
/// The most that one call spends on a tape that is loading at full speed, in milliseconds.
const TIME_TO_HURRY: f64 = 12.0;

/// Files and other bytes are in base64. `web/src/types.js` has the replies.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    /// Files that the browser has kept.
    Store {
        files: BTreeMap<String, String>,
    },
    /// One that the page's maker supplied.
    SupplyRom {
        rom: String,
    },
    Controls {},
    /// Makes a project of files that the user has chosen.
    Gather {
        files: BTreeMap<String, String>,
    },
    Describe {
        project: Project,
    },
    /// `id` is the one that `Describe` gave, before any edits.
    Start {
        project: Project,
        id: String,
        seed: Option<u32>,
    },
    InsertTape {
        project: Project,
    },
    /// `elapsed` is in milliseconds. The sound is to be made `stretch` times as long.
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
        project: Project,
        file: String,
    },
    MakeTape {
        project: Project,
    },
    RequireNoErrors {
        project: Project,
    },
    WriteLink {
        project: Project,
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
    QuickSave,
    QuickLoad,
    RewindTape,
    AcceptOffer,
    DeclineOffer,
    CloseError,
}

pub struct Session {
    player: Player,
    host: Browser,
    inputs: Inputs,
    /// The one that the user has chosen, which overrules a program's.
    joystick: Option<JoystickKind>,
    /// The share of a frame's real time that has passed.
    periods_owed: f64,
    /// What the page is showing.
    shown: Option<State>,
    pixels: Vec<u8>,
}

impl Session {
    /// `clock` gives milliseconds.
    pub fn new(clock: fn() -> f64) -> Self {
        let mut host = Browser::new(clock);
        let plain = Setup::default().switch_on().expect("the 48K's ROM is built in");
        let player = Player::new(plain, Probes::default(), Options::default(), &mut host);
        let (inputs, pixels) = Default::default();
        Self { player, host, inputs, joystick: None, periods_owed: 0.0, shown: None, pixels }
    }

    /// The last picture, four bytes a pixel.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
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
            Err(error) => json!({ "error": state::in_words(&error) }).to_string(),
        }
    }

    fn try_answer(&mut self, request: Request) -> Result<Value> {
        let Self { player, host, .. } = self;
        match request {
            Request::Store { files } => host.storage.take_in(files),
            Request::SupplyRom { rom } => {
                supply_rom(&BASE64_STANDARD.decode(rom).unwrap_or_default());
            }
            Request::Controls {} => return Ok(state::controls()),
            Request::Gather { files } => return Ok(json!(listings::gather(files)?)),
            Request::Describe { project } => {
                let id = sha1_smol::Sha1::from(json!(project).to_string()).digest().to_string();
                return Ok(json!({ "id": id, "editable": listings::editable(&project)? }));
            }
            Request::Start { project, id, seed } => self.start(project, &id, seed)?,
            Request::InsertTape { project } => {
                return Ok(player.insert_tape(project.open()?, host).is_ok().into());
            }
            Request::Advance { elapsed, inputs, sample_rate, stretch } => {
                host.begin_slice(TIME_TO_HURRY, sample_rate, stretch);
                inputs.into_iter().for_each(|input| self.inputs.add(input));
                self.advance(elapsed);
                return Ok(self.changes());
            }
            Request::Act { action } => player.run_command(action.command(), host),
            Request::ChooseJoystick { name } => {
                let kind = JoystickKind::named(&name).map_err(Error::input)?;
                self.joystick = Some(kind);
                player.run_command(Command::Joystick(kind), host);
            }
            Request::Paste { text } => player.paste(&text, host),
            Request::PressKeys { keys } => {
                let strokes = parse_keys(&keys).map_err(|(_, cause)| Error::input(cause))?;
                player.press_at_once(strokes, host)?;
            }
            Request::RunFrames { frames } => player.run_at_once(frames, host),
            Request::Frames {} => return Ok(player.driver().frames().into()),
            Request::ScreenText {} => return Ok(player.driver().screen_text().to_string().into()),
            Request::ScreenBytes {} => return Ok(in_base64(&player.driver().screen_file())),
            Request::SavedTape {} => {
                return Ok(in_base64(&tap::write(host.saved.iter().map(Vec::as_slice))));
            }
            Request::Examine { project, file } => {
                return Ok(json!(editing::examine(&project, &file)));
            }
            Request::MakeTape { project } => {
                let (bytes, notices) = listings::tape_of(&project)?;
                let notices = notices.iter().map(state::notice_text);
                return Ok(
                    json!({ "bytes": in_base64(&bytes), "notices": Value::from_iter(notices) }),
                );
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
    fn start(&mut self, project: Project, id: &str, seed: Option<u32>) -> Result<()> {
        let (asked, rest) = (project.setup()?, listings::rest_of_tape(&project)?);
        let model = asked.model.or(listings::model_for_tape(&project)?);
        let setup = Setup { seed, model, ..asked };
        let mut loaded = setup.load(project.open()?)?;
        if let Some(rest) = rest {
            loaded.driver.insert_tape(rest.tape);
            loaded.driver.wind_tape_to(rest.position);
        }
        // The editor shows these, and someone who only plays has no use for them.
        loaded.notices.retain(|notice| notice.position().is_none());
        let options = Options {
            target: Some(Target::File(Path::new(id).join(&project.name))),
            setup,
            joystick: self.joystick,
            // A page must leave Tab to move the focus.
            settings: Settings { fire_key: FireKey::Z, ..Settings::default() },
            ..Options::default()
        };
        self.player.keep_work(&mut self.host);
        self.host.storage.project = project;
        let probes = Probes { saved: Some(Vec::new()), ..Probes::default() };
        self.player = Player::new(loaded, probes, options, &mut self.host);
        (self.inputs, self.pixels, self.host.fault) = Default::default();
        Ok(())
    }

    /// Events wait for a frame, because the player forgets a brief touch of the joystick at the
    /// next batch, and a display may show several pictures in one frame's time.
    fn advance(&mut self, elapsed: f64) {
        let seconds = elapsed.clamp(0.0, LONGEST_LAG) / 1000.0;
        self.periods_owed += seconds * self.player.model().frames_per_second();
        while self.periods_owed >= 1.0 {
            self.periods_owed -= 1.0;
            self.player.handle(&self.inputs.take(), &mut self.host);
            self.player.advance(&mut self.host);
        }
    }

    /// Whatever the page has not yet been told.
    fn changes(&mut self) -> Value {
        let is_new = self.player.update_picture() || self.pixels.is_empty();
        let picture = self.player.picture();
        if is_new {
            let colours = PALETTE.map(|[red, green, blue]| [red, green, blue, 0xFF]);
            self.pixels.resize(4 * picture.pixels.len(), 0);
            for (pixel, &colour) in
                self.pixels.as_chunks_mut().0.iter_mut().zip(&picture.pixels[..])
            {
                *pixel = colours[usize::from(colour)];
            }
        }
        let state =
            Some(State::of(&self.player, &self.host)).filter(|it| self.shown.as_ref() != Some(it));
        let changes = json!({
            "pixelBytes": if is_new { self.pixels.len() } else { 0 },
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
            Self::QuickSave => Command::QuickSave(1),
            Self::QuickLoad => Command::QuickLoad(1),
            Self::RewindTape => Command::RewindTape,
            Self::AcceptOffer => Command::AcceptOffer,
            Self::DeclineOffer => Command::DeclineOffer,
            Self::CloseError => Command::Close,
        }
    }
}

fn in_base64(bytes: &[u8]) -> Value {
    BASE64_STANDARD.encode(bytes).into()
}
