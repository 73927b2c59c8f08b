//! The requests about one listing: which there are, and what answers each.

use lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionOptions, DocumentOnTypeFormattingOptions,
    ErrorCodes, ExecuteCommandOptions, RenameOptions, SemanticTokensOptions, ServerCapabilities,
    TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::messages::{Answer, Failure, parse};
use super::workspace::{View, Workspace};
use super::{RENUMBER, colours, completion, diagnostics, editing, hover, navigation};

pub fn answer(workspace: &mut Workspace, method: &str, params: &Value) -> Answer<Value> {
    let request = Request { workspace, params };
    match method {
        "textDocument/codeAction" => request.answer(diagnostics::actions),
        "textDocument/definition" => request.answer(navigation::definition),
        "textDocument/references" => request.answer(navigation::references),
        "textDocument/documentHighlight" => request.answer(navigation::highlights),
        "textDocument/documentSymbol" => request.answer(navigation::outline),
        "textDocument/hover" => request.answer(hover::hover),
        "textDocument/completion" => request.answer(completion::complete),
        "textDocument/semanticTokens/full" => request.answer(colours::tokens),
        "textDocument/prepareRename" => request.answer(editing::prepare_rename),
        "textDocument/rename" => request.edit(editing::rename),
        "textDocument/formatting" => request.edit(editing::format),
        "textDocument/onTypeFormatting" => request.answer(editing::number_new_line),
        "typein/mainListing" => request.answer(navigation::main_listing),
        _ => Err(Failure(ErrorCodes::MethodNotFound, format!("there is no method {method}"))),
    }
}

struct Request<'a> {
    workspace: &'a mut Workspace,
    params: &'a Value,
}

impl Request<'_> {
    fn answer<P: DeserializeOwned, R: Serialize>(
        self,
        handler: fn(&View, P) -> Answer<R>,
    ) -> Answer<Value> {
        self.edit(|_, view, params| handler(view, params))
    }

    /// The result is null for a script, and for a file that is not open.
    fn edit<P: DeserializeOwned, R: Serialize>(
        self,
        handler: impl Fn(&mut Workspace, &View, P) -> Answer<R>,
    ) -> Answer<Value> {
        let view = self.workspace.view(&parse(&self.params["textDocument"]["uri"])?);
        let params = parse(self.params)?;
        Ok(json!(view.map(|view| handler(self.workspace, &view, params)).transpose()?))
    }
}

pub fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        // With whole texts, a message that is lost leaves nothing out of step.
        change: Some(TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let code_action_kinds =
        Some(vec![CodeActionKind::QuickFix, CodeActionKind::Refactor, CodeActionKind::Source]);
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        code_action_provider: Some(
            CodeActionOptions { code_action_kinds, ..Default::default() }.into(),
        ),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec!["@".into()]),
            ..Default::default()
        }),
        semantic_tokens_provider: Some(
            SemanticTokensOptions {
                legend: colours::legend(),
                full: Some(true.into()),
                ..Default::default()
            }
            .into(),
        ),
        rename_provider: Some(
            RenameOptions { prepare_provider: Some(true), ..Default::default() }.into(),
        ),
        document_formatting_provider: Some(true.into()),
        document_on_type_formatting_provider: Some(DocumentOnTypeFormattingOptions {
            first_trigger_character: "\n".into(),
            more_trigger_character: None,
        }),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: vec![RENUMBER.into()],
            ..Default::default()
        }),
        ..Default::default()
    }
}
