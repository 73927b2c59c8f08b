// The mouse, a pen or a finger on the picture.

/** @import { Spectrum } from "./spectrum.js" */
import { element } from "./dom.js";
import { HEIGHT, WIDTH } from "./picture.js";
import { focusScreen } from "./typing.js";

/** In milliseconds. A click this soon after the page has had the focus is the one that gave it. */
const FOCUSING_CLICK = 100;
/** In pixels. A finger that moves further is swiping. */
const LONGEST_SLIP = 12;

/** @param {Spectrum} spectrum */
export function connectPointer(spectrum) {
  const canvas = element("picture");
  /** @param {PointerEvent} event */
  const placeOf = (event) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return { x: ((event.clientX - left) * WIDTH) / width, y: ((event.clientY - top) * HEIGHT) / height };
  };
  let focusedAt = -Infinity;
  addEventListener("focus", () => (focusedAt = performance.now()));
  /** @type {PointerEvent | undefined} Where one finger came down. It may yet scroll or zoom. */
  let touch;
  canvas.addEventListener("pointerdown", (event) => {
    const isFocusing = !document.hasFocus() || performance.now() - focusedAt < FOCUSING_CLICK;
    focusScreen();
    canvas.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") {
      if (!isFocusing) spectrum.send({ press: { ...placeOf(event), isRight: event.button === 2 } });
    } else {
      touch = event.isPrimary ? event : undefined;
    }
  });
  // A second finger, even one that is off the picture, makes it a pinch.
  addEventListener("pointerdown", (event) => event.isPrimary || (touch = undefined));
  canvas.addEventListener("pointerup", (event) => {
    const isTap = touch?.pointerId === event.pointerId && Math.hypot(event.screenX - touch.screenX, event.screenY - touch.screenY) < LONGEST_SLIP;
    if (touch && isTap) spectrum.send({ press: { ...placeOf(touch), isRight: false } });
    touch = undefined;
  });
  canvas.addEventListener("lostpointercapture", () => spectrum.send({ release: {} }));
  canvas.addEventListener("pointermove", (event) => spectrum.send({ pointer: placeOf(event) }));
  canvas.addEventListener("pointerleave", () => spectrum.send({ pointerLeft: {} }));
  canvas.addEventListener("contextmenu", (event) => {
    if (spectrum.state?.takesClicks) event.preventDefault();
  });
  // A click on the stage's buttons leaves the keyboard with the Spectrum.
  element("stage").addEventListener("mousedown", (event) => {
    if (event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    focusScreen();
  });

  spectrum.watch(({ button }) => {
    const label = element("button-keys");
    canvas.classList.toggle("at-button", button !== null);
    label.hidden = !button;
    if (!button) return;
    const [keys, x, y] = button;
    label.textContent = keys;
    Object.assign(label.style, { left: `${(100 * x) / WIDTH}%`, top: `${(100 * y) / HEIGHT}%` });
  });
}
