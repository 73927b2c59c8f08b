//! A program that has been launched.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Instant;

use serde::Deserialize;
use serde_json::Value;

use super::console;
use super::running::Stage;
use super::sources::{Counting, Sources};
use super::variables::Container;
use crate::debugger::{Debugger, Reason};
use crate::driver::{InputPolicy, Loaded, parse_keys};
use crate::files;
use crate::formats::tape::tap;
use crate::machine::Model;
use crate::setup::Setup;

#[cfg(feature = "window")]
pub use crate::desktop::DebugWindow;

/// The arguments of `launch`.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    program: PathBuf,
    cwd: Option<PathBuf>,
    /// A name, or a number such as 128.
    machine: Option<Value>,
    #[serde(default)]
    pub stop_on_entry: bool,
    #[serde(default)]
    headless: bool,
    #[serde(default)]
    pub no_debug: bool,
    keys: Option<String>,
    seed: Option<u32>,
    tape: Option<PathBuf>,
}

pub struct Session {
    pub launch: Launch,
    pub debugger: Debugger,
    pub stage: Stage,
    /// Why it last stopped.
    pub reason: Reason,
    pub window: Option<DebugWindow>,
    /// When the next frame is due, if it is running in real time.
    pub next_frame: Instant,
    pub console: console::Console,
    pub sources: Sources,
    /// What each `variablesReference` stands for, from 1.
    pub containers: Vec<Container>,
    /// The tape that SAVE goes to, and how many blocks it has.
    saves: Option<(PathBuf, usize)>,
}

impl Launch {
    fn path(&self, path: &PathBuf) -> PathBuf {
        let path = self.cwd.clone().unwrap_or_default().join(path);
        std::path::absolute(&path).unwrap_or(path)
    }

    fn load(&self) -> crate::Result<Loaded> {
        // Reading a pipe could wait for ever, and standard input is the client's.
        let ordinary = |path: PathBuf| match path.exists() && !path.is_file() {
            true => Err(crate::Error::in_file(path.display(), "it is not an ordinary file")),
            false => Ok(path),
        };
        let name = self.machine.as_ref().map(|it| it.as_str().map_or(it.to_string(), Into::into));
        let model = name.map(|name| Model::named(&name.to_lowercase())).transpose();
        let tape = self.tape.as_ref().map(|path| files::read_named(&ordinary(self.path(path))?));
        let tape = tape.transpose()?;
        let model = model.map_err(|cause| crate::Error::input(format!("\"machine\": {cause}")))?;
        let setup = Setup { model, tape, seed: self.seed, ..Setup::default() };
        let loaded = setup.load(files::open(&ordinary(self.path(&self.program))?)?)?;
        Ok(loaded)
    }
}

impl Session {
    /// It takes the window over from an `earlier` session.
    pub fn open(
        launch: Launch,
        earlier: Option<&mut Self>,
        counting: Counting,
    ) -> Result<Self, String> {
        let strokes = parse_keys(launch.keys.as_deref().unwrap_or_default());
        let strokes = strokes.map_err(|(_, cause)| format!("\"keys\": {cause}"))?;
        let Loaded { mut driver, notices } = launch.load().map_err(|error| {
            console::say("stderr", &format!("{error}\n"));
            let first = &error.diagnostics()[0];
            let row = first.position().map(|it| format!(" (line {} of the file)", it.start.0));
            first.summary() + &row.unwrap_or_default()
        })?;
        notices.iter().for_each(|notice| console::say("console", &format!("{notice}\n")));

        let kept = earlier.and_then(|earlier| {
            earlier.write_saves();
            earlier.window.take()
        });
        let window =
            (!launch.headless).then(|| kept.map_or_else(|| DebugWindow::open(&driver), Ok));
        let window = window.transpose().unwrap_or_else(|cause| {
            console::say("console", &format!("It runs headless, because {cause}.\n"));
            None
        });
        if window.is_some() {
            driver.set_input_policy(InputPolicy::Attended);
            if launch.seed.is_none() && !driver.origin().is_snapshot {
                driver.seed((RandomState::new().hash_one(0) as u16).into());
            }
        }
        driver.queue_strokes(strokes);
        Ok(Self {
            launch,
            debugger: Debugger::new(driver),
            stage: Stage::Unstarted,
            reason: Reason::Entry,
            window,
            next_frame: Instant::now(),
            console: console::Console::default(),
            sources: Sources::new(counting),
            containers: Vec::new(),
            saves: None,
        })
    }

    /// What the program has saved goes on a new tape beside it.
    pub fn write_saves(&mut self) {
        let blocks = &self.debugger.saved;
        if self.saves.as_ref().map_or(0, |(_, written)| *written) == blocks.len() {
            return;
        }
        let bytes = tap::write(blocks.iter().map(Vec::as_slice));
        let written = match &self.saves {
            Some((path, _)) => files::write(path, &bytes).map(|()| path.clone()),
            None => {
                let mut stem = self.launch.path(&self.launch.program).with_extension("");
                stem.as_mut_os_string().push("-saved");
                files::write_new(stem, "tap", &bytes).inspect(|path| {
                    console::say("console", &format!("SAVE goes to {}\n", path.display()));
                })
            }
        };
        match written {
            Ok(path) => self.saves = Some((path, blocks.len())),
            Err(error) => console::say("stderr", &format!("{error}\n")),
        }
    }
}

#[cfg(not(feature = "window"))]
pub enum DebugWindow {}

#[cfg(not(feature = "window"))]
impl DebugWindow {
    pub fn open(_: &crate::driver::Driver) -> Result<Self, String> {
        Err("this typein was built without a window".into())
    }

    pub fn inputs(&mut self, _: &crate::driver::Driver) -> Option<Vec<crate::driver::Input>> {
        match *self {}
    }

    pub fn play(&mut self, _: &crate::driver::Driver) {}

    pub fn show(&mut self, _: &crate::driver::Driver, _: Option<&str>) {}
}
