//! `settings.json`, a stored format: see `docs/window.md`.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::diagnostic::{Diagnostic, Severity};
use crate::error::{Error, Result};
use crate::files;
use crate::machine::Model;
use crate::player::{FireKey, JoystickKind, KeyboardMode, LOUDEST, Settings};

/// It changes only if a key changes its meaning. Keys that are not known are kept.
const VERSION: u64 = 1;
const KEYBOARDS: [(KeyboardMode, &str); 2] =
    [(KeyboardMode::Pc, "pc"), (KeyboardMode::Spectrum, "spectrum")];

/// With no path, nothing is remembered.
#[derive(Default)]
pub struct SettingsFile(pub(super) Option<PathBuf>);

impl SettingsFile {
    pub fn of_user() -> Self {
        Self(crate::files::user_folders().map(|folders| folders.config_dir().join("settings.json")))
    }

    /// A file that cannot be used gives the defaults and a warning.
    pub fn read(&self) -> (Settings, Option<Diagnostic>) {
        match self.0.as_deref().map(read).transpose() {
            Ok(found) => (found.map(|(settings, _)| settings).unwrap_or_default(), None),
            Err(error) => {
                let warning =
                    Diagnostic { severity: Severity::Warning, ..error.diagnostics()[0].clone() };
                let help = "it is left alone, and choices are not remembered until it is mended or removed";
                (Settings::default(), Some(warning.with_help(help)))
            }
        }
    }

    /// A file that cannot be read is never written over.
    pub(super) fn write(&self, settings: &Settings) -> Result<()> {
        let Some((path, Ok((_, mut all)))) = self.0.as_deref().map(|path| (path, read(path)))
        else {
            return Ok(());
        };
        let keyboard = KEYBOARDS.iter().find(|it| it.0 == settings.keyboard).map(|it| it.1);
        let known = [
            ("version", json!(VERSION)),
            ("machine", json!(settings.machine.option_name())),
            ("speed", json!(settings.speed)),
            ("volume", json!(settings.volume)),
            ("mute", json!(settings.is_muted)),
            ("keyboard", json!(keyboard)),
            ("joystick", json!(settings.joystick.name())),
            ("fire-key", json!(settings.fire_key.name)),
            ("fullscreen", json!(settings.is_full_screen)),
            ("whole-pixels", json!(settings.has_whole_pixels)),
        ];
        all.extend(known.map(|(key, value)| (key.into(), value)));
        files::write_with_folders(path, format!("{:#}\n", Value::Object(all)).as_bytes())
    }
}

fn read(path: &Path) -> Result<(Settings, Map<String, Value>)> {
    let (mut settings, damaged) =
        (Settings::default(), |cause| Error::in_file(path.display(), cause));
    if !path.exists() {
        return Ok((settings, Map::new()));
    }
    let source = crate::formats::text(&path.display().to_string(), &files::read(path)?)?;
    let all: Map<_, _> = serde_json::from_str(&source.text)
        .map_err(|error| damaged(format!("it is damaged: {error}")))?;
    if all.get("version").and_then(Value::as_u64).is_some_and(|version| version > VERSION) {
        return Err(damaged("it was written by a later typein".into()));
    }
    for (key, value) in &all {
        take(&mut settings, key, value)
            .ok_or_else(|| damaged(format!("`{key}` cannot be {value}")))?;
    }
    Ok((settings, all))
}

/// None if the value makes no sense.
fn take(settings: &mut Settings, key: &str, value: &Value) -> Option<()> {
    let word = value.as_str().map_or(value.to_string(), Into::into);
    match key {
        "version" => _ = value.as_u64()?,
        "machine" => settings.machine = Model::named(&word).ok()?,
        "speed" => settings.speed = value.as_f64().filter(|it| (0.1..=100.0).contains(it))?,
        "volume" => settings.volume = value.as_u64().filter(|&it| it <= LOUDEST.into())? as u8,
        "mute" => settings.is_muted = value.as_bool()?,
        "keyboard" => settings.keyboard = KEYBOARDS.iter().find(|it| it.1 == word)?.0,
        "joystick" => settings.joystick = JoystickKind::named(&word).ok()?,
        "fire-key" => {
            settings.fire_key =
                *FireKey::ALL.iter().find(|it| it.name.eq_ignore_ascii_case(&word))?;
        }
        "fullscreen" => settings.is_full_screen = value.as_bool()?,
        "whole-pixels" => settings.has_whole_pixels = value.as_bool()?,
        _ => {}
    }
    Some(())
}
