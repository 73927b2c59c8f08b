// The computer's keyboard. What a key means to a Spectrum is the player's business; this only
// decides which keys are the browser's.

/** @import { Spectrum } from "./spectrum.js" */
import { element } from "./dom.js";

const NAMED_KEYS = /^(Enter|Escape|Backspace|Delete|Home|Arrow.*|F7|F8)$/;

/** The keys that press the page's buttons, as in the window. */
const SHORTCUTS = new Map([
  ["F2", "quick-save"],
  ["F3", "quick-load"],
  ["F6", "pause"],
  ["Pause", "pause"],
  ["F9", "mute"],
]);

/** What is typed by itself for each accent that a dead key can put on a letter. */
const ACCENTS = new Map([
  ["\u0302", "^"],
  ["\u0303", "~"],
  ["\u0301", "'"],
  ["\u0308", '"'],
  ["\u0300", "`"],
]);

/** Gives the keyboard to the Spectrum. */
export function focusScreen() {
  element("typing").focus({ preventScroll: true });
}

/**
 * After a choice, the Spectrum has the keys again. A list that is worked by keys has them until Enter.
 * @param {HTMLSelectElement} list
 * @param {() => void} take
 */
export function onSelect(list, take) {
  let isByKey = false;
  list.addEventListener("pointerdown", () => (isByKey = false));
  list.addEventListener("keydown", (event) => {
    isByKey = true;
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    focusScreen();
  });
  list.addEventListener("change", () => {
    take();
    if (!isByKey) focusScreen();
  });
}

/** @param {Spectrum} spectrum */
export function connectTyping(spectrum) {
  const field = element("typing", HTMLTextAreaElement);
  let followsDeadKey = false;

  addEventListener("keydown", (event) => {
    const { code, key } = event;
    if (event.target === document.body && key !== "Tab" && !isForBrowser(event)) focusScreen();
    if (document.activeElement !== field) return;
    const isCharacter = [...key].length === 1;
    // What these type comes to the field, as text.
    const isComposed = event.isComposing || key === "Dead" || (followsDeadKey && isCharacter);
    if (key !== "Shift") followsDeadKey = key === "Dead";
    const shortcut = SHORTCUTS.get(key);
    if (key === "Shift" || key === "Control") {
      spectrum.send({ keyDown: { code, key } });
    } else if (isComposed || isForBrowser(event)) {
      return;
    } else if (shortcut) {
      event.preventDefault();
      if (!event.repeat) element(shortcut).click();
    } else if (isCharacter || NAMED_KEYS.test(key)) {
      event.preventDefault();
      spectrum.send({ keyDown: { code, key } });
    }
  });
  addEventListener("keyup", ({ code, key }) => {
    // On a Mac, no key is reported to come up while Command is down.
    spectrum.send(key === "Meta" ? { focusLost: {} } : { keyUp: { code } });
  });
  field.addEventListener("blur", () => spectrum.send({ focusLost: {} }));

  const takeText = () => {
    spectrum.send({ text: { text: asTyped(field.value) } });
    field.value = "";
    followsDeadKey = false;
  };
  field.addEventListener("compositionend", takeText);
  field.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) takeText();
  });
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text");
    if (text) spectrum.core.ask("paste", { text });
  });
}

/**
 * Ctrl+R is the browser's, but AltGr+Q and Option+3 type symbols.
 * @param {KeyboardEvent} event
 */
function isForBrowser(event) {
  const typesSymbol = event.getModifierState("AltGraph") || (event.altKey && /^[^\w\s]$/u.test(event.key));
  return event.metaKey || ((event.ctrlKey || event.altKey) && !typesSymbol);
}

/**
 * The Spectrum has no `ê`, so that was `^` and then `e`.
 * @param {string} text
 */
function asTyped(text) {
  return text.normalize("NFD").replace(/(.)(\p{M})/gu, (_, letter, mark) => (ACCENTS.get(mark) ?? "") + letter);
}
