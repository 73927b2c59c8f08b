// The client of `typein lsp`.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findTypein } from "./installation";

export const LISTING = "sinclair-basic";

let client: LanguageClient | undefined;

export async function startServer(): Promise<void> {
  await stopServer();
  const command = await findTypein();
  if (command === undefined) return;
  const documentSelector = [LISTING, "zxt"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  client = new LanguageClient("typein", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

export async function stopServer(): Promise<void> {
  const running = client;
  client = undefined;
  await running?.dispose();
}

/** The path of the listing that includes this one, or else its own. */
export async function mainListing(document: vscode.TextDocument): Promise<string> {
  const textDocument = { uri: document.uri.toString() };
  const uri = await client?.sendRequest<string | null>("typein/mainListing", { textDocument });
  return (uri ? vscode.Uri.parse(uri) : document.uri).fsPath;
}

export async function askToRenumber(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) return;
  const range = editor.selection.isEmpty ? undefined : client?.code2ProtocolConverter.asRange(editor.selection);
  const form = /^\s*([1-9]\d{0,3})\s*,\s*([1-9]\d{0,3})\s*$/;
  const answer = await vscode.window.showInputBox({
    prompt: "The first line's number, and the step",
    value: "10,10",
    validateInput: (text) => (form.test(text) ? undefined : "Give two numbers, as in 100,5"),
  });
  if (answer === undefined) return;
  const [start, step] = answer.split(",").map(Number);
  await vscode.commands.executeCommand("typein.renumber", editor.document.uri.toString(), { start, step, range });
}
