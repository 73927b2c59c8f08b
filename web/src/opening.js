// Programs that come from outside: in a link, or in files that are chosen or dropped.

/** @import { Programs } from "./programs.js" */
/** @import { Spectrum } from "./spectrum.js" */
import { toBase64 } from "./base64.js";
import { element, onClick } from "./dom.js";
import { attempt, say, show } from "./messages.js";
import { Program } from "./program.js";
import { focusScreen } from "./typing.js";

/** The command line's limit too. */
const MOST_BYTES = 32 << 20;

/**
 * Also opens the first program: the link's, or else the page's.
 * @param {Spectrum} spectrum
 * @param {Programs} programs
 */
export function connectOpening(spectrum, programs) {
  const openLink = () => {
    const project = spectrum.core.ask("readLink", { link: location.hash.slice(1) });
    if (!project) return;
    const linked = new Program(spectrum.core, project).apart("link-");
    // This tab may have gone on with a copy of it.
    programs.open(programs.last.id.startsWith(linked.id) ? programs.last : linked, { keepsLink: true });
  };
  const { current, last } = programs;
  attempt(openLink);
  if (programs.current === current) attempt(() => programs.open(last, { keepsLink: true }));
  addEventListener("hashchange", () => attempt(openLink));

  const chooser = element("files", HTMLInputElement);
  onClick("open", () => chooser.click());
  chooser.addEventListener("change", () => {
    void openFiles([...(chooser.files ?? [])], spectrum, programs);
    chooser.value = "";
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") void openFiles([...event.dataTransfer.files], spectrum, programs);
    });
  }
}

/**
 * @param {File[]} chosen
 * @param {Spectrum} spectrum
 * @param {Programs} programs
 */
async function openFiles(chosen, spectrum, programs) {
  const [first] = chosen;
  if (!first) return;
  if (chosen.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
    return show("error", `${first.name}: That is over the limit of ${MOST_BYTES >> 20} MiB.`);
  }
  /** @type {Record<string, string>} */
  const files = Object.create(null);
  for (const file of chosen) {
    const bytes = await file.arrayBuffer().catch(() => undefined);
    if (!bytes) return show("error", `${file.name}: It cannot be read. A folder's files can be opened together.`);
    files[file.name] = toBase64(new Uint8Array(bytes));
  }
  attempt(() => {
    const project = spectrum.core.ask("gather", { files });
    if (spectrum.state?.situation.startsWith("wants") && spectrum.core.ask("insertTape", { project })) {
      say(`${project.name} is in the deck.`);
    } else {
      programs.open(new Program(spectrum.core, project));
    }
    focusScreen();
  });
}
