// Starting `typein dap`, with or without a launch.json.

import * as vscode from "vscode";
import { findTypein } from "./installation";
import { LISTING, mainListing } from "./language";

const USUAL: vscode.DebugConfiguration = { type: "typein", request: "launch", name: "Spectrum" };

export async function launch(noDebug: boolean): Promise<void> {
  await vscode.debug.startDebugging(undefined, USUAL, { noDebug });
}

async function openListing(): Promise<string | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId === LISTING && document.uri.scheme === "file") {
    return mainListing(document);
  }
  void vscode.window.showErrorMessage("Open a listing that has been saved in a file, and try again.");
  return undefined;
}

export const configurations: vscode.DebugConfigurationProvider = {
  /** F5 with no launch.json gives an empty configuration. Returning nothing calls the launch off. */
  async resolveDebugConfiguration(folder, given): Promise<vscode.DebugConfiguration | undefined> {
    if ((await findTypein()) === undefined) return undefined;
    const program: unknown = given["program"] ?? (await openListing());
    return program ? { ...USUAL, cwd: folder?.uri.fsPath, ...given, program } : undefined;
  },
};

export const adapters: vscode.DebugAdapterDescriptorFactory = {
  async createDebugAdapterDescriptor(): Promise<vscode.DebugAdapterExecutable | undefined> {
    const command = await findTypein();
    return command === undefined ? undefined : new vscode.DebugAdapterExecutable(command, ["dap"]);
  },
};

/** The editor's own guess at what is under the mouse would take in BASIC's `:` and `*`. */
export const expressions: vscode.EvaluatableExpressionProvider = {
  provideEvaluatableExpression(document, position): vscode.EvaluatableExpression | undefined {
    const variable = /(?<![@\w])[a-z][a-z0-9]*\$?(\([^()]*\))?/i;
    const range = document.getWordRangeAtPosition(position, variable);
    return range && new vscode.EvaluatableExpression(range);
  },
};
