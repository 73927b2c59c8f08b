// What SAVE has saved. A page has one tape, which the browser keeps.

/** @import { Programs } from "./programs.js" */
/** @import { Spectrum } from "./spectrum.js" */
import { fromBase64 } from "./base64.js";
import { download, element, onClick } from "./dom.js";
import { show } from "./messages.js";
import { keep, read } from "./storage.js";

const KEY = `saves${location.pathname}`;
/** A browser stores about 5 MB in all, and a program that saves in a loop must leave room for edits. */
const MOST_BYTES = 1 << 20;

/**
 * @param {Spectrum} spectrum
 * @param {Programs} programs
 */
export function connectSavedTape(spectrum, programs) {
  /** The module has all that was saved in this visit. So many of its bytes are in the browser's storage. */
  let bytesStored = 0;
  let blocksStored = 0;
  let blocksDownloaded = 0;
  let isFull = false;
  const blocks = () => spectrum.state?.savedBlocks ?? 0;
  // Another tab may have added to the tape, so it is read afresh.
  const stored = () => decode(read(KEY) ?? "");
  const unstored = () => atob(spectrum.core.ask("savedTape", {})).slice(bytesStored);
  const showButtons = () => {
    element("saved-tape").hidden = blocks() === blocksStored && read(KEY) === undefined;
    element("erase-tape").hidden = true;
  };

  spectrum.watch((state, old) => {
    if (state.savedBlocks === old?.savedBlocks) return;
    if (blocks() > blocksStored && !isFull) {
      const news = unstored();
      const tape = stored() + news;
      if (tape.length > MOST_BYTES) show("storage", "The tape is too long for this browser to keep. Download what you saved before you leave.");
      isFull = tape.length > MOST_BYTES || !keep(KEY, btoa(tape));
      if (!isFull) {
        bytesStored += news.length;
        blocksStored = blocks();
      }
    }
    showButtons();
  });
  onClick("saved-tape", () => {
    download(`${programs.current.stem}-saved.tap`, fromBase64(btoa(stored() + unstored())));
    blocksDownloaded = blocks();
    const downloaded = read(KEY);
    element("erase-tape").hidden = downloaded === undefined;
    element("erase-tape").onclick = () => {
      // Whatever has been saved since the download stays.
      if (read(KEY) !== downloaded || blocks() !== blocksDownloaded) return showButtons();
      keep(KEY, null);
      bytesStored += unstored().length;
      blocksStored = blocks();
      isFull = false;
      showButtons();
    };
  });
  addEventListener("beforeunload", (event) => {
    if (blocks() > Math.max(blocksStored, blocksDownloaded)) event.preventDefault();
  });
}

/**
 * One character for each byte. A damaged tape gives none.
 * @param {string} base64
 */
function decode(base64) {
  try {
    return atob(base64);
  } catch {
    return "";
  }
}
