// The buttons below the picture.

/** @import { Programs } from "./programs.js" */
/** @import { Spectrum } from "./spectrum.js" */
import { element, onClick, onHold } from "./dom.js";
import { plugIn, unplug } from "./joystick.js";
import { attempt } from "./messages.js";
import { showHints } from "./status.js";
import { read, remember } from "./storage.js";

/** A shorter press of Rewind, in milliseconds, is a click. */
const SHORTEST_HOLD = 300;

/**
 * @param {Spectrum} spectrum
 * @param {Programs} programs
 */
export function connectControls(spectrum, programs) {
  onClick("restart", () => attempt(() => programs.restart()));
  onClick("pause", () => spectrum.act("pause"));
  onClick("rewind-tape", () => spectrum.act("rewindTape"));
  onClick("take-over", () => spectrum.act("takeOver"));
  onClick("undo", () => spectrum.actAndSay("undo"));
  onClick("quick-save", () => spectrum.actAndSay("quickSave"));
  onClick("quick-load", () => spectrum.actAndSay("quickLoad"));
  spectrum.watch(({ situation, hasQuickSave, playback }) => {
    Object.assign(element("playback"), { textContent: playback, hidden: playback === null });
    element("take-over").hidden = playback === null;
    setPressed("pause", situation === "paused");
    element("quick-load", HTMLButtonElement).disabled = !hasQuickSave;
    element("rewind-tape").hidden = situation !== "wantsMoreTape";
  });
  connectRewind(spectrum);
  connectMute(spectrum);
  connectTouchControls(spectrum, programs);
  connectFullScreen();
}

/**
 * @param {string} id
 * @param {boolean} isPressed
 */
function setPressed(id, isPressed) {
  element(id).setAttribute("aria-pressed", String(isPressed));
}

/** @param {Spectrum} spectrum */
function connectRewind(spectrum) {
  // Even a short hold could take a move back, so it begins only once this is no click.
  let timer = 0;
  const hold = () => {
    timer = 0;
    spectrum.send({ keyDown: { code: "Rewind", key: "F7" } });
  };
  onHold(element("rewind"), (isDown) => {
    if (isDown) {
      timer = setTimeout(hold, SHORTEST_HOLD);
    } else if (timer) {
      clearTimeout(timer);
      spectrum.actAndSay("stepBack");
    } else {
      spectrum.send({ keyUp: { code: "Rewind" } });
    }
  });
}

/** @param {Spectrum} spectrum */
function connectMute({ sound }) {
  sound.isMuted = read("mute") === "true";
  setPressed("mute", sound.isMuted);
  onClick("mute", () => {
    sound.isMuted = !sound.isMuted;
    setPressed("mute", sound.isMuted);
    remember("mute", String(sound.isMuted));
  });
}

/**
 * @param {Spectrum} spectrum
 * @param {Programs} programs
 */
function connectTouchControls(spectrum, programs) {
  /** @param {string | null} shown */
  const showOnly = (shown) => {
    for (const id of ["keyboard", "joystick"]) {
      element(id).hidden = id !== shown;
      setPressed(`show-${id}`, id === shown);
    }
    element("stage").classList.toggle("touching", shown !== null);
    if (shown === "joystick") plugIn(spectrum);
    else unplug(spectrum);
    showHints(spectrum);
  };
  for (const id of ["keyboard", "joystick"]) onClick(`show-${id}`, () => showOnly(element(id).hidden ? id : null));

  // With no real keyboard, a program that cannot be touched begins with the control that it needs.
  programs.watch((change) => {
    const { state } = spectrum;
    if (change !== "opened" || !state) return;
    // A joystick belongs to one program.
    element("joystick").classList.remove("lent");
    if (matchMedia("(hover: none)").matches) showOnly(state.takesClicks ? null : state.joystick === "none" ? "keyboard" : "joystick");
    else if (!element("joystick").hidden) showOnly(null);
  });
}

/** Where the browser refuses, as an iPhone or a frame may, the stage fills the page. */
function connectFullScreen() {
  const stage = element("stage");
  /** @param {boolean} isOn */
  const fill = (isOn) => {
    stage.classList.toggle("filling", isOn);
    setPressed("full-screen", isOn);
    for (const covered of document.querySelectorAll("header, footer, #editor")) covered.toggleAttribute("inert", isOn);
  };
  onClick("full-screen", () => {
    const isOn = !stage.matches(".filling");
    fill(isOn);
    if (isOn && document.fullscreenEnabled) void stage.requestFullscreen();
    else if (document.fullscreenElement) void document.exitFullscreen();
  });
  document.addEventListener("fullscreenchange", () => fill(document.fullscreenElement === stage));
}
