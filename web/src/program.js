// A program as it came, and the user's edits to it. The edits are kept under its identity, which is
// a hash of its files, so nothing that is opened later can replace them.

/** @import { Core } from "./core.js" */
/** @import { Project } from "./types.js" */
import { show } from "./messages.js";
import { keep, read, readAll } from "./storage.js";

const EDITS = "edits/";
const COPY = "-copy-";
/** Where a program came from, by how its identity begins. */
const SOURCES = ["link", "scan"];
/** In characters. A browser stores about five million in all, and must have room for edits. */
const LARGEST_KEPT = 1_500_000;

/** @typedef {{ page: string, original: Project, texts: Record<string, string>, isKept?: boolean, title?: string }} Edits */

export class Program {
  /** The same program as a listing, if it is a tape or a snapshot. */
  #editable;
  #core;
  #kind;
  /** It is not the page's own, and the browser has it even with no edits. */
  #isKept = false;
  /** @type {string | undefined} The one that the user has given it. */
  #title;
  /** @type {string | undefined} The edits in the browser's storage, when this tab last knew them. */
  #stored;

  /**
   * @param {Core} core
   * @param {Project} original
   * @param {string} [id] By default, its own.
   */
  constructor(core, original, id) {
    const described = core.ask("describe", { project: original });
    this.#core = core;
    this.original = original;
    this.id = id ?? described.id;
    this.#editable = described.editable;
    this.#kind = described.kind;
    /** The text of each of its listings. */
    this.texts = this.#editable.texts;
  }

  /** @param {string} prefix It sets this program apart from another with the same files. */
  apart(prefix) {
    this.id = prefix + this.id;
    return this;
  }

  /** Its identity, or that of the program that it is a copy of. */
  get originalId() {
    return this.id.split(COPY)[0] ?? this.id;
  }

  /** Takes up the edits that the browser has kept. */
  resume() {
    const stored = read(EDITS + this.id);
    // What the browser could not store is only here.
    if (stored === this.#stored) return;
    this.#stored = stored;
    this.texts = this.#editable.texts;
    if (stored === undefined) return;
    const edits = parse(stored);
    this.#isKept = edits?.isKept === true;
    this.#title = edits?.title;
    if (edits) this.texts = { ...this.#editable.texts, ...edits.texts };
    else show("storage", "The edits that this browser kept are damaged, so this is the original.");
  }

  get stem() {
    return this.original.name.replace(/(?<=.)\.[^.]*$/, "");
  }

  get title() {
    return this.#title ?? this.original.title ?? this.stem;
  }

  /** Its title, and whatever tells it from another of that title. */
  get label() {
    const copy = this.id.split(COPY)[1];
    const source = SOURCES.find((it) => this.id.startsWith(`${it}-`));
    const marks = [source, this.#kind, copy ? `copy ${copy}` : this.isEdited && !this.id.startsWith("new-") && "edited"].filter(Boolean);
    return marks.length > 0 ? `${this.title} (${marks.join(", ")})` : this.title;
  }

  /** Whether another tab has stored edits that this one has not taken up. */
  get isOutOfDate() {
    return read(EDITS + this.id) !== this.#stored;
  }

  /**
   * The same program with no edits, under an identity of its own.
   * @param {(id: string) => boolean} isTaken
   */
  copy(isTaken) {
    for (let number = 1; ; number++) {
      const id = `${this.originalId}${COPY}${number}`;
      if (!isTaken(id) && read(EDITS + id) === undefined) return new Program(this.#core, this.original, id);
    }
  }

  get isEdited() {
    return Object.entries(this.#editable.texts).some(([file, text]) => this.texts[file] !== text);
  }

  /** As the editor has it. */
  get listing() {
    return { ...this.#editable, texts: this.texts };
  }

  /** What to run or share. Until it is edited, a tape stays a tape. */
  get project() {
    return this.isEdited ? this.listing : this.original;
  }

  /** @param {Record<string, string>} [texts] With none, the original's come back. */
  edit(texts = this.#editable.texts) {
    this.texts = texts;
    /** @type {Edits} */
    const edits = { page: location.pathname, original: this.original, texts, isKept: this.#isKept, title: this.#title };
    keep(EDITS + this.id, this.isEdited || this.#isKept || this.#title ? JSON.stringify(edits) : null);
    this.#stored = read(EDITS + this.id);
  }

  /** Makes it outlast a reload. Says whether it is small enough. */
  keep() {
    this.#isKept ||= JSON.stringify(this.original).length <= LARGEST_KEPT;
    if (this.#isKept) this.edit(this.texts);
    return this.#isKept;
  }

  /** @param {string} title An empty one brings its own back. */
  rename(title) {
    this.#title = title || undefined;
    this.edit(this.texts);
  }

  /** Returns what puts it back in the browser's storage. */
  forget() {
    keep(EDITS + this.id, null);
    return () => this.edit(this.texts);
  }
}

/**
 * The programs that have been edited or opened at this address, each with its identity.
 * @returns {[string, Project][]}
 */
export function editedHere() {
  return Object.entries(readAll(EDITS)).flatMap(([id, stored]) => {
    const edits = parse(stored);
    return edits?.page === location.pathname ? [[id, edits.original]] : [];
  });
}

/**
 * @param {string} stored
 * @returns {Edits | undefined}
 */
function parse(stored) {
  try {
    const edits = JSON.parse(stored);
    const strings = [edits.page, edits.original.name, edits.title ?? "", ...Object.values(edits.texts)];
    return strings.every((value) => typeof value === "string") ? edits : undefined;
  } catch {
    return undefined;
  }
}
