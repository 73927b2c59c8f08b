// What a visitor stored with a release opens whole in this one. The page of version 0.2.0 wrote these files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { GAME_3D, REPOSITORY, convert, write } from "./browser.js";
import { button, go, shows, visit } from "./visit.js";

const stored = (name) => readFileSync(join(REPOSITORY, "tests/stored/2", name), "utf8");
const EDITED = '10 INPUT n\n20 PRINT "edited £";n\n30 GO TO 30\n';

test("a link from version 0.2.0 opens", async (t) => {
  const page = await visit(t, convert(GAME_3D) + stored("link.txt").trim());
  assert.equal(await page.inputValue("#listing"), EDITED);
  await page.evaluate(() => typein.keys("7{ENTER}"));
  await shows(page, "edited £7");
});

test("a page that is made again has the edits and the quick save that version 0.2.0 kept", async (t) => {
  const kept = stored("browser-storage.json");
  const [, edits] = Object.entries(JSON.parse(kept)).find(([key]) => key.includes("/edits/"));
  const { name, texts } = JSON.parse(edits).original;
  const page = await visit(t, convert(write(name, texts[name])));
  await page.evaluate((kept) => Object.assign(localStorage, JSON.parse(kept.replaceAll("/game.html", location.pathname))), kept);
  await go(page);
  assert.equal(await page.inputValue("#listing"), EDITED);
  await button(page, "Quick load").click();
  await shows(page, "edited £42");
});
