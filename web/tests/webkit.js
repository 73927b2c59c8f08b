// WebKitGTK, which Playwright cannot drive, behind the part of Playwright's interface that the tests use.
// It speaks WebDriver, and needs an X server with a window manager.
//
// WebDriver has no contexts and runs nothing before a page's own scripts. So each context serves the pages'
// files from a port of its own, which gives it its own storage, and puts its scripts at the top of each.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { inFolder, write } from "./browser.js";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const FRAME_BORDER = 2;
const KEYS = { Backspace: "\uE003", Tab: "\uE004", Enter: "\uE006", "\n": "\uE006", Control: "\uE009", Escape: "\uE00C", Space: " ", ArrowLeft: "\uE012", ArrowRight: "\uE014", F7: "\uE037" };

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Gives the first result that is true. */
async function until(attempt, what, timeout = 20_000) {
  for (const end = Date.now() + timeout; Date.now() < end; await sleep(20)) {
    const result = await attempt();
    if (result) return result;
  }
  throw new Error(`timed out waiting for ${what}`);
}

export async function launch() {
  const spare = createServer();
  const port = await listen(spare);
  await once(spare.close(), "close");
  // Without this, the browser's buttons keep its window wider than a phone.
  mkdirSync(inFolder("gtk-3.0"));
  write("gtk-3.0/gtk.css", "* { min-width: 0; margin: 0; padding: 0; }");
  const env = { ...process.env, XDG_CONFIG_HOME: inFolder("."), WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });
  process.on("exit", () => driver.kill());
  const call = async (method, path, body) => {
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  await until(() => call("GET", "/status").catch(() => false), "WebKitWebDriver");
  const { sessionId } = await call("POST", "/session", { capabilities: {} });
  const send = (path, body, method = body ? "POST" : "GET") => call(method, `/session/${sessionId}${path}`, body);
  const session = { send, home: await send("/window") };
  return {
    newContext: (options) => Context.open(session, options),
    close: () => send("", undefined, "DELETE").finally(() => driver.kill()),
  };
}

/** It runs in the page. */
function noteFaults() {
  window.faults = [];
  addEventListener("error", ({ message }) => window.faults.push(message));
  addEventListener("unhandledrejection", ({ reason }) => window.faults.push(String(reason)));
  addEventListener("securitypolicyviolation", ({ blockedURI }) => window.faults.push(blockedURI));
}

/** As under Playwright, every page has the focus. The driver gives it to none. */
function emulateFocus() {
  document.hasFocus = () => true;
}

/** WebKitGTK cannot be told that it has no mouse, so the page is given that answer. */
function answerAsPhone() {
  const ask = matchMedia;
  window.matchMedia = (query) => ask(query === "(hover: none)" ? "all" : query);
}

const styledForPhone = (page) => page.replaceAll("@media (hover: hover)", "@media not all").replaceAll("@media (pointer: coarse)", "@media all");

class Context {
  pages = [];

  static async open(session, { viewport, hasTouch }) {
    const context = Object.assign(new Context(), { session, viewport, scripts: [noteFaults, emulateFocus, ...(hasTouch ? [answerAsPhone] : [])] });
    context.server = createServer(({ url }, reply) => {
      const file = decodeURIComponent(url.split("?")[0]);
      if (!file.endsWith(".html")) return reply.writeHead(204).end();
      const scripts = context.scripts.map((script) => `(${script})();`).join("");
      const page = readFileSync(file, "utf8").replace("<head>", () => `<head><script>${scripts}document.currentScript.remove()</script>`);
      reply.writeHead(200, { "Content-Type": "text/html", "Cache-Control": "no-store" }).end(hasTouch ? styledForPhone(page) : page);
    });
    context.origin = `http://127.0.0.1:${await listen(context.server)}`;
    return context;
  }

  async newPage() {
    await this.session.send("/window", { handle: this.session.home });
    const { handle } = await this.session.send("/window/new", { type: "window" });
    this.session.place = undefined;
    const page = new Page(this, handle);
    this.pages.push(page);
    await page.setViewportSize(this.viewport);
    return page;
  }

  async close() {
    for (const page of this.pages) {
      await page.reportFaults();
      await page.send("/actions", undefined, "DELETE");
      await page.send("/window", undefined, "DELETE");
    }
    this.server.close().closeAllConnections();
  }
}

/** It runs in the page, and gives the elements that a locator's steps lead to. */
function find(steps) {
  const textOf = (element) => element.textContent.replace(/\s+/g, " ").trim();
  const has = (text, part) => (part.pattern ? new RegExp(part.pattern).test(text) : text.toLowerCase().includes(part.toLowerCase()));
  const take = (elements, { css, text, hasText, role, name, exact, first }) => {
    const inside = (selector) => elements.flatMap((it) => [...it.querySelectorAll(selector)]);
    if (first) return elements.slice(0, 1);
    if (css) return inside(css);
    if (hasText) return elements.filter((it) => has(textOf(it), hasText));
    if (text) return inside(":not(script, style)").filter((it) => has(textOf(it), text) && ![...it.children].some((child) => has(textOf(child), text)));
    const isNamed = (label) => (exact ? label === name : has(label, name));
    return inside(`${role}, [role=${role}]`).filter((it) => it.checkVisibility() && isNamed(it.ariaLabel ?? textOf(it)));
  };
  return steps.reduce(take, [document.documentElement]);
}

const portable = (text) => (text instanceof RegExp ? { pattern: text.source } : text);

class Locator {
  constructor(page, steps) {
    Object.assign(this, { page, steps });
  }

  #then = (step) => new Locator(this.page, [...this.steps, step]);
  locator = (css, { hasText } = {}) => (hasText ? this.#then({ css }).filter({ hasText }) : this.#then({ css }));
  getByRole = (role, options) => this.#then({ role, ...options });
  getByText = (text) => this.#then({ text: portable(text) });
  filter = ({ hasText }) => this.#then({ hasText: portable(hasText) });
  first = () => this.#then({ first: true });

  evaluateAll = (action, value) => this.page.evaluate(`([steps, value]) => (${action})((${find})(steps), value)`, [this.steps, value]);
  count = () => this.evaluateAll((all) => all.length);
  allTextContents = () => this.evaluateAll((all) => all.map((it) => it.textContent));
  isVisible = () => this.evaluateAll(([it]) => Boolean(it?.checkVisibility() && it.getBoundingClientRect().height > 0));
  isHidden = async () => !(await this.isVisible());

  waitFor({ state = "visible", timeout } = {}) {
    const holds = { visible: this.isVisible, attached: this.count, detached: async () => (await this.count()) === 0 };
    return until(holds[state], `${JSON.stringify(this.steps)} to be ${state}`, timeout);
  }

  async evaluate(action, value) {
    await this.waitFor({ state: "attached" });
    return this.evaluateAll(`([it], value) => (${action})(it, value)`, value);
  }

  boundingBox = () => this.evaluate((it) => it.getBoundingClientRect().toJSON());
  inputValue = () => this.evaluate((it) => it.value);
  textContent = () => this.evaluate((it) => it.textContent);
  focus = () => this.evaluate((it) => it.focus());
  press = (key) => this.focus().then(() => this.page.keyboard.press(key));
  fill = (text) => this.evaluate((it, text) => void [it.focus(), it.select(), document.execCommand("insertText", false, text)], text);

  selectOption(choice) {
    const choose = (list, choice) => {
      list.selectedIndex = choice.index ?? [...list.options].findIndex(({ label, value }) => label === choice.label || value === choice);
      list.dispatchEvent(new Event("change", { bubbles: true }));
    };
    return this.evaluate(choose, choice);
  }

  #reference = () => this.page.send("/execute/sync", { script: `return (${find})(arguments[0])[0]`, args: [this.steps] });

  async setInputFiles(paths) {
    await this.page.send(`/element/${(await this.#reference())[ELEMENT]}/value`, { text: [paths].flat().join("\n") });
  }

  elementHandle = () => this;

  async contentFrame() {
    return new Page(this.page.context(), this.page.handle, { id: await this.#reference(), element: this });
  }

  /** Moves the mouse here, once nothing is in the way, and clicks so many times. */
  async #point(clicks, { position, button } = {}) {
    const reach = ([it], position) => {
      if (!it?.checkVisibility() || it.disabled) return false;
      it.scrollIntoView({ block: "nearest" });
      const box = it.getBoundingClientRect();
      const [x, y] = [box.x + (position?.x ?? box.width / 2), box.y + (position?.y ?? box.height / 2)].map(Math.round);
      return it.contains(document.elementFromPoint(x, y)) && { x, y };
    };
    const place = await until(() => this.evaluateAll(reach, position), `${JSON.stringify(this.steps)} to be in reach`);
    const click = ["pointerDown", "pointerUp"].map((type) => ({ type, button: button === "right" ? 2 : 0 }));
    // The driver misplaces a click in a frame, so it goes to the frame's element.
    const { element } = this.page.frame ?? {};
    if (element) return element.#point(clicks, { position: { x: place.x + FRAME_BORDER, y: place.y + FRAME_BORDER }, button });
    await this.page.act("pointer", [{ type: "pointerMove", duration: 0, ...place }, ...Array(clicks).fill(click).flat()]);
  }

  hover = (options) => this.#point(0, options);
  click = (options) => this.#point(1, options);
  dblclick = (options) => this.#point(2, options);
  // WebKitGTK's driver has no fingers.
  tap = this.click;
}

/** A window, or a frame in one. */
class Page {
  #reportFault = () => {};

  constructor(context, handle, frame) {
    Object.assign(this, { handle, frame, context: () => context });
    const { locator, getByRole, getByText } = new Locator(this, []);
    Object.assign(this, { locator, getByRole, getByText });
    for (const name of ["click", "dblclick", "tap", "hover", "fill", "focus", "selectOption", "setInputFiles", "inputValue", "textContent"]) {
      this[name] = (selector, value) => locator(selector)[name](value);
    }
    const strokes = (type, keys) => keys.map((key) => ({ type, value: KEYS[key] ?? key }));
    const chord = (keys) => [...strokes("keyDown", keys), ...strokes("keyUp", keys.toReversed())];
    this.keyboard = {
      down: (key) => this.act("key", strokes("keyDown", [key])),
      up: (key) => this.act("key", strokes("keyUp", [key])),
      press: (keys) => this.act("key", chord(keys.split("+"))),
      type: (text) => this.act("key", [...text].flatMap((key) => chord([key]))),
    };
  }

  async send(...command) {
    const { session } = this.context();
    if (session.place !== this) {
      session.place = this;
      await session.send("/window", { handle: this.handle });
      if (this.frame) await session.send("/frame", { id: this.frame.id });
    }
    return session.send(...command);
  }

  act = (type, actions) => this.send("/actions", { actions: [{ type, id: type, actions }] });

  /** Results travel as JSON, in which a missing value stays missing. */
  async evaluate(action, value) {
    const script = `const [value, done] = arguments;
      (async () => (${action})(value ?? undefined))().then((result) => ({ result }), (error) => ({ failure: String(error) })).then(JSON.stringify).then(done);`;
    const { result, failure } = JSON.parse(await this.send("/execute/async", { script, args: [value ?? null] }));
    if (failure) throw new Error(failure);
    return result;
  }

  waitForFunction = (action, value) => until(() => this.evaluate(action, value), action);
  waitForTimeout = sleep;
  setDefaultTimeout = () => {};
  title = () => this.send("/title");
  bringToFront = () => this.title();
  addInitScript = (script) => this.context().scripts.push(script);

  on(event, listener) {
    if (event === "pageerror") this.#reportFault = listener;
  }

  async reportFaults() {
    for (const stack of await this.evaluate(() => window.faults?.splice(0) ?? [])) this.#reportFault({ stack });
  }

  async goto(address) {
    await this.reportFaults();
    // A link that was made in another context has that one's port.
    await this.send("/url", { url: address.replace(/^(file:\/\/|http:\/\/[^/]+)(?=\/[^#?]*\.html)/, this.context().origin) });
    await this.#load();
  }

  async reload() {
    await this.reportFaults();
    await this.send("/refresh", {});
    await this.#load();
  }

  // The driver does not wait for modules.
  #load = () => this.waitForFunction(() => document.readyState === "complete");

  async setViewportSize({ width, height }) {
    const inner = () => this.evaluate(() => [innerWidth, innerHeight]);
    const resize = async () => {
      const [outer, [across, down]] = [await this.send("/window/rect"), await inner()];
      if (across === width && down === height) return true;
      await this.send("/window/rect", { width: outer.width + width - across, height: outer.height + height - down });
    };
    await until(resize, `a window of ${width}x${height}`);
  }
}
