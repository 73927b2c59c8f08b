//! The arguments of `launch`.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::sources::Conventions;
use crate::driver::{Input, Loaded, Target, parse_keys};
use crate::error::{Error, Result};
use crate::files;
use crate::setup::Setup;

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Launch {
    program: Option<String>,
    cwd: Option<String>,
    pub stop_on_entry: bool,
    pub headless: bool,
    pub no_debug: bool,
    keys: Option<String>,
    /// The set-up's options are among these.
    #[serde(flatten)]
    others: Map<String, Value>,
}

pub struct Launched {
    pub program: PathBuf,
    pub setup: Setup,
    pub loaded: Loaded,
}

impl Launch {
    pub fn load(&self, conventions: Conventions) -> Result<Launched> {
        let program = self.program.as_deref().ok_or(Error::input("missing field `program`"))?;
        let program = self.find(program, conventions)?;
        let strokes = parse_keys(self.keys.as_deref().unwrap_or_default());
        let strokes = strokes.map_err(|(_, cause)| Error::input(format!("\"keys\": {cause}")))?;
        let setup = self.setup(conventions)?;
        let opened = files::open_target(&Target::File(program.clone()))?;
        let mut loaded = setup.load(files::with_symbols(opened, &setup)?)?;
        loaded.driver.apply(&Input::Keys(strokes))?;
        Ok(Launched { program, setup, loaded })
    }

    pub fn setup(&self, conventions: Conventions) -> Result<Setup> {
        Setup::from_json(&self.others, &mut |name| {
            files::read_named(&self.find(name, conventions)?)
        })
    }

    fn find(&self, name: &str, conventions: Conventions) -> Result<PathBuf> {
        let folder = self.cwd.as_deref().map(|it| conventions.path(it)).unwrap_or_default();
        let path = folder.join(conventions.path(name));
        let path = std::path::absolute(&path).unwrap_or(path);
        // Reading a pipe could wait for ever, and standard input is the client's.
        if path.exists() && !path.is_file() {
            return Err(Error::in_file(path.display(), "it is not an ordinary file"));
        }
        Ok(path)
    }
}

#[test]
fn the_vs_code_extension_lists_every_option() {
    let manifest = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("editors/vscode/package.json");
    let manifest: Value = serde_json::from_slice(&std::fs::read(manifest).unwrap()).unwrap();
    let attributes = &manifest["contributes"]["debuggers"][0]["configurationAttributes"];
    let keys = attributes["launch"]["properties"].as_object().unwrap().keys();
    let listed: std::collections::BTreeSet<_> = keys.map(|key| key.to_lowercase()).collect();
    let options = Setup::options().into_iter().map(|(name, _)| name.replace('-', ""));
    let own = ["program", "cwd", "stoponentry", "headless", "keys"].map(String::from);
    assert_eq!(listed, options.chain(own).collect());
}
