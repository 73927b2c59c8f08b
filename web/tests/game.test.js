// The 3-D game, as people really play it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { GAME_3D, IS_FIREFOX, PHONE, convert, pageOfListing, write } from "./browser.js";
import { button, cell, downloaded, screenBytes, shows, visit, wait } from "./visit.js";

const GAME = readFileSync(GAME_3D, "utf8");
const address = convert(GAME_3D);

/** Starts it afresh, always with the same player to move, and gives the board after these keys. */
async function start(page, keys = "") {
  await page.evaluate(([text, keys]) => [typein.load(text), typein.keys(` ${keys}`), typein.run(200)], [GAME, keys]);
  return screenBytes(page);
}

async function board(page) {
  await wait(page, 5);
  await page.evaluate(() => typein.run(200));
  return screenBytes(page);
}

test("a double click is one move, a click takes back half a move, and Undo takes back the click", async (t) => {
  const page = await visit(t, address);
  const [first, second] = [await start(page, "1q"), await start(page, "1q3x")];
  await start(page);
  await page.dblclick("#picture", await cell(page, 4, 5));
  assert.ok((await board(page)).equals(first));
  await page.keyboard.press("1");
  await wait(page, 40);
  await page.click("#picture", await cell(page, 12, 23));
  assert.ok((await board(page)).equals(second));
  await page.evaluate(() => typein.run(6000));
  await button(page, "Undo").click();
  assert.ok((await board(page)).equals(first));
  await button(page, "Restart").click();
  await shows(page, "Stand by");
  await button(page, "Undo").click();
  assert.ok((await board(page)).equals(first));
});

test("a swipe or a pinch on the picture makes no move", { skip: IS_FIREFOX }, async (t) => {
  const page = await visit(t, address, PHONE);
  const empty = await start(page);
  const devtools = await page.context().newCDPSession(page);
  const { x, y } = (await cell(page, 9, 15)).position;
  for (const fingers of [[0], [-1, 1]]) {
    const at = (step) => fingers.map((way, id) => ({ id, x: x + way * (20 + 6 * step), y: y + 52 - (way === 0 ? 8 * step : 0) }));
    for (let step = 0; step < 8; step++) {
      await devtools.send("Input.dispatchTouchEvent", { type: step === 0 ? "touchStart" : "touchMove", touchPoints: at(step) });
    }
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert.ok((await board(page)).equals(empty));
  }
  assert.ok(await page.evaluate(() => scrollY > 0 || visualViewport.scale > 1));
});

// Headless Firefox has no mouse, so the page takes it for a phone.
test("the joystick has Z only while it says so, and only in its own program", { skip: IS_FIREFOX }, async (t) => {
  const page = await visit(t, address);
  const moved = await start(page, "3z");
  await start(page);
  const hint = page.locator("#hints").getByText("Z fires");
  await button(page, "Joystick").click();
  await hint.waitFor();
  await button(page, "Joystick").click();
  await hint.waitFor({ state: "detached" });
  await page.keyboard.type("3z");
  assert.ok((await board(page)).equals(moved));

  await button(page, "Joystick").click();
  await page.selectOption("#joystick-kind", "qaop");
  await page.setInputFiles("#files", write("b.bas", '10 PRINT "ready": PAUSE 0: PRINT "got ";INKEY$'));
  await shows(page, "ready");
  await page.keyboard.press("z");
  await shows(page, "got z");
});

test("its .tzx keeps the correction, and its .tap is offered it", async (t) => {
  const page = await visit(t, address);
  const tapes = [];
  for (const kind of [".tzx", ".tap"]) {
    await button(page, "Download").click();
    const { name, bytes } = await downloaded(page, page.getByRole("button", { name: kind }));
    tapes.push(write(name, bytes));
  }
  for (const tape of tapes) {
    await page.setInputFiles("#files", tape);
    await page.waitForFunction((count) => document.getElementById("programs").length === count, 2 + tapes.indexOf(tape));
    if (tape.endsWith(".tap")) await button(page, "Restart with the correction").click();
    await shows(page, "Stand by");
    await page.evaluate(() => typein.keys(" "));
    const empty = await board(page);
    await page.evaluate(() => typein.keys("1q"));
    // The rows of the board, without the line that says whose turn it is.
    const cellOf = (screen) => Array.from({ length: 8 }, (_, line) => screen[256 * line + 32 * 4 + 5]);
    assert.notDeepEqual(cellOf(await board(page)), cellOf(empty), tape);
  }
});

test("on a small phone every control is in view beside the keyboard, whose hint after BREAK stays", { skip: IS_FIREFOX }, async (t) => {
  const page = await visit(t, pageOfListing("10 GO TO 10"), { ...PHONE, viewport: { width: 360, height: 640 } });
  for (const key of ["Caps shift", "Space"]) await button(page, key).tap();
  const hint = page.locator("#hints").getByText("Press C and then ENTER");
  await hint.waitFor();
  for (const key of ["P", "7", "Enter"]) await button(page, key).tap();
  await shows(page, "0 OK");
  assert.ok(await hint.isVisible());

  for (const [width, height, leastPicture] of [[360, 640, 320], [640, 360, 360]]) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => scrollTo(0, 0));
    for (const part of ["#controls", "#keyboard", "#picture"]) {
      const box = await page.locator(part).boundingBox();
      assert.ok(box.y + box.height <= height && box.x + box.width <= width, `${part} at ${width}`);
    }
    assert.ok((await page.locator("#picture").boundingBox()).width >= leastPicture);
  }
  assert.ok(await page.locator("#keyboard span").first().evaluate((it) => parseFloat(getComputedStyle(it).fontSize) >= 10));
  for (const key of ["C", "Enter"]) await button(page, key).tap();
  await hint.waitFor({ state: "detached" });
});
