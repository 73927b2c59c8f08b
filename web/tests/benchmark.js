// The page's size, the time to its first picture, and the speed of busy BASIC.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { GAME_3D, REPOSITORY, command, convert, launch } from "./browser.js";

const TURNS = 9;
const FRAMES = 5000;
const FRAMES_PER_SECOND = 3_500_000 / 69_888;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** It runs in the page, and notes when the browser has painted the first picture. */
function watchForPicture() {
  const { putImageData } = CanvasRenderingContext2D.prototype;
  window.firstPicture = new Promise((resolve) => {
    CanvasRenderingContext2D.prototype.putImageData = function (...parts) {
      putImageData.apply(this, parts);
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    };
  });
}

const address = convert(GAME_3D);
const busy = join(REPOSITORY, "benches/workloads/busy.bas");
const browser = await launch();
const [firstPictures, speeds, ratios] = [[], [], []];
for (let turn = 0; turn < TURNS; turn++) {
  // A new context has no cache of compiled code.
  const context = await browser.newContext({ viewport: { width: 1600, height: 900 } });
  const page = await context.newPage();
  await page.addInitScript(watchForPicture);
  await page.goto(address);
  await page.evaluate(() => typein.ready);
  firstPictures.push(await page.evaluate(() => window.firstPicture));

  const measure = ([text, frames]) => {
    typein.load(text);
    const start = performance.now();
    typein.run(frames);
    return [performance.now() - start, typein.screenText()];
  };
  const [inPage, screen] = await page.evaluate(measure, [readFileSync(busy, "utf8"), FRAMES]);
  await context.close();
  const start = performance.now();
  if (command(busy, "--headless", "--frames", FRAMES) !== screen) throw new Error("the two runs differ");
  ratios.push(inPage / (performance.now() - start));
  speeds.push((1000 * FRAMES) / FRAMES_PER_SECOND / inPage);
}
await browser.close();

const [megabytes, milliseconds, speed] = [statSync(new URL(address)).size / 1e6, median(firstPictures), median(speeds)];
const rows = [
  ["The 3-D game's page", `${megabytes.toFixed(2)} MB`, "under 1.5", megabytes < 1.5],
  ["Its first picture", `${milliseconds.toFixed(0)} ms`, "under 500", milliseconds < 500],
  ["Busy BASIC", `${speed.toFixed(0)} times real time`, "30 or more", speed >= 30],
];
for (const [what, result, target, isMet] of rows) console.log(`${what}: ${result} (${target}: ${isMet ? "met" : "MISSED"})`);
console.log(`The page takes ${median(ratios).toFixed(1)} times as long as the command over the same frames.`);
process.exitCode = rows.every((row) => row[3]) ? 0 : 1;
