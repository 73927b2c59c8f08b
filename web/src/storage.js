// The browser's storage, which may be full or forbidden. Its keys are listed in `docs/formats.md`.

import { element } from "./dom.js";
import { dismiss, show } from "./messages.js";

const PREFIX = "typein/1/";

/** The keys whose last values could not be stored. */
const unstored = new Set();
let hasAskedToPersist = false;

/**
 * The entries whose keys begin with `folder`, by the rest of their keys.
 * @param {string} folder
 * @returns {Record<string, string>}
 */
export function readAll(folder) {
  try {
    const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX + folder));
    return Object.fromEntries(entries.map(([key, value]) => [key.slice((PREFIX + folder).length), value]));
  } catch {
    return {};
  }
}

/** @param {string} key */
export function read(key) {
  try {
    return localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * For choices, which are not worth a message if they are lost.
 * @param {string} key
 * @param {string | null} value
 * @returns {boolean} Whether it was stored.
 */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}

/**
 * For the user's work.
 * @param {string} key
 * @param {string | null} value
 * @returns {boolean} Whether it was stored.
 */
export function keep(key, value) {
  const isStored = remember(key, value);
  if (isStored || value === null) {
    if (unstored.delete(key) && unstored.size === 0) dismiss("storage");
  } else if (!unstored.has(key)) {
    unstored.add(key);
    show("storage", "This browser's storage is full or turned off, so your edits and saves last only until you leave the page. Download what you want to keep.");
  }
  if (isStored && value !== null) askToPersist();
  return isStored;
}

/** Some browsers put the question to the user, so it waits until there is something to keep. */
function askToPersist() {
  if (hasAskedToPersist) return;
  hasAskedToPersist = true;
  element("not-lasting").hidden = false;
  // A page on plain http cannot ask.
  navigator.storage?.persist().then((isGranted) => (element("not-lasting").hidden = isGranted), () => {});
}
