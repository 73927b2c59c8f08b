// Starts the module, and connects the parts of the page to it.

import { makeApi } from "./api.js";
import { connectControls } from "./controls.js";
import { Core } from "./core.js";
import { connectDisk } from "./disk.js";
import { element, onClick } from "./dom.js";
import { Editor } from "./editor.js";
import { connectJoystick } from "./joystick.js";
import { connectKeyboard } from "./keyboard.js";
import { connectManaging } from "./managing.js";
import { connectOpening } from "./opening.js";
import { connectPointer } from "./pointing.js";
import { Programs } from "./programs.js";
import { connectSavedTape } from "./saved_tape.js";
import { connectSharing } from "./sharing.js";
import { Spectrum } from "./spectrum.js";
import { connectStatus } from "./status.js";
import { connectTyping, focusScreen } from "./typing.js";

async function start() {
  const template = /** @type {Element} */ (document.documentElement.cloneNode(true));
  onClick("show-about", () => element("about", HTMLDialogElement).showModal());
  const core = await Core.load(element("module").textContent);
  const { projects, roms } = JSON.parse(element("contents").textContent);
  for (const rom of roms) core.ask("supplyRom", { rom });

  const spectrum = new Spectrum(core);
  const programs = new Programs(spectrum, projects);
  const { legends, joysticks } = core.ask("controls", {});
  connectTyping(spectrum);
  connectPointer(spectrum);
  connectKeyboard(spectrum, legends);
  connectJoystick(spectrum, joysticks);
  connectStatus(spectrum);
  connectControls(spectrum, programs);
  connectSavedTape(spectrum, programs);
  connectDisk(spectrum, programs);
  connectSharing(core, programs, new Editor(spectrum, programs), template);
  connectManaging(programs);
  connectOpening(spectrum, programs);
  spectrum.switchOn();
  // A frame must not take the keyboard from the page around it.
  if (window === top) focusScreen();
  return { spectrum, programs };
}

/** @param {string} text */
function showFailure(text) {
  Object.assign(element("failure"), { textContent: text, hidden: false });
}

/** @param {unknown} error */
function noticeCrash(error) {
  if (error instanceof WebAssembly.RuntimeError) showFailure("The emulator has stopped. Reload the page to start it again.");
}

addEventListener("error", ({ error }) => noticeCrash(error));
addEventListener("unhandledrejection", ({ reason }) => noticeCrash(reason));
const starting = start();
starting.catch((error) => showFailure(`The emulator cannot start in this browser: ${error}`));
Object.assign(window, { typein: makeApi(starting) });
