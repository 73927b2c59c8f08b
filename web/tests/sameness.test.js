// The page is the same emulator, wherever it is put.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { GAME_3D, REPOSITORY, command, convert, inFolder, nativeScreen, pageOfListing, write } from "./browser.js";
import { button, frameOf, message, screenBytes, serve, shows, visit } from "./visit.js";

const SCRIBBLE = "10 RANDOMIZE\n20 INK RND*6: PLOT RND*255,RND*175: PRINT AT 0,0;PEEK 23672;INKEY$: GO TO 20";

test("the screen is the native one, byte for byte, after the same seed, keys and frames", async (t) => {
  const page = await visit(t, pageOfListing("10 STOP"));
  const [on48, on128] = [write("48.bas", SCRIBBLE), write("128.bas", `# machine: 128\n${SCRIBBLE}`)];
  command("convert", join(REPOSITORY, "programs/meteors/meteors.bas"), "meteors.tzx");
  command("convert", on128, "128.szx");
  const cases = [
    [GAME_3D, 1, "1q2s3c1q2a", 2500],
    [GAME_3D, 2, "2s", 2000],
    [on48, 1234, "ab", 300],
    [on48, 4321, "ab", 300],
    [on128, 77, "c", 300],
    [inFolder("meteors.tzx"), 5, " op", 700],
    [inFolder("128.szx"), 9, "d", 200],
  ];
  const seen = new Set();
  for (const [file, seed, keys, frames] of cases) {
    const run = ([file, seed, keys, frames]) => {
      typein.load(Uint8Array.from(atob(file), (it) => it.charCodeAt()), { seed });
      typein.keys(keys);
      typein.run(frames - typein.frames());
      return String(typein.screenBytes());
    };
    const screen = Buffer.from((await page.evaluate(run, [readFileSync(file, "base64"), seed, keys, frames])).split(","));
    assert.ok(screen.equals(nativeScreen(file, "--seed", seed, "--keys", keys, "--frames", frames)), file);
    seen.add(screen.toString("hex"));
  }
  assert.equal(seen.size, cases.length);
});

test("real keys play Fricke's game to the screen of an independent emulator", async (t) => {
  const page = await visit(t, convert(GAME_3D));
  await shows(page, "Stand by");
  await page.keyboard.type(" 1q2s3c1q2a", { delay: 10 });
  const references = ["left", "right"].map((side) => readFileSync(join(REPOSITORY, `programs/screens/moves.${side}.scr`)).join());
  await page.waitForFunction((all) => all.includes(String(typein.screenBytes())), references);
});

test("the game's page is under 1.5 MB", () => {
  const { length } = readFileSync(new URL(convert(GAME_3D)));
  assert.ok(length < 1_500_000, `${length} bytes`);
});

test("a page holds a tape, a snapshot, or a listing's other files", async (t) => {
  const meteors = join(REPOSITORY, "programs/meteors/meteors.bas");
  command("convert", meteors, "m.tap");
  command("m.tap", "--headless", "--save", "m.z80");
  for (const file of [meteors, "m.tap", "m.z80"]) {
    const page = await visit(t, convert(file));
    await shows(page, "SPACE start");
    assert.ok((await screenBytes(page)).equals(nativeScreen(file)));
    assert.match(await page.inputValue("#listing"), /USR/);
  }
});

test("it plays from a host, in a frame, and in a frame that may store nothing", async (t) => {
  const game = readFileSync(new URL(pageOfListing('10 INPUT a$: PRINT "got ";a$')));
  const frames = '<link rel="icon" href="data:,"><iframe src="/game" height="600"></iframe><iframe src="/game" height="600" sandbox="allow-scripts"></iframe>';
  const page = await visit(t, await serve(t, { "/": frames, "/game": game }));
  const [plain, sandboxed] = [await frameOf(page.locator("iframe:not([sandbox])")), await frameOf(page.locator("[sandbox]"))];
  for (const frame of [plain, sandboxed]) {
    await frame.click("#picture");
    await page.keyboard.type("it\n");
    await shows(frame, "got it");
  }
  await button(sandboxed, "Quick save").click();
  await message(sandboxed, "full or turned off");
});

test("the page of the built-in games offers all of them", async (t) => {
  const page = await visit(t, convert("--games"));
  const sights = ["Stand by", "How many players?", "Which rules?", "SPACE start"];
  assert.equal(await page.locator("#programs option").count(), sights.length);
  for (const [index, sight] of sights.entries()) {
    await page.selectOption("#programs", { index });
    await shows(page, sight);
  }
  await page.selectOption("#file", "graphics.bas");
  assert.match(await page.inputValue("#listing"), /The UDGs/);
});
