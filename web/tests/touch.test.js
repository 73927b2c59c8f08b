// A phone.

import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { GAME_3D, PHONE, REPOSITORY, convert, nativeScreen, pageOfListing } from "./browser.js";
import { button, cell, shows, visit } from "./visit.js";

function becomes(page, screen) {
  return page.waitForFunction((bytes) => String(bytes) === String(typein.screenBytes()), [...screen]);
}

test("Fricke's game is played by touching its title and its cells", async (t) => {
  const page = await visit(t, `${convert(GAME_3D)}?seed=3`, PHONE);
  await shows(page, "Stand by");
  await page.tap("#picture", await cell(page, 4, 5));
  await shows(page, "when ready");
  for (const [row, column] of [[4, 5], [9, 15], [14, 25]]) await page.tap("#picture", await cell(page, row, column));
  // Who starts depends on when the title was skipped.
  const screens = [0, 1, 2, 3].map((seed) => nativeScreen(GAME_3D, "--seed", seed * 9000, "--keys", "1q2s3c"));
  await Promise.any(screens.map((screen) => becomes(page, screen)));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
});

test("the two mouse games are played by touch", async (t) => {
  const games = [
    ["tic-tac-toe.bas", [[18, 15], [11, 10]], "25"],
    ["3d-tic-tac-toe-plus.bas", [[14, 15], [18, 15], [10, 2]], "121z"],
  ];
  for (const [file, touches, keys] of games) {
    const path = join(REPOSITORY, "programs", file);
    const page = await visit(t, `${convert(path)}?seed=0`, PHONE);
    await becomes(page, nativeScreen(path));
    for (const [row, column] of touches) await page.tap("#picture", await cell(page, row, column));
    await becomes(page, nativeScreen(path, "--keys", keys));
  }
});

test("the keyboard types keywords, and both shifts stay down for the next key", async (t) => {
  const page = await visit(t, pageOfListing("10 REM"), PHONE);
  await shows(page, "0 OK");
  const [caps, symbol] = ["Caps shift", "Symbol shift"];
  for (const key of ["P", symbol, "P", caps, "A", "B", symbol, "P", symbol, "O", caps, symbol, "M", "Enter"]) {
    await button(page, key).tap();
  }
  await shows(page, "Ab3.1415927");
});

test("the joystick takes two fingers at once, and can press keys", async (t) => {
  const page = await visit(t, pageOfListing('# joystick: kempston\n10 PRINT AT 0,0;"<";IN 31;INKEY$;">  ": GO TO 10'), PHONE);
  const devtools = await page.context().newCDPSession(page);
  const hold = async (...names) => {
    const boxes = await Promise.all(names.map((name) => button(page, name).boundingBox()));
    const touchPoints = boxes.map(({ x, y, width, height }, id) => ({ id, x: x + width / 2, y: y + height / 2 }));
    await devtools.send("Input.dispatchTouchEvent", { type: names.length > 0 ? "touchStart" : "touchEnd", touchPoints });
  };
  await hold("Left", "Fire");
  await shows(page, "<18>");
  await hold();
  await shows(page, "<0>");
  await page.selectOption("#joystick-kind", "qaop");
  await hold("Right");
  await shows(page, "p>");
});
