// Programs that come from outside: in a link, or in files that are chosen or dropped.

/** @import { Programs } from "./programs.js" */
/** @import { Spectrum } from "./spectrum.js" */
/** @import { Files } from "./types.js" */
import { toBase64 } from "./base64.js";
import { element, onClick } from "./dom.js";
import { attempt, say, show } from "./messages.js";
import { Program } from "./program.js";
import { focusScreen } from "./typing.js";

/** The command line's limit too. */
const MOST_BYTES = 32 << 20;
const MOST_FILES = 500;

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
    programs.arrive(programs.last.id.startsWith(linked.id) ? programs.last : linked, { keepsLink: true });
  };
  const { current, last } = programs;
  attempt(openLink);
  if (programs.current === current) attempt(() => programs.open(last, { keepsLink: true }));
  addEventListener("hashchange", () => attempt(openLink));

  onChoice("open", "files", (chosen) => openFiles(chosen, spectrum, programs));
  onChoice("open-folder", "folder", (chosen) => {
    const visible = chosen.filter((file) => !file.webkitRelativePath.includes("/."));
    return openFiles(visible.map((file) => named(file, file.webkitRelativePath.replace(/^[^/]*\//, ""))), spectrum, programs);
  });
  element("scan").hidden = !canScan();
  onChoice("scan", "pictures", (chosen) => chosen.length > 0 && scan(chosen, spectrum, programs));
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") void dropped(event.dataTransfer).then((files) => openFiles(files, spectrum, programs), offerChooser);
    });
  }
}

/** Chromium lets a page that is itself a file read a folder only through the chooser. */
function offerChooser() {
  show("error", "This browser cannot read a folder that is dropped here.", { action: ["Choose it", () => element("folder").click()] });
}

/**
 * @param {File} file
 * @param {string} path
 */
const named = (file, path) => new File([file], path);

/**
 * The files of a folder are named by their paths from it.
 * @param {DataTransfer} transfer
 */
async function dropped({ items, files }) {
  const folder = items.length === 1 ? items[0]?.webkitGetAsEntry() : null;
  if (!folder?.isDirectory) return [...files];
  /** @type {File[]} */
  const found = [];
  for (const entries = [folder]; entries.length > 0 && found.length <= MOST_FILES; ) {
    const entry = /** @type {FileSystemFileEntry & FileSystemDirectoryEntry} */ (entries.pop());
    if (entry.isFile) {
      found.push(named(await new Promise(entry.file.bind(entry)), entry.fullPath.slice(folder.fullPath.length + 1)));
      continue;
    }
    // A reader gives a folder's entries a batch at a time.
    const reader = entry.createReader();
    for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length > 0; ) {
      entries.push(...batch.filter((/** @type {FileSystemEntry} */ it) => !it.name.startsWith(".")));
    }
  }
  return found;
}

/**
 * Makes a button ask for files, through a hidden field.
 * @param {string} button
 * @param {string} field
 * @param {(chosen: File[]) => unknown} take
 */
export function onChoice(button, field, take) {
  const chooser = element(field, HTMLInputElement);
  onClick(button, () => chooser.click());
  chooser.addEventListener("change", () => {
    void take([...(chooser.files ?? [])]);
    chooser.value = "";
  });
}

/**
 * If they cannot be read, it says why.
 * @param {File[]} chosen
 * @returns {Promise<Files | void>}
 */
export async function readFiles(chosen) {
  const [first] = chosen;
  if (!first) return;
  if (chosen.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
    return show("error", `${first.name}: That is over the limit of ${MOST_BYTES >> 20} MiB.`);
  }
  if (chosen.length > MOST_FILES) return show("error", `That is over the limit of ${MOST_FILES} files.`);
  /** @type {Files} */
  const files = Object.create(null);
  for (const file of chosen) {
    const bytes = await file.arrayBuffer().catch(() => undefined);
    if (!bytes) return show("error", `${file.name}: It cannot be read.`);
    files[file.name] = toBase64(new Uint8Array(bytes));
  }
  return files;
}

/**
 * @param {File[]} chosen
 * @param {Spectrum} spectrum
 * @param {Programs} programs
 */
async function openFiles(chosen, spectrum, programs) {
  const { core } = spectrum;
  const all = await readFiles(chosen);
  if (!all) return;
  if (Object.entries(all).every(([name, file]) => core.ask("isPicture", { name, file }))) return scan(chosen, spectrum, programs);
  attempt(() => {
    const others = Object.entries(all).filter(([, file]) => !core.ask("keepRom", { file }));
    if (others.length === 0) {
      say("This browser keeps the ROM.");
      if (!programs.isRunning) programs.open(programs.current);
      return;
    }
    const { project, notices } = core.ask("gather", { files: Object.fromEntries(others) });
    if (notices.length > 0) say(notices.join("\n"), "passed-over");
    if (spectrum.state?.situation.startsWith("wants") && core.ask("insertTape", { project })) {
      say(`${project.name} is in the deck.`);
    } else {
      programs.openAndKeep(new Program(core, project));
    }
    focusScreen();
  });
}

const canScan = () => element("scanner").textContent !== "";

/**
 * @param {File[]} pictures
 * @param {Spectrum} spectrum
 * @param {Programs} programs
 */
async function scan(pictures, spectrum, programs) {
  if (!canScan()) return show("error", "This page cannot scan pictures. The one that “typein convert --games” makes can.");
  const { scanPictures } = await import("./scanning.js");
  await scanPictures(pictures, spectrum.core, programs);
}
