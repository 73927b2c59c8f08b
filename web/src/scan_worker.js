// Scans pictures, on a thread of its own. A worker cannot use the page's import map,
// so this imports nothing. See `src/web/scanner.rs`.

/**
 * @typedef {object} ScannerExports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} request_buffer
 * @property {(width: number, height: number) => void} add_picture
 * @property {() => number} scan_pictures
 * @property {() => number} reply_address
 */

/** A phone allows no canvas as large as its camera's pictures, so one is drawn this many rows at a time. */
const BAND = 256;

/**
 * @param {ScannerExports} scanner
 * @param {number} length
 */
function request(scanner, length) {
  const address = scanner.request_buffer(length);
  return new Uint8Array(scanner.memory.buffer, address, length);
}

/**
 * @param {ScannerExports} scanner
 * @param {ImageBitmap} bitmap
 */
function addPicture(scanner, bitmap) {
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, BAND).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("there is no canvas");
  const shades = request(scanner, width * height);
  context.fillStyle = "white";
  for (let top = 0; top < height; top += BAND) {
    context.fillRect(0, 0, width, BAND);
    context.drawImage(bitmap, 0, -top);
    const { data } = context.getImageData(0, 0, width, Math.min(BAND, height - top));
    for (let at = 0; at < data.length; at += 4) {
      const light = 0.2126 * (data[at] ?? 0) + 0.7152 * (data[at + 1] ?? 0) + 0.0722 * (data[at + 2] ?? 0);
      shades[top * width + at / 4] = Math.round(light);
    }
  }
  bitmap.close();
  scanner.add_picture(width, height);
}

/**
 * WebKit lets this worker read no file, so the page decodes each one.
 * @param {number} wanted Which of the pages.
 * @returns {Promise<ImageBitmap>}
 */
function askForPicture(wanted) {
  postMessage({ wanted });
  return new Promise((resolve) => (onmessage = ({ data }) => resolve(data)));
}

/** @param {{ module: ArrayBuffer, pages: string[] }} job It has the pages' names. */
async function scan({ module, pages }) {
  const page = { progress: (/** @type {number} */ progress) => postMessage({ progress }) };
  const { instance } = await WebAssembly.instantiate(module, { page });
  const scanner = /** @type {ScannerExports} */ (instance.exports);
  for (const index of pages.keys()) addPicture(scanner, await askForPicture(index));
  const names = new TextEncoder().encode(pages.map((name) => `${name.replaceAll("\n", " ")}\n`).join(""));
  request(scanner, names.length).set(names);
  const length = scanner.scan_pictures();
  return JSON.parse(new TextDecoder().decode(new Uint8Array(scanner.memory.buffer, scanner.reply_address(), length)));
}

onmessage = async ({ data }) => postMessage(await scan(data).catch(() => ({ hasFailed: true })));
