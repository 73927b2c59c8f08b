// What SAVE has saved. Each program has a tape of its own, which the browser keeps.

/** @import { Programs } from "./programs.js" */
/** @import { Spectrum } from "./spectrum.js" */
import { fromBase64 } from "./base64.js";
import { download, element, onClick } from "./dom.js";
import { keep, read } from "./storage.js";

const SAVES = "saves/";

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
  const key = () => SAVES + programs.current.id;
  // Another tab may have added to the tape, so it is read afresh.
  const stored = () => decode(read(key()) ?? "");
  const unstored = () => atob(spectrum.core.ask("savedTape", {})).slice(bytesStored);
  const showButtons = () => {
    element("saved-tape").hidden = blocks() === blocksStored && read(key()) === undefined;
    element("erase-tape").hidden = true;
  };

  spectrum.watch((state, old) => {
    if (state.savedBlocks === old?.savedBlocks) return;
    if (blocks() > blocksStored && !isFull) {
      const news = unstored();
      isFull = !keep(key(), btoa(stored() + news));
      if (!isFull) {
        bytesStored += news.length;
        blocksStored = blocks();
      }
    }
    showButtons();
  });
  programs.watch(showButtons);
  onClick("saved-tape", () => {
    download(`${programs.current.stem}-saved.tap`, fromBase64(btoa(stored() + unstored())));
    blocksDownloaded = blocks();
    const downloaded = read(key());
    element("erase-tape").hidden = downloaded === undefined;
    element("erase-tape").onclick = () => {
      if (read(key()) === downloaded) keep(key(), null);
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
