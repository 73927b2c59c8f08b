//! Settings as JSON, a stored format: see `docs/window.md`.

use serde_json::{Map, Value, json};

use super::{FireKey, JoystickKind, KeyboardMode, LOUDEST, Settings};
use crate::machine::Model;

/// It changes only if a key changes its meaning. Keys that are not known are kept.
const VERSION: u64 = 1;
const KEYBOARDS: [(KeyboardMode, &str); 2] =
    [(KeyboardMode::Pc, "pc"), (KeyboardMode::Spectrum, "spectrum")];

/// What a settings file holds.
#[derive(Default)]
pub struct StoredSettings {
    pub settings: Settings,
    all_keys: Map<String, Value>,
}

impl StoredSettings {
    pub fn parse(text: &str) -> Result<Self, String> {
        let all_keys: Map<_, _> = serde_json::from_str(text).map_err(|error| {
            format!("it is damaged at line {}, column {}", error.line(), error.column())
        })?;
        if all_keys.get("version").and_then(Value::as_u64).is_some_and(|it| it > VERSION) {
            return Err("it was written by a later typein".into());
        }
        let mut settings = Settings::default();
        for (key, value) in &all_keys {
            take(&mut settings, key, value).ok_or_else(|| format!("`{key}` cannot be {value}"))?;
        }
        Ok(Self { settings, all_keys })
    }

    /// The file's text, with these settings in place of its own.
    pub fn text_with(mut self, settings: &Settings) -> String {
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
        self.all_keys.extend(known.map(|(key, value)| (key.into(), value)));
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
