// The drive's light and its buttons. The module keeps the disk's changes, and offers them again.

/** @import { Programs } from "./programs.js" */
/** @import { Spectrum } from "./spectrum.js" */
import { fromBase64 } from "./base64.js";
import { download, element, onClick } from "./dom.js";
import { attempt, say } from "./messages.js";
import { onChoice, readFiles } from "./opening.js";

/**
 * @param {Spectrum} spectrum
 * @param {Programs} programs
 */
export function connectDisk(spectrum, programs) {
  const { core } = spectrum;
  spectrum.watch(({ disk }) => {
    element("disk").hidden = disk === null;
    element("disk-light").className = disk ?? "";
    element("disk-light").setAttribute("aria-label", `The drive is ${disk}`);
  });
  onChoice("insert-disk", "disk-file", async (chosen) => {
    const files = await readFiles(chosen);
    if (!files) return;
    attempt(() => {
      const { project } = core.ask("gather", { files });
      core.ask("insertDisk", { project });
      say(`${project.name} is in the drive.`);
    });
  });
  onClick("turn-disk", () => spectrum.actAndSay("turnDiskOver"));
  onClick("download-disk", () => {
    attempt(() => {
      const { extension, bytes } = core.ask("diskImage", {});
      download(`${programs.current.stem}-saved.${extension}`, fromBase64(bytes));
    });
  });
}
