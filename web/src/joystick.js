// The page's own joystick, and gamepads. Both work the joystick that is chosen beside the pad.

/** @import { Spectrum } from "./spectrum.js" */
/** @import { Stick } from "./types.js" */
import { element, onHold } from "./dom.js";
import { say } from "./messages.js";
import { onSelect } from "./typing.js";

/** @type {(keyof Stick)[]} */
const SWITCHES = ["left", "right", "up", "down", "fire"];
/** How far a stick must lean, or a thumb be from the pad's middle, as a share of the way. */
const THRESHOLD = 0.35;
/** A switch stays closed for at least this many milliseconds, so that BASIC has time to see it. */
const SHORTEST_TOUCH = 80;

/**
 * @param {Spectrum} spectrum
 * @param {[name: string, label: string][]} kinds
 */
export function connectJoystick(spectrum, kinds) {
  const [pad, chooser] = [element("pad"), element("joystick-kind", HTMLSelectElement)];
  chooser.append(...kinds.map(([name, label]) => new Option(label, name)));
  onSelect(chooser, () => {
    element("joystick").classList.remove("lent");
    spectrum.core.ask("chooseJoystick", { name: chooser.value });
  });
  spectrum.watch(({ joystick }) => {
    // A listing may name any five keys.
    if (![...chooser.options].some(({ value }) => value === joystick)) chooser.append(new Option("The program's own keys", joystick));
    chooser.value = joystick;
  });

  /** When each of the page's switches opens: never, while it is held. */
  const opensAt = { left: 0, right: 0, up: 0, down: 0, fire: 0 };
  let closedAt = 0;
  /** @type {(name: keyof Stick, isDown: boolean) => void} */
  const set = (name, isDown) => {
    if (isDown === (opensAt[name] === Infinity)) return;
    if (isDown) closedAt = performance.now();
    opensAt[name] = isDown ? Infinity : closedAt + SHORTEST_TOUCH;
    pad.querySelector(`[data-way=${name}]`)?.classList.toggle("down", isDown);
  };

  /** @param {PointerEvent} event */
  const steer = (event) => {
    const { left, top, width, height } = pad.getBoundingClientRect();
    const leaning = lean((2 * (event.clientX - left)) / width - 1, (2 * (event.clientY - top)) / height - 1);
    const isHeld = pad.hasPointerCapture(event.pointerId);
    for (const name of SWITCHES) if (name !== "fire") set(name, isHeld && leaning[name]);
  };
  pad.addEventListener("pointerdown", (event) => pad.setPointerCapture(event.pointerId));
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "lostpointercapture"])) {
    pad.addEventListener(type, steer);
  }
  for (const name of SWITCHES) {
    onHold(pad.querySelector(`[data-way=${name}]`) ?? element("fire"), (isDown) => set(name, isDown));
  }

  // In a frame that may not use gamepads, none connects, and asking for them is an error.
  let hasGamepad = false;
  addEventListener("gamepadconnected", () => (hasGamepad = true));
  let last = JSON.stringify(lean(0, 0));
  spectrum.poll(() => {
    const gamepads = (hasGamepad ? navigator.getGamepads() : []).flatMap((it) => (it ? [read(it)] : []));
    const stick = lean(0, 0);
    for (const name of SWITCHES) stick[name] = performance.now() < opensAt[name] || gamepads.some((it) => it[name]);
    if (last === JSON.stringify(stick)) return;
    last = JSON.stringify(stick);
    if (plugIn(spectrum)) say("This is a Kempston joystick. If the game wants keys, choose another kind under Joystick.");
    spectrum.send({ stick });
  });
}

/**
 * A program that names no joystick gets the commonest.
 * @param {Spectrum} spectrum
 * @returns {boolean} Whether it had none.
 */
export function plugIn(spectrum) {
  const hadNone = spectrum.state?.joystick === "none";
  if (hadNone) {
    element("joystick").classList.toggle("lent", !element("joystick").hidden);
    spectrum.core.ask("chooseJoystick", { name: "kempston" });
  }
  return hadNone;
}

/**
 * Takes back a joystick that came only with its panel, so that the program has its keys again.
 * @param {Spectrum} spectrum
 */
export function unplug(spectrum) {
  if (element("joystick").matches(".lent")) spectrum.core.ask("chooseJoystick", { name: "none" });
  element("joystick").classList.remove("lent");
}

/**
 * @param {number} x From -1 to 1, as is `y`.
 * @param {number} y
 * @returns {Stick}
 */
function lean(x, y) {
  return { left: x < -THRESHOLD, right: x > THRESHOLD, up: y < -THRESHOLD, down: y > THRESHOLD, fire: false };
}

/**
 * The left stick and the cross steer, and any of the first four buttons fires.
 * @param {Gamepad} gamepad
 * @returns {Stick}
 */
function read({ axes: [x = 0, y = 0], buttons }) {
  const [up = 0, down = 0, left = 0, right = 0] = buttons.slice(12).map((button) => Number(button.pressed));
  return { ...lean(x + right - left, y + down - up), fire: buttons.slice(0, 4).some((button) => button.pressed) };
}
