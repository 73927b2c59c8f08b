// The programs on offer: the page's own, those opened since, and those with edits. One is open.

/** @import { Spectrum } from "./spectrum.js" */
/** @import { Project } from "./types.js" */
import { Refusal } from "./core.js";
import { element } from "./dom.js";
import { attempt, dismiss, say, show } from "./messages.js";
import { Program, editedHere } from "./program.js";
import { read, remember } from "./storage.js";
import { onSelect } from "./typing.js";

/** @typedef {"opened" | "started"} Change */

export class Programs {
  /** The listings that the running program was made from. */
  runningTexts;
  #running;
  #spectrum;
  #own;
  /** @type {Program[]} */
  #others = [];
  /** @type {((change: Change) => void)[]} */
  #watchers = [];
  #chooser = element("programs", HTMLSelectElement);
  /** The key for the program that was last open. A page that is made again begins afresh. */
  #lastOpen;

  /**
   * @param {Spectrum} spectrum
   * @param {[Project, ...Project[]]} projects
   */
  constructor(spectrum, [first, ...rest]) {
    const { core } = spectrum;
    this.#spectrum = spectrum;
    this.current = new Program(core, first);
    this.#own = [this.current, ...rest.map((project) => new Program(core, project))];
    this.#running = this.current.original;
    this.runningTexts = this.current.texts;
    this.#lastOpen = `open/${this.current.id}${location.pathname}`;
    for (const [id, original] of editedHere()) {
      if (!this.#find(id)) attempt(() => this.#others.push(new Program(core, original, id)));
    }
    onSelect(this.#chooser, () => attempt(() => this.open(this.#find(this.#chooser.value) ?? this.current)));
  }

  /** @param {(change: Change) => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** False if the open program could not be started as the editor has it. */
  get isRunning() {
    return Object.keys(this.runningTexts).length > 0;
  }

  /** The one that was open in this tab, or else when the page was last left. */
  get last() {
    return this.#find(history.state?.[this.#lastOpen]) ?? this.#find(read(this.#lastOpen)) ?? this.current;
  }

  /**
   * Shows it in the editor, and runs it. Edits that cannot run give way to the original.
   * @param {Program} program
   * @param {{ seed?: number, isFresh?: boolean, keepsLink?: boolean }} [options] If it is fresh,
   *   kept edits are left where they are.
   */
  open(program, { seed, isFresh = false, keepsLink = false } = {}) {
    const known = isFresh ? undefined : this.#find(program.id);
    this.current = known ?? program;
    if (!this.#find(program.id)) this.#others.push(program);
    if (!isFresh) this.current.resume();
    if (!keepsLink && /^#v\d/.test(location.hash)) location.hash = "";
    this.#rememberOpen();
    dismiss("undo");
    if (!keepsLink) dismiss("error");
    this.#showChoices();
    try {
      this.run(seed);
    } catch (error) {
      this.#running = this.current.original;
      this.runningTexts = {};
      if (!(error instanceof Refusal && this.current.isEdited)) throw error;
      this.restart(seed);
      say("Your edits have errors, so the original is running.");
    } finally {
      this.#watchers.forEach((watcher) => watcher("opened"));
    }
  }

  /**
   * Opens a program that has come from outside. If it has been edited here before, it says so.
   * @param {Program} program
   * @param {{ keepsLink?: boolean }} [options]
   */
  arrive(program, options) {
    try {
      this.open(program, options);
    } finally {
      if (this.current.isEdited) {
        show("undo", "You have edited this before, and these are your edits.", { action: ["Show the original", () => this.restoreOriginal()] });
      }
    }
  }

  /**
   * The same, for a program that must outlast a reload.
   * @param {Program} program
   */
  openAndKeep(program) {
    try {
      this.arrive(program);
    } finally {
      if (!this.isOwn && !this.current.keep()) say("This is too large for the browser to keep, so open it again next time.", "storage");
    }
  }

  /** Whether the open program came with the page. */
  get isOwn() {
    return this.#own.includes(this.current);
  }

  startNew() {
    const blank = new Program(this.#spectrum.core, { name: "new.bas", texts: { "new.bas": "10 REM\n" } });
    this.openAndKeep(blank.apart(`new-${Date.now()}-`));
  }

  /** @param {string} title */
  rename(title) {
    this.current.resume();
    this.current.rename(title);
    attempt(() => this.open(this.current, { keepsLink: true }));
  }

  /** The open program leaves the list and the browser's storage. */
  remove() {
    const removed = this.current;
    removed.resume();
    const putBack = removed.forget();
    this.#others = this.#others.filter((other) => other !== removed);
    attempt(() => this.open(this.#own[0] ?? removed));
    const undo = () => {
      putBack();
      attempt(() => this.open(removed));
    };
    show("undo", `“${removed.label}” is removed.`, { action: ["Undo", undo] });
  }

  /**
   * If another tab has changed the open program, this tab goes on with a copy, and both are kept.
   * @param {Record<string, string>} texts
   */
  edit(texts) {
    if (this.current.isOutOfDate) {
      this.current = this.#newCopy();
      this.#rememberOpen();
      this.#showChoices();
      show("copy", `This program has other edits in another tab, so yours are kept as “${this.current.label}”.`);
    }
    const wasEdited = this.current.isEdited;
    this.current.edit(texts);
    if (this.current.isEdited !== wasEdited) this.#showChoices();
  }

  /** The edits that it replaces stay in the list, as a copy. */
  restoreOriginal() {
    const { texts } = this.current;
    const copy = this.#newCopy();
    // Another tab's edits are not this one's to drop.
    if (this.current.isOutOfDate) this.current = this.#newCopy();
    const program = this.current;
    // The old entry goes first, so that there is room for the new.
    program.edit();
    copy.edit(texts);
    attempt(() => this.open(program, { keepsLink: true }));
    const undo = () => {
      if (!copy.isOutOfDate) {
        copy.edit();
        this.#others = this.#others.filter((other) => other !== copy);
      }
      this.edit(texts);
      attempt(() => this.open(this.current, { keepsLink: true }));
    };
    show("undo", `The original is back. Your edits are kept as “${copy.label}”.`, { action: ["Undo", undo] });
  }

  #newCopy() {
    const copy = this.current.copy((id) => this.#find(id) !== undefined);
    this.#others.push(copy);
    return copy;
  }

  #rememberOpen() {
    remember(this.#lastOpen, this.current.id);
    history.replaceState({ [this.#lastOpen]: this.current.id }, "");
  }

  /**
   * Runs the program as the editor has it.
   * @param {number} [seed]
   */
  run(seed) {
    this.#start(this.current.project, seed);
    this.runningTexts = this.current.texts;
    this.#watchers.forEach((watcher) => watcher("started"));
  }

  /**
   * Runs again what was last run, whatever has been typed since.
   * @param {number} [seed]
   */
  restart(seed) {
    this.#start(this.#running, seed);
  }

  /**
   * @param {Project} project
   * @param {number} [seed]
   */
  #start(project, seed = seedInAddress()) {
    this.#spectrum.start(project, this.current.id, seed);
    this.#running = project;
  }

  /** @param {string | undefined} id */
  #find(id) {
    return [...this.#own, ...this.#others].find((program) => program.id === id);
  }

  #showChoices() {
    for (const program of [...this.#own, ...this.#others]) if (program !== this.current) program.resume();
    /** @param {Program} program */
    const option = (program) => new Option(program.label, program.id, false, program.id === this.current.id);
    const others = Object.assign(document.createElement("optgroup"), { label: "Opened or edited here" });
    others.append(...this.#others.map(option));
    this.#chooser.replaceChildren(...this.#own.map(option), ...(this.#others.length > 0 ? [others] : []));
    this.#chooser.hidden = this.#chooser.length === 1;
    element("title").classList.toggle("unseen", !this.#chooser.hidden);
    element("title").textContent = document.title = this.current.title;
  }
}

/** `?seed=7` makes every run the same. */
function seedInAddress() {
  const seed = new URLSearchParams(location.search).get("seed") ?? "";
  return /^\d{1,9}$/.test(seed) ? Number(seed) : undefined;
}
