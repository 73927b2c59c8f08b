//! What every part of the adapter needs of the protocol: sending, parsing and refusing.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::Error;
use crate::framing;

/// A Spectrum has one thread.
pub const THREAD: u8 = 1;

/// A response's body, unless the request has failed.
pub type Answer<T = Value> = Result<T, Refusal>;

/// Why a request has failed, for the user to read.
pub struct Refusal(pub String);

impl From<&str> for Refusal {
    fn from(cause: &str) -> Self {
        Self(cause.into())
    }
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self(cause)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let first = &error.diagnostics()[0];
        let row = first.position().map(|it| format!(" (line {} of the file)", it.start.0));
        let remedy = first.remedy.and_then(|it| it.directive_help()).map(|it| format!("; {it}"));
        Self(first.summary() + &row.unwrap_or_default() + &remedy.unwrap_or_default())
    }
}

pub fn send(mut message: Value) {
    static SENT: AtomicU64 = AtomicU64::new(1);
    message["seq"] = SENT.fetch_add(1, Ordering::Relaxed).into();
    framing::send(&message);
}

pub fn event(name: &str, body: Value) {
    send(json!({ "type": "event", "event": name, "body": body }));
}

/// Writes in the debug console.
pub fn say(category: &str, text: &str) {
    // A console may act on escape codes, and a file's text must stay text.
    let text = text.replace(|it: char| it.is_control() && it != '\n', " ");
    event("output", json!({ "category": category, "output": text }));
}

pub fn parse<T: DeserializeOwned>(value: &Value) -> Answer<T> {
    Ok(T::deserialize(value).map_err(|error| format!("the request is malformed: {error}"))?)
}
