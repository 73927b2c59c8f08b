// The cards that appear over the picture, or below the listing.

import { Refusal } from "./core.js";
import { element, make, makeButton } from "./dom.js";

/** In milliseconds. */
const SHORTEST_STAY = 2000;
const STAY_PER_CHARACTER = 50;

/**
 * A new card takes the place of the old one of its kind.
 * @typedef {"confirmation" | "notice" | "passed-over" | "error" | "storage" | "offer" | "undo" | "copy"} Kind
 * @type {Map<Kind, HTMLElement>}
 */
const cards = new Map();

/** @param {Kind} kind */
export function dismiss(kind) {
  cards.get(kind)?.remove();
  cards.delete(kind);
}

/**
 * Shows a card until it is closed.
 * @param {Kind} kind
 * @param {string} text
 * @param {{ action?: [label: string, act: () => void], onClose?: () => void }} [options]
 */
export function show(kind, text, { action, onClose } = {}) {
  /** @param {(() => void) | undefined} act */
  const closing = (act) => () => {
    dismiss(kind);
    act?.();
  };
  const card = add(kind, text);
  card.classList.toggle("error", kind === "error" || kind === "storage");
  if (action) card.append(makeButton(action[0], "primary", closing(action[1])));
  const close = card.appendChild(makeButton("×", "quiet", closing(onClose)));
  close.setAttribute("aria-label", "Close this message");
}

/**
 * Shows a card for long enough to read it.
 * @param {string} text
 * @param {Kind} [kind]
 */
export function say(text, kind = "confirmation") {
  const card = add(kind, text);
  setTimeout(() => card.remove(), SHORTEST_STAY + STAY_PER_CHARACTER * text.length);
}

/**
 * Does something that the module may refuse, and shows the reason if it does.
 * @param {() => void} action
 * @returns {boolean} Whether it was done.
 */
export function attempt(action) {
  try {
    action();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show("error", error.message);
    return false;
  }
}

/**
 * @param {Kind} kind
 * @param {string} text
 */
function add(kind, text) {
  dismiss(kind);
  // On a phone, the picture may have been scrolled away.
  const place = element(element("screen").getBoundingClientRect().top < 0 && !element("editor").hidden ? "problems" : "screen");
  if (element("messages").parentElement !== place) place.prepend(element("messages"));
  place.scrollTop = 0;
  const card = element("messages").appendChild(make("div", "message", make("span", "", text)));
  cards.set(kind, card);
  return card;
}
