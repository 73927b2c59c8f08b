//! What the server sends, and how it reads a message's parameters.

use lsp_types::{ErrorCodes, LspErrorCodes, MarkupContent, MarkupKind, MessageType};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Remedy};
use crate::framing;

/// Why a request has no result.
pub struct Failure(pub ErrorCodes, pub String);
pub type Answer<T> = Result<T, Failure>;

impl Failure {
    /// The request is sound, but what it asks cannot be done.
    pub fn refusal(cause: impl Into<String>) -> Self {
        Self(ErrorCodes::Custom(LspErrorCodes::RequestFailed.into()), cause.into())
    }

    pub fn invalid(cause: impl Into<String>) -> Self {
        Self(ErrorCodes::InvalidParams, cause.into())
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        let first = &error.diagnostics()[0];
        let place =
            first.file().zip(first.position()).map(|(file, at)| format!("{file}:{}: ", at.start.0));
        Self::refusal(place.unwrap_or_default() + &message(first))
    }
}

pub fn message(diagnostic: &Diagnostic) -> String {
    let remedy = diagnostic.remedy.and_then(Remedy::directive_help);
    let parts = [&diagnostic.message].into_iter().chain(&diagnostic.help).chain(&remedy);
    parts.chain(&diagnostic.notes).map(String::as_str).collect::<Vec<_>>().join("\n")
}

pub fn parse<T: DeserializeOwned>(value: &Value) -> Answer<T> {
    T::deserialize(value).map_err(|error| Failure::invalid(error.to_string()))
}

pub fn respond(id: &Value, answer: Answer<Value>) {
    let mut response = json!({ "jsonrpc": "2.0", "id": id });
    match answer {
        Ok(result) => response["result"] = result,
        Err(Failure(code, cause)) => response["error"] = json!({ "code": code, "message": cause }),
    }
    framing::send(&response);
}

pub fn notify(method: &str, params: Value) {
    framing::send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }));
}

pub fn log(message: String) {
    notify("window/logMessage", json!({ "type": MessageType::Error, "message": message }));
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
