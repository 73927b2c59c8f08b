// The other models. TYPEIN_ROMS must name a folder with the +3's ROMs.

import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { command, convert, inFolder, nativeScreen, pageOfListing, run, write } from "./browser.js";
import { button, downloaded, fakeDisplay, go, message, screenBytes, shows, visit } from "./visit.js";

const ON_PLUS_3 = '# machine: +3\n10 PRINT "on a +3"';

test("ROMs that the user supplied go into the page and its copies, and convert says so", async (t) => {
  assert.equal(run("convert", write("a.bas", "10 STOP"), "plain.html").stderr, "");
  const { stderr } = run("convert", write("a.bas", ON_PLUS_3), "plus3.html");
  assert.match(stderr, /\+3's ROMs, which you supplied, are being put into the page/);
  const page = await visit(t, pathToFileURL(inFolder("plus3.html")).href);
  await shows(page, "on a +3");
  await button(page, "Download").click();
  const { bytes } = await downloaded(page, page.getByRole("button", { name: ".html" }));
  await shows(await visit(t, pathToFileURL(write("copy.html", bytes)).href), "on a +3");
});

test("a page without a model's ROMs takes their files, and keeps them", async (t) => {
  const page = await visit(t, pageOfListing("10 STOP"));
  await page.setInputFiles("#files", write("b.bas", ON_PLUS_3));
  await message(page, "Open the ROM files here");
  await page.setInputFiles("#files", [0, 1, 2, 3].map((number) => join(process.env.TYPEIN_ROMS, `plus3-${number}.rom`)));
  await shows(page, "on a +3");
  await go(page);
  await page.setInputFiles("#files", inFolder("b.bas"));
  await shows(page, "on a +3");
});

const SAVING_GAME = `10 INPUT "ready ";LINE a$: IF a$="l" THEN LOAD "n" CODE: PRINT "got ";PEEK 40000: STOP
20 POKE 40000,77: SAVE "n" CODE 40000,1: PRINT "saved": PAUSE 0`;

test("what is saved on a disk is offered after a reload, and can be downloaded", async (t) => {
  command("convert", write("game.bas", SAVING_GAME), "game.dsk");
  const page = await visit(t, convert("game.dsk"));
  await shows(page, "ready");
  await page.keyboard.type("s\n");
  await page.locator("#disk-light.busy").waitFor();
  await shows(page, "saved");
  await page.locator("#disk-light.idle").waitFor();
  await page.waitForFunction(() => Object.keys(localStorage).some((key) => key.includes("changed-disks")));
  const { name, bytes } = await downloaded(page, button(page, "Download it"));
  assert.match(command("info", write(name, bytes)), /\bN\b/);

  await go(page);
  await button(page, "Go on with it").click();
  await shows(page, "ready");
  await page.locator("#typing").focus();
  await page.keyboard.type("l\n");
  await shows(page, "got 77");
});

test("a disk can be changed, and an edited program still has its disk", async (t) => {
  command("convert", write("one.bas", '10 PRINT "one": PAUSE 0: LOAD "disk"'), "one.dsk");
  command("convert", write("two.bas", '10 PRINT "two"'), "two.dsk");
  const page = await visit(t, convert("one.dsk"));
  await shows(page, "one");
  await page.fill("#listing", '# machine: +3\n10 PRINT "edited": PAUSE 0: LOAD "disk"');
  await button(page, "Run").click();
  await shows(page, "edited");
  await page.setInputFiles("#disk-file", inFolder("two.dsk"));
  await message(page, "two.dsk is in the drive");
  await page.evaluate(() => typein.run(300));
  await page.keyboard.press("x");
  await shows(page, "two");
});

test("a Timex's high resolution shows each of its 512 pixels", async (t) => {
  const file = write("a.bas", "# machine: tc2048\n10 OUT 255,6: POKE 16384,170: POKE 24576,240: PAUSE 0");
  const page = await visit(t, convert(file));
  await page.evaluate(() => typein.run(50));
  assert.ok((await screenBytes(page)).equals(nativeScreen(file)));
  const ink = await page.locator("#picture").evaluate((canvas) => {
    const isInk = (x) => canvas.getContext("2d").getImageData(((64.5 + x) * canvas.width) / 640, (24.5 * canvas.height) / 240, 1, 1).data[0] === 0;
    return Array.from({ length: 16 }, (_, x) => Number(isInk(x))).join("");
  });
  assert.equal(ink, "1010101011110000");
});

test("a program that uses another model's ports is offered that model", async (t) => {
  command("convert", write("a.bas", '10 OUT 65533,7: OUT 49149,62: PRINT "got ";IN 65533: PAUSE 0'), "a.tap");
  const page = await visit(t, convert("a.tap"));
  await page.getByRole("button", { name: "Restart on a 128K" }).click();
  await shows(page, "got 62");
});

const lacks2068 = /^ts2068 .*\.rom/m.test(command("roms")) && "the TS 2068's ROMs were not found";

test("a TS 2068 runs at 60 frames a second", { skip: lacks2068 }, async (t) => {
  const page = await visit(t, pageOfListing("# machine: ts2068\n10 GO TO 10"), { prepare: fakeDisplay });
  const counts = await page.evaluate(() => [60, 60, 144].map(window.framesInTenSeconds));
  // Its frame has 58,688 T-states of a 3.528 MHz clock.
  for (const count of counts.slice(1)) assert.ok([601, 602].includes(count), String(count));
});
