// The extension only starts typein's two servers. All knowledge of BASIC is in those.

import * as vscode from "vscode";
import { adapters, configurations, expressions, launch } from "./debugging";
import { PATH_SETTING } from "./installation";
import { askToRenumber, LISTING, startServer, stopServer } from "./language";

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider("typein", configurations),
    vscode.debug.registerDebugAdapterDescriptorFactory("typein", adapters),
    vscode.languages.registerEvaluatableExpressionProvider(LISTING, expressions),
    vscode.commands.registerCommand("typein.run", () => launch(true)),
    vscode.commands.registerCommand("typein.debug", () => launch(false)),
    vscode.commands.registerCommand("typein.askToRenumber", askToRenumber),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(PATH_SETTING)) await startServer();
    }),
  );
  await startServer();
}

export function deactivate(): Promise<void> {
  return stopServer();
}
