// The doubts of a scanned listing, each with its strip of the picture and a button for each reading.

/** @import { Doubt, Reading } from "./types.js" */
import { element, make, makeButton } from "./dom.js";
import { commonEnds } from "./rows.js";
import { read, remember } from "./storage.js";

/**
 * A doubt as it was scanned. `picture` is a `data:` address.
 * @typedef {{ line: string, comment: string, picture: string }} Strip
 */

const KEY = "strips";
/** In characters. More would take the room that edits need. */
const MOST_STORED = 1 << 20;
/** The rest come as these are settled. */
const MOST_SHOWN = 100;

/** @type {Record<string, Strip[]>} By each program's identity. */
const strips = stored();

function stored() {
  try {
    return { ...JSON.parse(read(KEY) ?? "{}") };
  } catch {
    return {};
  }
}

/**
 * The browser keeps those of the latest scan.
 * @param {Record<string, Strip[]>} scanned
 */
export function keepStrips(scanned) {
  Object.assign(strips, scanned);
  const text = JSON.stringify(scanned);
  remember(KEY, text.length <= MOST_STORED ? text : null);
}

/**
 * @param {Doubt[]} doubts
 * @param {string} id The program's, or that of the program that it is a copy of.
 * @param {{ goTo: (doubt: Doubt) => void, settle: (reading: Reading) => void }} actions
 */
export function listDoubts(doubts, id, { goTo, settle }) {
  const items = doubts.slice(0, MOST_SHOWN).map((doubt) => {
    const item = make("li", "", makeButton(`Line ${parseInt(doubt.line)}: ${doubt.comment}`, "place", () => goTo(doubt)));
    const src = stripOf(doubt, strips[id] ?? [])?.picture;
    if (src) item.append(Object.assign(make("img", ""), { src, alt: "That part of the picture" }));
    doubt.readings.forEach((reading, index) => {
      const [before, middle, after] = reading[0];
      const button = makeButton("", "reading", () => settle(reading));
      button.append(make("code", "", before, make("mark", "", middle), after), make("small", "", index === 0 ? "This is right" : "Take this"));
      item.append(button);
    });
    return item;
  });
  element("doubts").replaceChildren(...items);
}

/**
 * The line may have been edited since, and its columns or its number with it.
 * @param {Doubt} doubt
 * @param {Strip[]} all
 */
function stripOf({ line, comment }, all) {
  /** @type {(one: string, other: string) => number} */
  const likeness = (one, other) => commonEnds(one, other).reduce((a, b) => a + b) / Math.max(one.length, other.length);
  const numbered = all.filter((strip) => parseInt(strip.line) === parseInt(line));
  const near = numbered.length > 0 ? numbered : all.filter((strip) => likeness(strip.line, line) > 0.7);
  const score = (/** @type {Strip} */ strip) => likeness(strip.line, line) + likeness(strip.comment, comment);
  return near.sort((one, other) => score(other) - score(one))[0];
}
