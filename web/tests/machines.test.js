// The other models. TYPEIN_ROMS must name a folder with the +3's ROMs.

import assert from "node:assert/strict";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { command, convert, inFolder, nativeScreen, pageOfListing, run, write } from "./browser.js";
import { button, downloaded, fakeDisplay, message, screenBytes, shows, visit } from "./visit.js";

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

test("a page without a model's ROMs says how to get one that has them", async (t) => {
  const page = await visit(t, pageOfListing("10 STOP"));
  await page.setInputFiles("#files", write("b.bas", ON_PLUS_3));
  await message(page, "A page has those ROMs only if");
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
