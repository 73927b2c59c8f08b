// Finding the typein command, or saying how to get it.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";

export const PATH_SETTING = "typein.path";

/** The command, if it runs and is recent enough to have the servers. Otherwise the user is told. */
export async function findTypein(): Promise<string | undefined> {
  const command = vscode.workspace.getConfiguration().get(PATH_SETTING, "typein");
  try {
    await promisify(execFile)(command, ["help", "lsp"], { timeout: 10_000 });
    return command;
  } catch {
    void explainInstalling();
    return undefined;
  }
}

async function explainInstalling(): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    "typein is missing, or is too old. To install it, get Rust and run " +
      "`cargo install --locked --path .` in typein's source folder. " +
      `If you have it somewhere that is not on PATH, set ${PATH_SETTING}.`,
    "Set the Path",
    "Reload",
  );
  if (choice === "Set the Path") {
    await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  } else if (choice === "Reload") {
    await vscode.commands.executeCommand("workbench.action.reloadWindow");
  }
}
