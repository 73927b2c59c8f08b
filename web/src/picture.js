// The canvas. The picture is enlarged to the next whole multiple with hard edges, and the browser
// shrinks that to fit, so pixels stay sharp and of equal width at any size.

import { element, make } from "./dom.js";

/** With the border. A Timex's picture may have twice as many pixels across, at the same size. */
export const WIDTH = 320;
export const HEIGHT = 240;

export class Picture {
  #canvas = element("picture", HTMLCanvasElement);
  #source = make("canvas", "");

  constructor() {
    this.#source.height = HEIGHT;
    new ResizeObserver(() => this.#paint()).observe(this.#canvas);
  }

  /** @param {Uint8ClampedArray<ArrayBuffer>} pixels */
  show(pixels) {
    const width = pixels.length / 4 / HEIGHT;
    if (this.#source.width !== width) this.#source.width = width;
    this.#source.getContext("2d")?.putImageData(new ImageData(pixels, width), 0, 0);
    this.#paint();
  }

  #paint() {
    const [canvas, source] = [this.#canvas, this.#source];
    /** @type {(own: number, shown: number) => number} */
    const multiple = (own, shown) => own * Math.max(1, Math.ceil((shown * devicePixelRatio) / own));
    const [width, height] = [multiple(source.width, canvas.clientWidth), multiple(HEIGHT, canvas.clientHeight)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) return;
    context.imageSmoothingEnabled = false;
    context.drawImage(source, 0, 0, width, height);
  }
}
