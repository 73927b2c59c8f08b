// A phone.

import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { GAME_3D, PHONE, REPOSITORY, WITH_FINGERS, convert, nativeScreen, pageOfListing } from "./browser.js";
import { button, cell, fingersOn, shows, visit } from "./visit.js";

/** Waits for any of these screens. */
function becomes(page, ...screens) {
  return page.waitForFunction((all) => all.includes(String(typein.screenBytes())), screens.map((it) => it.join()));
}

test("Fricke's game is played by touching its title and its cells", async (t) => {
  const page = await visit(t, `${convert(GAME_3D)}?seed=3`, PHONE);
  await shows(page, "Stand by");
  await page.tap("#picture", await cell(page, 4, 5));
  await shows(page, "when ready");
  for (const [row, column] of [[4, 5], [9, 15], [14, 25]]) await page.tap("#picture", await cell(page, row, column));
  // Who starts depends on when the title was skipped.
  const screens = [0, 1, 2, 3].map((seed) => nativeScreen(GAME_3D, "--seed", seed * 9000, "--keys", "1q2s3c"));
  await becomes(page, ...screens);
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

async function middleOf(control) {
  const { x, y, width, height } = await control.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

test("the joystick takes two fingers at once, and can press keys", WITH_FINGERS, async (t) => {
  const page = await visit(t, pageOfListing('# joystick: kempston\n10 PRINT AT 0,0;"<";IN 31;INKEY$;">  ": GO TO 10'), PHONE);
  const put = await fingersOn(page);
  await put([await middleOf(button(page, "Left")), await middleOf(button(page, "Fire"))]);
  await shows(page, "<18>");
  await put([await middleOf(button(page, "Right")), await middleOf(button(page, "Fire"))]);
  await shows(page, "<17>");
  await put([]);
  await shows(page, "<0>");
  await page.selectOption("#joystick-kind", "qaop");
  await put([await middleOf(button(page, "Right"))]);
  await shows(page, "p>");
});

const METEORS = join(REPOSITORY, "programs/meteors/meteors.bas");

/** The ship is UDG A, and starts in the middle of row 20. */
function shipGoesLeft(page) {
  return page.waitForFunction(() => typein.screenText().split("\n")[20].slice(0, 12).includes("Ⓐ"));
}

test("Meteors' pad steers from the start, with fire held and on a diagonal", WITH_FINGERS, async (t) => {
  const page = await visit(t, `${convert(METEORS)}?seed=1`, PHONE);
  await shows(page, "SPACE start");
  const put = await fingersOn(page);
  const [fire, left, up] = await Promise.all(["Fire", "Left", "Up"].map((name) => middleOf(button(page, name))));
  await put([fire]);
  await shows(page, "SCORE");
  await put([fire, { x: left.x, y: up.y }]);
  await shipGoesLeft(page);
});

test("the arrows steer Meteors too", async (t) => {
  const page = await visit(t, `${convert(METEORS)}?seed=1`);
  await shows(page, "SPACE start");
  await page.keyboard.press("Space");
  await shows(page, "SCORE");
  await page.keyboard.down("ArrowLeft");
  await shipGoesLeft(page);
});

test("the list of programs has room for a name, and Run shows why it will not", async (t) => {
  const page = await visit(t, convert("--games"), { ...PHONE, viewport: { width: 360, height: 640 } });
  assert.ok((await page.locator("#programs").boundingBox()).width > 160);
  await page.fill("#listing", "@top: PRINT 1\nPRNT 2");
  await page.evaluate(() => scrollTo(0, 0));
  await button(page, "Run").tap();
  const { y, height } = await page.locator("#findings").getByText("Row 2").boundingBox();
  assert.ok(y > 0 && y + height < 640);
});
