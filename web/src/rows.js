// The coloured rows under the editor's text field. Each character has one byte of paint: its colour
// in the low four bits, and above them whether it is underlined.

/** @import { Colour, Finding } from "./types.js" */
import { element, make } from "./dom.js";

const COLOURS = ["", "line", "keyword", "number", "string", "comment", "directive"];
const MARKS = ["", "warning", "error"];

export class Rows {
  #parent = element("rows");
  #text = "";
  #paint = new Uint8Array();
  /**
   * Each row as it is shown, in JSON.
   * @type {string[]}
   */
  #shown = [];

  /**
   * Until the module has read the new text, the old paint moves along with it.
   * @param {string} text
   */
  setText(text) {
    const [old, paint] = [this.#paint, new Uint8Array(text.length)];
    const [before, after] = commonEnds(this.#text, text);
    paint.fill(text[before - 1] === "\n" ? 0 : (old[before - 1] ?? 0) & 15);
    paint.set(old.subarray(0, before));
    paint.set(old.subarray(old.length - after), text.length - after);
    [this.#text, this.#paint] = [text, paint];
    this.#draw();
  }

  /**
   * @param {Colour[]} colours
   * @param {Pick<Finding, "span" | "severity">[]} findings
   */
  setPaint(colours, findings) {
    const [text, paint] = [this.#text, this.#paint.fill(0)];
    for (const [start, end, kind] of colours) paint.fill(COLOURS.indexOf(kind), start, end);
    for (const { span, severity } of findings) {
      if (!span) continue;
      // A fault at the end of a row has no text of its own.
      const start = span.start - Number((text[span.start] ?? "\n") === "\n");
      const mark = Math.max(0, MARKS.indexOf(severity)) << 4;
      for (let at = start; at < Math.max(span.end, start + 1); at++) {
        const old = paint[at] ?? 0;
        paint[at] = Math.max(old, mark | (old & 15));
      }
    }
    this.#draw();
  }

  /**
   * The row that a place in the text is on.
   * @param {number} offset
   */
  at(offset) {
    const row = this.#parent.children[this.#text.slice(0, offset).split("\n").length - 1];
    return row instanceof HTMLElement ? row : undefined;
  }

  /** Only the rows that have changed are made again. */
  #draw() {
    let start = 0;
    const rows = this.#text.split("\n").map((row) => {
      const paint = this.#paint.subarray(start, start + row.length);
      start += row.length + 1;
      return stretches(row, paint);
    });
    const shown = rows.map((row) => JSON.stringify(row));
    const [before, after] = commonEnds(this.#shown, shown);
    const old = [...this.#parent.children];
    const made = new DocumentFragment();
    for (const row of rows.slice(before, rows.length - after)) made.append(makeRow(row));
    this.#parent.insertBefore(made, old[old.length - after] ?? null);
    old.slice(before, old.length - after).forEach((row) => row.remove());
    this.#shown = shown;
  }
}

/**
 * A row's text, cut wherever its paint changes.
 * @param {string} text
 * @param {Uint8Array} paint
 */
function stretches(text, paint) {
  /** @type {[string, number][]} */
  const found = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    const isMidCharacter = /[\uDC00-\uDFFF]/.test(text[end] ?? "");
    if (paint[end] === paint[start] || isMidCharacter) continue;
    found.push([text.slice(start, end), paint[start] ?? 0]);
    start = end;
  }
  return found;
}

/** @param {[string, number][]} row */
function makeRow(row) {
  const worst = row.reduce((most, [, paint]) => Math.max(most, paint >> 4), 0);
  const made = make("div", MARKS[worst] ?? "");
  for (const [text, paint] of row) {
    made.append(paint === 0 ? text : make("span", `${COLOURS[paint & 15]} ${MARKS[paint >> 4]}`.trim(), text));
  }
  return made;
}

/**
 * How many items two sequences share at their starts, and how many more at their ends.
 * @param {ArrayLike<string>} one
 * @param {ArrayLike<string>} other
 * @returns {[number, number]}
 */
export function commonEnds(one, other) {
  const shortest = Math.min(one.length, other.length);
  let [before, after] = [0, 0];
  while (before < shortest && one[before] === other[before]) before++;
  while (before + after < shortest && one[one.length - 1 - after] === other[other.length - 1 - after]) after++;
  return [before, after];
}
