// From pictures to programs in the editor. A page that plays one game has neither this nor the worker.

/** @import { Core } from "./core.js" */
/** @import { Programs } from "./programs.js" */
/** @import { Scan, ScannedStrip } from "./types.js" */
import { fromBase64 } from "./base64.js";
import { Refusal, unpack } from "./core.js";
import { element, make } from "./dom.js";
import { keepStrips } from "./doubts.js";
import { attempt, dismiss, say, show } from "./messages.js";
import { Program } from "./program.js";

/**
 * @param {File[]} files The pages, which are taken in the order of their names.
 * @param {Core} core
 * @param {Programs} programs
 */
export async function scanPictures(files, core, programs) {
  const pages = files.toSorted((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
  try {
    for (const file of pages) core.ask("checkPictureSize", { name: file.name, ...(await sizeOf(file)) });
    const scan = await inWorker(pages);
    if (scan) open(scan, pages[0]?.name.replace(/(?<=.)\.[^.]*$/, "") ?? "", core, programs);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show("error", error.message);
  }
}

/**
 * A browser knows this before it has decoded the picture.
 * @param {File} file
 * @returns {Promise<{ width: number, height: number }>}
 */
function sizeOf(file) {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  return new Promise((resolve, reject) => {
    image.onload = () => resolve({ width: image.naturalWidth, height: image.naturalHeight });
    image.onerror = () => reject(new Refusal(`${file.name}: This browser cannot read it. Save it as a PNG or a JPEG.`));
  }).finally(() => URL.revokeObjectURL(image.src));
}

/**
 * Shows how far it has come. It gives nothing if the user cancels.
 * @param {File[]} pages
 * @returns {Promise<Scan | undefined>}
 */
async function inWorker(pages) {
  const [dialog, bar] = [element("scanning", HTMLDialogElement), element("scan-progress", HTMLProgressElement)];
  const module = await unpack(element("scanner").textContent).arrayBuffer();
  const worker = new Worker(import.meta.resolve("./scan_worker.js"));
  bar.removeAttribute("value");
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => resolve(undefined);
    worker.onerror = () => reject(new Refusal("This browser cannot scan pictures."));
    const fail = () => reject(new Refusal("The picture is damaged, or too large for this browser. Try a smaller one."));
    // It comes turned as its EXIF data says.
    const send = (/** @type {File} */ file) => createImageBitmap(file).then((bitmap) => worker.postMessage(bitmap, [bitmap]), fail);
    worker.onmessage = ({ data }) => {
      if ("progress" in data) bar.value = data.progress;
      else if ("wanted" in data) void send(/** @type {File} */ (pages[data.wanted]));
      else if ("hasFailed" in data) fail();
      else if ("error" in data) reject(new Refusal(data.error));
      else resolve(data.value);
    };
    worker.postMessage({ module, pages: pages.map(({ name }) => name) }, [module]);
  }).finally(() => {
    worker.terminate();
    dialog.close();
  });
}

/**
 * @param {Scan} scan
 * @param {string} stem
 * @param {Core} core
 * @param {Programs} programs
 */
function open(scan, stem, core, programs) {
  const made = scan.programs.map(({ text, strips }, index) => {
    const name = `${stem}${index === 0 ? "" : `-${index + 1}`}.bas`;
    // A line that was misread must not keep the rest from being tried.
    const program = new Program(core, { name, texts: { [name]: text }, force: true }).apart("scan-");
    return { program, strips: strips.map((strip) => ({ line: strip.line, comment: strip.comment, picture: addressOf(strip) })) };
  });
  keepStrips(Object.fromEntries(made.map(({ program, strips }) => [program.id, strips])));
  // The first is opened last. The editor shows whatever keeps one from running.
  for (const { program } of made.toReversed()) attempt(() => programs.openAndKeep(program));
  dismiss("error");
  const others = made.length > 1 ? [`The list at the top has all ${made.length} programs.`] : [];
  element("editor").hidden = false;
  element("show-listing").setAttribute("aria-expanded", "true");
  element("editor").scrollIntoView({ block: "nearest" });
  say([`${scan.programs[0]?.summary}.`, ...others, ...scan.notices].join("\n"), "notice");
}

/** @param {ScannedStrip} strip */
function addressOf({ width, shades }) {
  const grey = fromBase64(shades);
  if (grey.length === 0) return "";
  const rgba = Uint8ClampedArray.from({ length: 4 * grey.length }, (_, at) => (at % 4 === 3 ? 255 : (grey[at >> 2] ?? 0)));
  const canvas = Object.assign(make("canvas", ""), { width, height: grey.length / width });
  canvas.getContext("2d")?.putImageData(new ImageData(rgba, width), 0, 0);
  return canvas.toDataURL("image/jpeg", 0.8);
}
