// What the tests and the benchmark share: the `typein` command, a folder, and a browser: Chromium, unless
// BROWSER is `firefox` or `webkit`.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const GAME_3D = join(REPOSITORY, "programs/3d-tic-tac-toe.bas");
export const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

/** A typein that was built with the `web` feature. */
const TYPEIN = resolve(process.env.TYPEIN ?? join(REPOSITORY, "target/release/typein"));
const folder = mkdtempSync(join(tmpdir(), "typein-web-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const inFolder = (name) => resolve(folder, name);

export function write(name, content) {
  writeFileSync(inFolder(name), content);
  return inFolder(name);
}

export function run(...parts) {
  const { status, stdout, stderr } = spawnSync(TYPEIN, parts.map(String), { cwd: folder, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return { stdout, stderr };
}

export const command = (...parts) => run(...parts).stdout;

let pages = 0;

/** Gives the page's address. */
export function convert(...parts) {
  const page = inFolder(`page-${++pages}.html`);
  command("convert", ...parts, page);
  return pathToFileURL(page).href;
}

export const pageOfListing = (text) => convert(write("a.bas", text));

/** The bytes of screen memory at the end of a headless run. */
export function nativeScreen(...parts) {
  command(...parts, "--headless", "--screenshot", "native.scr");
  return readFileSync(inFolder("native.scr"));
}

export const BROWSER = process.env.BROWSER ?? "chromium";
export const IS_CHROMIUM = BROWSER === "chromium";

/** For a test that needs several fingers, or one that moves. */
export const WITH_FINGERS = { skip: BROWSER === "webkit" && "WebKitGTK's driver has no fingers" };

const pathOf = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

/** Only Firefox needs to know at its start whether it is a phone. */
export async function launch(isPhone = false) {
  if (BROWSER === "webkit") return (await import("./webkit.js")).launch();
  if (BROWSER === "firefox") return (await import("./firefox.js")).launch(process.env.FIREFOX ?? pathOf("firefox-esr"), isPhone);
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? pathOf("chromium"), args: ["--disable-gpu"] });
}
