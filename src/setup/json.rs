//! A set-up as the keys of a JSON object, which is how `launch` and a page hold one.

use serde_json::{Map, Value};

use super::{Kind, OptionValue, ReadFile, Setup};
use crate::error::{Error, Result};

/// JSON's usual spelling of a name: `romFix` for `rom-fix`.
fn key_of(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |key, word| key + &word[..1].to_uppercase() + &word[1..])
}

impl Setup {
    /// A key is an option's name, as `rom-fix` or as `romFix`. Other keys are the caller's own.
    pub fn from_json(object: &Map<String, Value>, read: ReadFile) -> Result<Self> {
        let mut setup = Self::default();
        for (name, _) in Self::options() {
            let values = match object.get(name).or(object.get(&key_of(name))) {
                None | Some(Value::Null) => &[][..],
                Some(Value::Array(values)) => values,
                Some(value) => std::slice::from_ref(value),
            };
            for value in values {
                let text = match value {
                    Value::Bool(true) => "on".into(),
                    Value::Bool(false) => "off".into(),
                    Value::String(text) => text.clone(),
                    other => other.to_string(),
                };
                let outcome = setup.set(name, &text, read);
                outcome.map_err(|cause| Error::input(format!("\"{}\": {cause}", key_of(name))))?;
            }
        }
        Ok(setup)
    }

    pub fn to_json(&self) -> Map<String, Value> {
        let mut object = Map::new();
        for OptionValue { name, kind, text } in self.values() {
            let value = object.entry(key_of(name)).or_insert(Value::Null);
            match (kind, value) {
                (Kind::List | Kind::Files, Value::Array(list)) => list.push(text.into()),
                (Kind::List | Kind::Files, value) => *value = vec![text].into(),
                (Kind::Switch, value) => *value = (text == "on").into(),
                (Kind::Number, value) => *value = text.parse::<u32>().ok().into(),
                (Kind::Word | Kind::File, value) => *value = text.into(),
            }
        }
        object
    }
}
