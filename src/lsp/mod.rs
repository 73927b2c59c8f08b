//! `typein lsp`: a language server for listings and test scripts. It keeps the editor's texts, and
//! turns what `basic` knows about them into the protocol's answers.

mod colours;
mod completion;
mod diagnostics;
mod editing;
mod hover;
mod manual;
mod messages;
mod navigation;
mod requests;
mod text;
mod workspace;

use std::sync::mpsc::Receiver;

use lsp_types::{DidChangeTextDocumentParams, ErrorCodes, FileEvent};
use serde_json::{Value, json};

use crate::framing::{self, Received};
use diagnostics::Published;
use messages::{Answer, Failure, log, parse, respond};
use workspace::Workspace;

/// The one command. Its arguments are a document's URI, and then perhaps `{start, step, range}`.
const RENUMBER: &str = "typein.renumber";

#[derive(Default, PartialEq)]
enum Lifecycle {
    #[default]
    New,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct Server {
    lifecycle: Lifecycle,
    workspace: Workspace,
    published: Published,
    requests_sent: i64,
    /// The editor will tell of changes to files, if it is asked to.
    can_watch: bool,
}

/// Serves until the client exits or goes away. Says whether it asked for a shutdown first.
pub fn serve(messages: &Receiver<Received>) -> bool {
    let mut server = Server::default();
    while let Ok(first) = messages.recv() {
        // Edits that have piled up are checked once, as the last of them leaves the text.
        for message in [first].into_iter().chain(messages.try_iter()) {
            if message.as_ref().is_ok_and(|it| it["method"] == "exit") {
                return server.lifecycle == Lifecycle::ShutDown;
            }
            server.receive(message);
        }
        server.publish();
    }
    server.lifecycle == Lifecycle::ShutDown
}

fn guarded<T>(work: impl FnOnce() -> Answer<T>) -> Answer<T> {
    framing::guarded(work)
        .unwrap_or_else(|cause| Err(Failure(ErrorCodes::InternalError, cause.to_string())))
}

impl Server {
    fn receive(&mut self, message: Received) {
        let message = match message {
            Ok(message) => message,
            Err(cause) => {
                return respond(
                    &Value::Null,
                    Err(Failure(ErrorCodes::ParseError, cause.to_string())),
                );
            }
        };
        let params = &message["params"];
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(id)) => {
                self.publish();
                respond(id, guarded(|| self.answer(method, params)));
            }
            (Some(method), None) if self.lifecycle == Lifecycle::Serving => {
                if let Err(Failure(_, cause)) = guarded(|| self.take_note(method, params)) {
                    log(format!("{method}: {cause}"));
                }
            }
            (Some(_), None) => {}
            // The editor's answer to a request of ours.
            (None, Some(_)) if message.get("result").or(message.get("error")).is_some() => {}
            (None, id) => {
                let failure = Failure(ErrorCodes::InvalidRequest, "this has no method".into());
                respond(id.unwrap_or(&Value::Null), Err(failure));
            }
        }
    }

    fn publish(&mut self) {
        if let Err(cause) = framing::guarded(|| self.published.update(&mut self.workspace)) {
            log(cause.to_string());
        }
    }

    fn take_note(&mut self, method: &str, params: &Value) -> Answer<()> {
        let workspace = &mut self.workspace;
        match method {
            "textDocument/didOpen" => workspace.open(parse(&params["textDocument"])?),
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } = parse(params)?;
                content_changes.iter().for_each(|change| workspace.change(&text_document, change));
            }
            "textDocument/didClose" => workspace.close(&parse(&params["textDocument"]["uri"])?),
            "textDocument/didSave" => workspace.look_again(),
            "workspace/didChangeWatchedFiles" => {
                let changes: Vec<FileEvent> = parse(&params["changes"])?;
                if changes.iter().any(|change| workspace.depends_on(&change.uri)) {
                    workspace.look_again();
                }
            }
            "initialized" if self.can_watch => {
                // A listing can name a file of any kind.
                let params = json!({ "registrations": [{
                    "id": "files",
                    "method": "workspace/didChangeWatchedFiles",
                    "registerOptions": { "watchers": [{ "globPattern": "**/*" }] },
                }] });
                self.request("client/registerCapability", params);
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, method: &str, params: &Value) -> Answer<Value> {
        let refuse = |code, why: &str| Err(Failure(code, why.into()));
        match (method, &self.lifecycle) {
            ("initialize", Lifecycle::New) => {
                self.lifecycle = Lifecycle::Serving;
                let watching = &params["capabilities"]["workspace"]["didChangeWatchedFiles"];
                self.can_watch = watching["dynamicRegistration"] == true;
                let server = json!({ "name": "typein", "version": env!("CARGO_PKG_VERSION") });
                Ok(json!({ "capabilities": requests::capabilities(), "serverInfo": server }))
            }
            (_, Lifecycle::New) => {
                refuse(ErrorCodes::ServerNotInitialized, "`initialize` comes first")
            }
            (_, Lifecycle::ShutDown) => refuse(ErrorCodes::InvalidRequest, "it has been shut down"),
            ("initialize", _) => refuse(ErrorCodes::InvalidRequest, "it is initialized already"),
            ("shutdown", _) => {
                self.lifecycle = Lifecycle::ShutDown;
                Ok(Value::Null)
            }
            ("workspace/executeCommand", _) if params["command"] == RENUMBER => {
                self.renumber(&params["arguments"]).map(Value::from)
            }
            ("workspace/executeCommand", _) => Err(Failure::invalid("there is no such command")),
            _ => requests::answer(&mut self.workspace, method, params),
        }
    }

    fn renumber(&mut self, arguments: &Value) -> Answer<()> {
        let view = self.workspace.view(&parse(&arguments[0])?);
        let view = view.ok_or_else(|| Failure::invalid("that is not an open listing"))?;
        let steps = parse::<Option<_>>(&arguments[1])?.unwrap_or_default();
        let edit = editing::renumber(&mut self.workspace, &view, steps)?;
        self.request("workspace/applyEdit", json!({ "label": "Renumber", "edit": edit }));
        Ok(())
    }

    fn request(&mut self, method: &str, params: Value) {
        self.requests_sent += 1;
        let id = self.requests_sent;
        framing::send(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
    }
}
