//! Settings as JSON, a stored format: see `docs/formats.md`.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::host::Storage;
use super::settings::{FireKey, JoystickKind, LOUDEST, Settings};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::machine::Model;

/// It changes only if a key changes its meaning. Keys that are not known are kept.
const VERSION: u64 = 1;

/// What a settings file holds.
#[derive(Default)]
pub struct StoredSettings {
    pub settings: Settings,
    all_keys: Map<String, Value>,
}

impl StoredSettings {
    /// A file that cannot be used gives the defaults and a warning.
    pub fn read(storage: &dyn Storage) -> (Settings, Option<Diagnostic>) {
        match storage.settings_file().map(|path| Self::in_file(path, storage)).transpose() {
            Ok(found) => (found.unwrap_or_default().0.settings, None),
            Err(error) => {
                let help = "it is left alone, and choices are not remembered until it is mended or removed";
                (Settings::default(), Some(error.as_warning().with_help(help)))
            }
        }
    }

    /// Makes a change to the file as it is now, which another window may have written. A file that
    /// cannot be read is never written over.
    pub(super) fn change(change: impl Fn(&mut Settings), storage: &dyn Storage) -> Result<()> {
        let Some(path) = storage.settings_file() else { return Ok(()) };
        while let Ok((stored, bytes)) = Self::in_file(path, storage) {
            let mut settings = stored.settings.clone();
            change(&mut settings);
            if storage.replace(path, &bytes, stored.text_with(&settings).as_bytes())? {
                break;
            }
        }
        Ok(())
    }

    /// With the file's bytes.
    fn in_file(path: &Path, storage: &dyn Storage) -> Result<(Self, Vec<u8>)> {
        if !storage.is_file(path) {
            return Ok(Default::default());
        }
        let bytes = storage.read(path)?;
        let source = crate::formats::text(&path.display().to_string(), &bytes)?;
        let stored =
            Self::parse(&source.text).map_err(|cause| Error::in_file(path.display(), cause))?;
        Ok((stored, bytes))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let all_keys: Map<_, _> = serde_json::from_str(text).map_err(|error| {
            Error::input(format!(
                "it is damaged at line {}, column {}",
                error.line(),
                error.column()
            ))
        })?;
        if all_keys.get("version").and_then(Value::as_u64).is_some_and(|it| it > VERSION) {
            return Err(Error::input("it was written by a later typein"));
        }
        let mut settings = Settings::default();
        for (key, value) in &all_keys {
            let refusal = || Error::input(format!("`{key}` cannot be {value}"));
            take(&mut settings, key, value).ok_or_else(refusal)?;
        }
        Ok(Self { settings, all_keys })
    }

    /// The file's text, with these settings in place of its own.
    pub fn text_with(mut self, settings: &Settings) -> String {
        let known = [
            ("version", json!(VERSION)),
            ("machine", json!(settings.machine.option_name())),
            ("speed", json!(settings.speed)),
            ("volume", json!(settings.volume)),
            ("mute", json!(settings.is_muted)),
            ("stereo", json!(settings.stereo.to_string())),
            ("keyboard", json!(settings.keyboard.to_string())),
            ("joystick", json!(settings.joystick.name())),
            ("fire-key", json!(settings.fire_key.name)),
            ("fullscreen", json!(settings.is_full_screen)),
            ("whole-pixels", json!(settings.has_whole_pixels)),
        ];
        self.all_keys.extend(known.map(|(key, value)| (key.into(), value)));
        self.all_keys.extend(settings.window_size.map(|it| ("window-size".into(), json!(it))));
        format!("{:#}\n", Value::Object(self.all_keys))
    }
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
        "stereo" => settings.stereo = word.parse().ok()?,
        "keyboard" => settings.keyboard = word.parse().ok()?,
        "joystick" => settings.joystick = JoystickKind::named(&word).ok()?,
        "fire-key" => {
            settings.fire_key =
                *FireKey::ALL.iter().find(|it| it.name.eq_ignore_ascii_case(&word))?;
        }
        "fullscreen" => settings.is_full_screen = value.as_bool()?,
        "whole-pixels" => settings.has_whole_pixels = value.as_bool()?,
        "window-size" => settings.window_size = serde_json::from_value(value.clone()).ok()?,
        _ => {}
    }
    Some(())
}
