// The Spectrum's forty keys, for a finger or a mouse. A shift stays down until the next key.

/** @import { Spectrum } from "./spectrum.js" */
/** @import { Legends } from "./types.js" */
import { element, make, onHold } from "./dom.js";

const KEYS = [..."1234567890qwertyuiopasdfghjkl", "ENTER", "CAPS", ..."zxcvbnm", "SYMBOL", "SPACE"];
/** What CAPS SHIFT makes of each digit. */
const SHIFTED_DIGITS = ["DELETE", "EDIT", "LOCK", "TRUE", "INV", "←", "↓", "↑", "→", "GRAPH"];
/** Each key's name, and what is written on it. */
const NAMES = new Map([
  ["ENTER", ["Enter", "ENTER"]],
  ["CAPS", ["Caps shift", "CAPS\nSHIFT"]],
  ["SYMBOL", ["Symbol shift", "SYM\nSHIFT"]],
  ["SPACE", ["Space", "BREAK\nSPACE"]],
]);
/** The computer's keys that are the same as the shifts, for games that read those by themselves. */
const SHIFTS = new Map([
  ["CAPS", "Shift"],
  ["SYMBOL", "Control"],
]);

/**
 * @param {Spectrum} spectrum
 * @param {Record<string, Legends>} legends
 */
export function connectKeyboard(spectrum, legends) {
  const keyboard = element("keyboard");
  const buttons = new Map(KEYS.map((key) => [key, makeKey(key, legends[key])]));
  /** @type {Set<string>} */
  const latched = new Set();

  /**
   * @param {string} key
   * @returns {string} The chord that goes down, if any does.
   */
  const press = (key) => {
    const isOn = (/** @type {string} */ shift) => latched.has(shift) || buttons.get(shift)?.matches(".down");
    const chord = new Set([...SHIFTS.keys()].filter(isOn)).add(key);
    const isLoneShift = SHIFTS.has(key) && chord.size === 1;
    if (!isLoneShift) {
      latched.clear();
      keyboard.classList.toggle("extending", SHIFTS.has(key) && !keyboard.matches(".extending"));
    } else if (!latched.delete(key)) {
      latched.add(key);
    }
    for (const shift of SHIFTS.keys()) buttons.get(shift)?.setAttribute("aria-pressed", String(latched.has(shift)));
    return isLoneShift ? "" : `{${[...chord].join("+")}}`;
  };

  for (const [key, button] of buttons) {
    let keys = "";
    onHold(button, (isDown) => {
      const shift = SHIFTS.get(key);
      if (shift) spectrum.send(isDown ? { keyDown: { code: key, key: shift } } : { keyUp: { code: key } });
      if (isDown) keys = press(key);
      if (keys) spectrum.send({ chord: { keys, isDown } });
    });
    keyboard.append(button);
  }
}

/**
 * @param {string} key
 * @param {Legends | undefined} legends
 */
function makeKey(key, legends) {
  const [name = key.toUpperCase(), written = name] = NAMES.get(key) ?? [];
  const button = make("button", "");
  button.dataset.key = key;
  button.setAttribute("aria-label", name);
  if (SHIFTS.has(key)) button.setAttribute("aria-pressed", "false");
  if (!legends) {
    button.append(make("span", "name", written));
    return button;
  }
  /** @type {(className: string, text: string | null | undefined) => HTMLElement} */
  const legend = (className, text) => make("span", className, text && text.length > 7 ? text.slice(0, 4) : (text ?? ""));
  button.append(
    legend("symbol unless-extending", legends.symbol),
    legend("extended if-extending", legends.extended),
    make("b", "", written),
    legend("unless-extending", legends.keyword ?? SHIFTED_DIGITS[Number(key)]),
    legend("extended-symbol if-extending", legends.extendedSymbol),
  );
  return button;
}
