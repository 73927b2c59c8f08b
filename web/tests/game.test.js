// The 3-D game, as people really play it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { BROWSER, GAME_3D, IS_CHROMIUM, PHONE, WITH_FINGERS, convert, pageOfListing, write } from "./browser.js";
import { button, cell, downloaded, fingersOn, frameOf, screenBytes, screenText, shows, visit, wait } from "./visit.js";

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

test("a swipe or a pinch on the picture makes no move", WITH_FINGERS, async (t) => {
  const page = await visit(t, address, PHONE);
  const empty = await start(page);
  const put = await fingersOn(page);
  const { x, y } = (await cell(page, 9, 15)).position;
  for (const fingers of [[0], [-1, 1]]) {
    const at = (step) => fingers.map((way) => ({ x: x + way * (20 + 6 * step), y: y + 52 - (way === 0 ? 8 * step : 0) }));
    for (let step = 0; step < 8; step++) await put(at(step));
    await put([]);
    assert.ok((await board(page)).equals(empty));
  }
  // Firefox gives its driver's fingers only to the page.
  if (IS_CHROMIUM) assert.ok(await page.evaluate(() => scrollY > 0 || visualViewport.scale > 1));
});

test("capitals make a move, and Rewind says how far it has gone for as long as it is held", async (t) => {
  const page = await visit(t, address);
  const moved = await start(page, "3a");
  await start(page);
  await page.keyboard.type("3A");
  assert.ok((await board(page)).equals(moved));
  await page.evaluate(() => typein.run(6000));
  await page.keyboard.down("F7");
  await page.locator("#hints").getByText("as far back as it goes").waitFor();
  assert.match(await page.textContent("#hints"), /Rewinding: 1\d\d s back/);
  await page.keyboard.up("F7");
  await page.locator("#hints").getByText("Rewinding").waitFor({ state: "detached" });
  assert.ok(!(await board(page)).equals(moved));
});

test("the click that gives the page its focus makes no move", { skip: BROWSER === "webkit" && "its driver has no focus to give" }, async (t) => {
  const game = pageOfListing('# button: 0,0-11,31 a\n# button: 12,0-23,31 b\n10 PAUSE 0: PRINT "<";INKEY$;">": GO TO 10');
  const host = write("host.html", `<head></head><input><iframe src="${basename(game)}" width="700" height="700"></iframe>`);
  const page = await visit(t, pathToFileURL(host).href);
  const frame = await frameOf(page.locator("iframe"));
  await page.click("input");
  await frame.click("#picture", await cell(frame, 2, 2));
  await wait(frame, 40);
  await frame.click("#picture", await cell(frame, 20, 2));
  await shows(frame, "<b>");
  assert.match(await screenText(frame), /^<b>/);
});

test("the joystick has Z only while it says so, and only in its own program", async (t) => {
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
  await page.locator("#findings").getByText("and 8 more").waitFor();
  assert.equal((await page.textContent("#findings")).match(/rom-fix/g).length, 1);
  await button(page, "Fix").click();
  await page.getByText("The ROM accepts every line").waitFor();
});

test("on a small phone every control is in view beside the keyboard, whose hint after BREAK stays", async (t) => {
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
      assert.ok(box.y + box.height <= height && box.x + box.width <= width, `${part} at ${width}: ${JSON.stringify(box)}`);
    }
    assert.ok((await page.locator("#picture").boundingBox()).width >= leastPicture);
    assert.ok(await page.locator("#hints").evaluate((it) => it.scrollHeight <= it.clientHeight), `the hint at ${width}`);
  }
  assert.ok(await page.locator("#keyboard span").first().evaluate((it) => parseFloat(getComputedStyle(it).fontSize) >= 10));
  for (const key of ["C", "Enter"]) await button(page, key).tap();
  await hint.waitFor({ state: "detached" });
});
