// The mouse, a pen or a finger on the picture.

/** @import { Spectrum } from "./spectrum.js" */
import { element } from "./dom.js";
import { HEIGHT, WIDTH } from "./picture.js";
import { focusScreen } from "./typing.js";

/** @param {Spectrum} spectrum */
export function connectPointer(spectrum) {
  const canvas = element("picture");
  /** @param {PointerEvent} event */
  const placeOf = (event) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return { x: ((event.clientX - left) * WIDTH) / width, y: ((event.clientY - top) * HEIGHT) / height };
  };
  canvas.addEventListener("pointerdown", (event) => {
    focusScreen();
    canvas.setPointerCapture(event.pointerId);
    spectrum.send({ press: { ...placeOf(event), isRight: event.button === 2 } });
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

  spectrum.watch(({ button, takesClicks }) => {
    const label = element("button-keys");
    canvas.classList.toggle("clickable", takesClicks);
    canvas.classList.toggle("at-button", button !== null);
    label.hidden = !button;
    if (!button) return;
    const [keys, x, y] = button;
    label.textContent = keys;
    Object.assign(label.style, { left: `${(100 * x) / WIDTH}%`, top: `${(100 * y) / HEIGHT}%` });
  });
}
