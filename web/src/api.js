// `window.typein`, for tests and for the page around a frame. See `docs/web.md`.

/** @import { Programs } from "./programs.js" */
/** @import { Spectrum } from "./spectrum.js" */
import { fromBase64, toBase64 } from "./base64.js";
import { Program } from "./program.js";

/** @typedef {{ spectrum: Spectrum, programs: Programs }} Page */

/** @param {Promise<Page>} starting */
export function makeApi(starting) {
  /** @type {Page | undefined} */
  let started;
  const page = () => {
    if (!started) throw new Error("wait for typein.ready first");
    return started;
  };
  return Object.freeze({
    ready: starting.then((ready) => void (started = ready)),
    screenText: () => page().spectrum.core.ask("screenText", {}),
    screenBytes: () => fromBase64(page().spectrum.core.ask("screenBytes", {})),
    frames: () => page().spectrum.core.ask("frames", {}),

    /** @param {string} keys */
    keys(keys) {
      page().spectrum.core.ask("pressKeys", { keys });
      page().spectrum.advance(0);
    },

    /** @param {number} frames */
    run(frames) {
      page().spectrum.core.ask("runFrames", { frames });
      page().spectrum.advance(0);
    },

    /**
     * @param {string | ArrayBuffer | Uint8Array | number[]} content
     * @param {{ name?: string, seed?: number }} [options]
     */
    load(content, { name = typeof content === "string" ? "program.bas" : "program", seed = 0 } = {}) {
      const { spectrum, programs } = page();
      const bytes = typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(content);
      const { project } = spectrum.core.ask("gather", { files: { [name]: toBase64(bytes) } });
      programs.open(new Program(spectrum.core, project).apart("script-"), { seed, isFresh: true });
    },
  });
}
