// The running machine. At each of the display's pictures it hands the module the time that has
// passed and what the user has done, and takes back a picture, sound and state.

/** @import { Core } from "./core.js" */
/** @import { Action, Input, Project, State } from "./types.js" */
import { say } from "./messages.js";
import { Picture } from "./picture.js";
import { Sound } from "./sound.js";
import { keep, readAll } from "./storage.js";

const FILES = "files/";

export class Spectrum {
  sound = new Sound();
  /** @type {State | undefined} */
  state;
  #picture = new Picture();
  /** @type {Input[]} */
  #inputs = [];
  /** @type {((state: State, old: State | undefined) => void)[]} */
  #watchers = [];
  /** @type {(() => void)[]} */
  #pollers = [];
  /** @type {number | undefined} */
  #lastTime;

  /** @param {Core} core */
  constructor(core) {
    this.core = core;
    const readFiles = () => core.ask("store", { files: readAll(FILES) });
    readFiles();
    // Another tab has written something.
    addEventListener("storage", readFiles);
    document.addEventListener("visibilitychange", () => {
      this.#lastTime = undefined;
      this.send({ focusLost: {} });
    });
  }

  switchOn() {
    /** @param {number} time */
    const step = (time) => {
      if (!document.hidden) {
        this.#pollers.forEach((poll) => poll());
        this.advance(time - (this.#lastTime ?? time));
        this.#lastTime = time;
      }
      requestAnimationFrame(step);
    };
    requestAnimationFrame(step);
  }

  /**
   * @param {Project} project
   * @param {string} id
   * @param {number | undefined} seed With none, it is the program's own, or else random.
   */
  start(project, id, seed) {
    this.core.ask("start", { project, id, seed });
    this.#inputs = [];
    this.advance(0);
  }

  /** @param {Input} input */
  send(input) {
    this.#inputs.push(input);
  }

  /** @param {Action} action */
  act(action) {
    this.core.ask("act", { action });
    this.advance(0);
  }

  /**
   * Says what it has done, unless the browser could not keep that.
   * @param {Action} action
   */
  actAndSay(action) {
    const done = this.core.ask("act", { action });
    if (this.advance(0) && done) say(`${done}.`);
  }

  /** @param {(state: State, old: State | undefined) => void} watcher It is told of each change. */
  watch(watcher) {
    this.#watchers.push(watcher);
    if (this.state) watcher(this.state, undefined);
  }

  /** @param {() => void} poll It is called before each picture, for devices that send no events. */
  poll(poll) {
    this.#pollers.push(poll);
  }

  /**
   * @param {number} elapsed In milliseconds. With 0, it only brings the page up to date.
   * @returns {boolean} Whether the browser has kept all that was written.
   */
  advance(elapsed) {
    const { core, sound } = this;
    const { sampleRate, stretch } = sound;
    const changes = core.ask("advance", { elapsed, inputs: this.#inputs.splice(0), sampleRate, stretch });
    if (changes.pixelBytes > 0) this.#picture.show(core.pixels(changes.pixelBytes));
    if (changes.samples > 0) sound.play(core.samples(changes.samples));
    const kept = Object.entries(changes.files).map(([path, bytes]) => keep(FILES + path, bytes));
    const [state, old] = [changes.state, this.state];
    if (state) {
      this.state = state;
      this.#watchers.forEach((watcher) => watcher(state, old));
    }
    return !kept.includes(false);
  }
}
