// Pictures of listings, from the camera to Run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { IS_CHROMIUM, PHONE, command, convert, inFolder, pageOfListing, write } from "./browser.js";
import { button, downloaded, go, message, shows, visit } from "./visit.js";

const LISTING = `10 READ a: READ b
20 LET total=a+b
30 IF total=0 THEN GO TO 10
40 PRINT "Total ";total
50 DATA 100,2?
`;
const playground = convert("--games");

/** An EXIF segment that says the picture is to be turned a quarter to the right. */
const TURN_RIGHT = Buffer.from("ffe1002245786966000049492a0008000000010012010300010000000600000000000000", "hex");

/** The listing as a phone gives it: tinted, tilted and on its side. One digit is halfway between 3 and 8. */
async function photograph(page) {
  const screens = ["3", "8"].map((digit) => {
    command(write("listed.bas", LISTING.replace("?", digit)), "--headless", "--keys", "k{ENTER}", "--screenshot", "listed.png");
    return [...readFileSync(inFolder("listed.png"))];
  });
  const address = await page.evaluate(async (screens) => {
    const context = Object.assign(document.createElement("canvas"), { width: 900, height: 1400 }).getContext("2d");
    context.fillStyle = "#d7d7d7";
    context.fillRect(0, 0, 900, 1400);
    context.setTransform(new DOMMatrix().translate(60, 1330).rotate(-88.5).scale(4));
    for (const screen of screens) {
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(screen)]), 0, 0, 320, 180), 0, 0);
      context.globalAlpha = 0.5;
    }
    return context.canvas.toDataURL("image/jpeg", 0.9);
  }, screens);
  const jpeg = Buffer.from(address.split(",")[1], "base64");
  return write("photo.jpg", Buffer.concat([jpeg.subarray(0, 2), TURN_RIGHT, jpeg.subarray(2)]));
}

async function blankPicture(page, width, height) {
  const address = await page.evaluate((size) => Object.assign(document.createElement("canvas"), size).toDataURL(), { width, height });
  return Buffer.from(address.split(",")[1], "base64");
}

test("on a phone and offline, a photograph is scanned, a tap settles its doubt, and Run plays it", async (t) => {
  const page = await visit(t, playground, { ...PHONE, offline: IS_CHROMIUM });
  const file = await photograph(page);
  await page.evaluate(() => {
    window.shares = [];
    const bar = document.getElementById("scan-progress");
    new MutationObserver(() => window.shares.push(bar.value)).observe(bar, { attributes: true });
  });
  if (IS_CHROMIUM) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Scan").tap()]);
    await chooser.setFiles(file);
  } else {
    await page.setInputFiles("#pictures", file);
  }
  await message(page, "5 lines were read, and 1 is in doubt");
  assert.ok(await page.evaluate(() => window.shares.some((share) => share > 0 && share < 1)));

  await go(page);
  const strip = page.locator("#doubts img");
  assert.ok(await strip.evaluate((image) => image.naturalWidth > 3 * image.naturalHeight), "it is upright");
  const read = await page.inputValue("#listing");
  const other = read.endsWith("23\n") ? "8" : "3";
  await page.getByRole("button", { name: "This is right" }).tap();
  assert.equal(await page.inputValue("#listing"), read.replace(/^# doubt.*\n/m, ""));
  await button(page, "Bring that doubt back").tap();
  await page.getByRole("button", { name: "Take this" }).tap();
  assert.equal(await page.inputValue("#listing"), LISTING.replace("?", other));
  await button(page, "Run").tap();
  await shows(page, `Total 12${other}`);

  await button(page, "Download").tap();
  const { bytes } = await downloaded(page, page.getByRole("button", { name: ".html" }));
  assert.match(String(bytes), /id="scanner"><\/script>/);
  assert.doesNotMatch(String(bytes), /"typein\/scan/);
});

test("Open scans a picture too, and shows its doubt with its strip", async (t) => {
  const page = await visit(t, playground);
  await page.setInputFiles("#files", await photograph(page));
  await page.locator("#doubts img").waitFor({ timeout: 60_000 });
  await shows(page, "Total 12");
});

test("a picture with no listing, a damaged one and a huge one are each refused with their cause", async (t) => {
  const page = await visit(t, playground);
  const blank = await blankPicture(page, 8, 8);
  await page.setInputFiles("#files", write("blank.png", blank));
  await message(page, "No BASIC listing was found");
  await page.setInputFiles("#pictures", write("cut.png", blank.subarray(0, 20)));
  await message(page, "cannot read it");
  await page.setInputFiles("#files", write("huge.png", await blankPicture(page, 9000, 8000)));
  await message(page, "the limit is 64 million");
});

test("a page that plays one game has no scanner, and says which page has", async (t) => {
  const address = pageOfListing("10 STOP");
  const page = await visit(t, address);
  assert.doesNotMatch(readFileSync(new URL(address), "utf8"), /"typein\/scan/);
  const inModule = await page.evaluate(async () => {
    const { unpack } = await import("typein/core.js");
    const text = await unpack(document.getElementById("module").textContent).text();
    return ["is no longer in this browser", "no BASIC listing was found"].map((words) => text.includes(words));
  });
  assert.deepEqual(inModule, [true, false]);
  assert.equal(await page.textContent("#scanner"), "");
  await page.setInputFiles("#files", await photograph(page));
  await message(page, "This page cannot scan pictures");
});
