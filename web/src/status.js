// What the page says about the machine: hints, notices, offers, and the screen's text.

/** @import { Spectrum } from "./spectrum.js" */
/** @import { State } from "./types.js" */
import { element, make } from "./dom.js";
import { dismiss, say, show } from "./messages.js";

/** How often the screen's text is read, in milliseconds. */
const READING_INTERVAL = 500;

/** @type {Partial<Record<State["situation"], string[]>>} */
const URGENT_HINTS = {
  paused: ["Paused.", "Press Pause again to go on."],
  wantsTape: ["Waiting for a tape.", "Open one, or drop it on the page. Esc gives up."],
  wantsMoreTape: ["Waiting for tape, but this one has ended.", "Open another, or rewind this one. Esc gives up."],
  brokenIn: ["You have stopped the program, and are in BASIC.", "Type CONTINUE and press Enter to go on, or press Restart."],
};

/** @param {Spectrum} spectrum */
export function connectStatus(spectrum) {
  spectrum.watch((state, old) => {
    Object.assign(element("machine"), { textContent: state.machine, hidden: false });
    showHints(spectrum);

    const news = state.notices.filter((notice) => !old?.notices.includes(notice));
    if (news.length > 0) say(news.join("\n"), "notice");
    if (state.error) {
      show("error", state.error);
      spectrum.core.ask("act", { action: "closeError" });
    }
    if (!state.offer) {
      dismiss("offer");
    } else if (String(state.offer) !== String(old?.offer)) {
      const [text, label] = state.offer;
      show("offer", text, { action: [label, () => spectrum.act("acceptOffer")], onClose: () => spectrum.act("declineOffer") });
    }
  });

  const readScreen = () => setLines(element("screen-text"), spectrum.core.ask("screenText", {}).split("\n"));
  let lastRead = -Infinity;
  spectrum.poll(() => {
    if (performance.now() - lastRead < READING_INTERVAL) return;
    lastRead = performance.now();
    readScreen();
  });
}

/** @param {Spectrum} spectrum */
export function showHints({ state }) {
  if (!state) return;
  const urgent = urgentHints(state);
  element("hints").classList.toggle("urgent", urgent !== undefined);
  setLines(element("hints"), urgent ?? usualHints(state));
}

/** @param {State} state */
function urgentHints({ situation, rewinding, hasKeywordKeys }) {
  if (rewinding) return [`Rewinding: ${rewinding.seconds} s back.`, ...(rewinding.isAtLimit ? ["That is as far back as it goes."] : [])];
  const isOnItsKeys = !element("keyboard").hidden || matchMedia("(hover: none)").matches;
  if (situation !== "brokenIn" || !isOnItsKeys || !hasKeywordKeys) return URGENT_HINTS[situation];
  // Beside the keyboard there is room for only two short lines.
  return ["The program is stopped.", element("keyboard").hidden ? "Press C and then ENTER on the Keyboard to go on." : "Press C and then ENTER."];
}

/** @param {State} state */
function usualHints({ situation, hints, joystick }) {
  if (situation === "watching") return ["This is a recording. Any key takes over, and holding F8 hurries it."];
  const isPhone = matchMedia("(hover: none)").matches;
  // A joystick never takes a key unseen.
  const steering = joystick !== "none" && situation === "playing" && !isPhone ? ["The arrows steer, and Z fires."] : [];
  if (hints.length + steering.length > 0) return [...hints, ...steering];
  if (isPhone) return ["Use the Keyboard or the Joystick below."];
  if (situation === "choosing") return ["Choose with the arrows, and press Enter."];
  if (situation === "editing") return ["Type as on a PC, and spell the keywords out."];
  return ["Click the picture, and play with your keyboard."];
}

/**
 * Only the lines that have changed are touched, so a screen reader speaks only those.
 * @param {HTMLElement} parent
 * @param {string[]} lines
 */
function setLines(parent, lines) {
  while (parent.children.length > lines.length) parent.lastElementChild?.remove();
  lines.forEach((line, index) => {
    const child = parent.children[index] ?? parent.appendChild(make("p", ""));
    if (child.textContent !== line) child.textContent = line;
  });
}
