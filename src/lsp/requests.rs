//! The requests about one listing: which there are, and what answers each.

use lsp_types::{ErrorCodes, Position};
use serde_json::{Value, json};

use super::messages::{Answer, Failure, parse};
use super::workspace::Workspace;
use super::{RENUMBER, colours, completion, diagnostics, editing, hover, navigation};

pub fn answer(workspace: &mut Workspace, method: &str, params: &Value) -> Answer<Value> {
    let Some(request) = method.strip_prefix("textDocument/").or(method.strip_prefix("typein/"))
    else {
        return Err(unknown(method));
    };
    // The result is null for a script, and for a file that is not open.
    let Some(view) = &workspace.view(&parse(&params["textDocument"]["uri"])?) else {
        return Ok(Value::Null);
    };
    let at = || parse::<Position>(&params["position"]);
    Ok(match request {
        "codeAction" => {
            json!(diagnostics::actions(view, parse(&params["range"])?, &params["context"]["only"]))
        }
        "definition" => json!(navigation::definition(view, at()?)),
        "references" => json!(navigation::references(view, at()?, parse(&params["context"])?)),
        "documentHighlight" => json!(navigation::highlights(view, at()?)),
        "documentSymbol" => json!(navigation::outline(view)),
        "hover" => json!(hover::hover(view, at()?)),
        "completion" => json!(completion::complete(view, at()?)),
        "semanticTokens/full" => json!({ "data": colours::tokens(view) }),
        "prepareRename" => json!(editing::prepare_rename(view, at()?)),
        "rename" => json!(editing::rename(workspace, view, at()?, parse(&params["newName"])?)?),
        "formatting" => json!(editing::format(workspace, view)?),
        "onTypeFormatting" if params["ch"] != "\n" => json!([]),
        "onTypeFormatting" => json!(editing::after_enter(view, at()?.line).as_slice()),
        // A request of our own, so that an editor can run a program from any of its files.
        "mainListing" => json!(view.main().uri),
        _ => return Err(unknown(method)),
    })
}

fn unknown(method: &str) -> Failure {
    Failure(ErrorCodes::MethodNotFound, format!("there is no method {method}"))
}

pub fn capabilities() -> Value {
    json!({
        // Each change is a whole text, so a message that is lost leaves nothing out of step.
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor", "source"] },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "completionProvider": { "triggerCharacters": ["@"] },
        "semanticTokensProvider": {
            "legend": { "tokenTypes": colours::TYPES, "tokenModifiers": [] },
            "full": true,
        },
        "renameProvider": { "prepareProvider": true },
        "documentFormattingProvider": true,
        "documentOnTypeFormattingProvider": { "firstTriggerCharacter": "\n" },
        "executeCommandProvider": { "commands": [RENUMBER] },
    })
}
