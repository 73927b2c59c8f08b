// A visitor to a page. A test fails if the page throws, or asks for anything that is not in it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after } from "node:test";
import { BROWSER, IS_CHROMIUM, launch } from "./browser.js";

const browsers = new Map();
after(() => Promise.all([...browsers.values()].map((browser) => browser.close())));

async function browserFor({ hasTouch }) {
  const isPhone = BROWSER === "firefox" && Boolean(hasTouch);
  if (!browsers.has(isPhone)) browsers.set(isPhone, await launch(isPhone));
  return browsers.get(isPhone);
}

/** `prepare` runs in the page before its own scripts. Other options are those of a Playwright context. */
export async function visit(test, address, { prepare, ...options } = {}) {
  const context = await (await browserFor(options)).newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const [page, faults] = [await context.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    if (!request.isNavigationRequest() && !/^(data|blob):/.test(request.url())) faults.push(request.url());
  });
  page.setDefaultTimeout(20_000);
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (options.hasTouch) await fingersOn(page);
  if (prepare) await page.addInitScript(prepare);
  await go(page, address);
  return page;
}

/** Gives a function that puts or moves fingers to these points. With none, it lifts them. */
export async function fingersOn(page) {
  if (BROWSER === "firefox") return (await import("./firefox.js")).connectFingers(page);
  let devtools;
  let wasDown = false;
  return async (points) => {
    const type = points.length === 0 ? "touchEnd" : wasDown ? "touchMove" : "touchStart";
    wasDown = points.length > 0;
    devtools ??= await page.context().newCDPSession(page);
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((point, id) => ({ id, ...point })) });
  };
}

/** With no address, it reloads. */
export async function go(page, address) {
  await (address ? page.goto(address) : page.reload());
  await page.evaluate(() => window.typein?.ready);
}

/** Puts pages on a host of the test's own, each at its path. Gives the host's address. */
export async function serve(test, pages) {
  const server = createServer(({ url }, reply) => reply.setHeader("Content-Type", "text/html").end(pages[url]));
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

export async function frameOf(iframe) {
  const frame = await (await iframe.elementHandle()).contentFrame();
  await frame.evaluate(() => typein.ready);
  return frame;
}

export async function shows(page, text) {
  try {
    await page.waitForFunction((text) => window.typein.screenText().includes(text), text);
  } catch {
    assert.fail(`no ${JSON.stringify(text)} in:\n${await screenText(page)}`);
  }
}

export const screenText = (page) => page.evaluate(() => typein.screenText());
export const screenBytes = async (page) => Buffer.from((await page.evaluate(() => String(typein.screenBytes()))).split(","));
export const frames = (page) => page.evaluate(() => typein.frames());
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const message = (page, text) => page.locator("#messages").getByText(text).waitFor();

/** Lets the machine run by itself for so many frames. */
export async function wait(page, count) {
  await page.waitForFunction((last) => typein.frames() >= last, (await frames(page)) + count);
}

/** The middle of a character cell, from the picture's top left. */
export async function cell(page, row, column) {
  const { width, height } = await page.locator("#picture").boundingBox();
  return { position: { x: ((36 + 8 * column) * width) / 320, y: ((28 + 8 * row) * height) / 240 } };
}

export async function downloaded(page, control) {
  if (!IS_CHROMIUM) return offered(page, control);
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** The others tell their drivers of no download, so the file is taken from the link. */
async function offered(page, control) {
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    URL.createObjectURL = (blob) => createObjectURL((window.offered = blob));
    HTMLAnchorElement.prototype.click = function () {
      window.offeredName = this.download;
    };
  });
  await control.click();
  const read = () => new Promise((resolve) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve([window.offeredName, reader.result]) });
    reader.readAsDataURL(window.offered);
  });
  const [name, address] = await page.evaluate(read);
  return { name, bytes: Buffer.from(address.split(",")[1], "base64") };
}

/** For `prepare`: the display shows pictures only when `framesInTenSeconds(hertz)` is called. */
export function fakeDisplay() {
  let [time, waiting] = [0, []];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.framesInTenSeconds = (hertz) => {
    const before = typein.frames();
    for (let count = 0; count < 10 * hertz; count++) {
      time += 1000 / hertz;
      const due = waiting;
      waiting = [];
      due.forEach((callback) => callback(time));
    }
    return typein.frames() - before;
  };
}
