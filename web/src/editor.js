// The listing's panel. It is a plain text field, so selection, undo, input methods and screen
// readers work as they do anywhere.

/** @import { Programs } from "./programs.js" */
/** @import { Spectrum } from "./spectrum.js" */
/** @import { Finding, Reading } from "./types.js" */
import { element, onClick } from "./dom.js";
import { listDoubts } from "./doubts.js";
import { listFindings, markFinding } from "./findings.js";
import { attempt, dismiss } from "./messages.js";
import { Rows } from "./rows.js";
import { focusScreen } from "./typing.js";

/** The listing is checked once typing has stopped for this many milliseconds. */
const CHECK_DELAY = 150;

export class Editor {
  /** The one on show. */
  file = "";
  #spectrum;
  #programs;
  #field = element("listing", HTMLTextAreaElement);
  #chooser = element("file", HTMLSelectElement);
  #rows = new Rows();
  /** @type {Finding[]} */
  #findings = [];
  #timer = 0;

  /**
   * @param {Spectrum} spectrum
   * @param {Programs} programs
   */
  constructor(spectrum, programs) {
    this.#spectrum = spectrum;
    this.#programs = programs;
    programs.watch((change) => (change === "opened" ? this.#showFile(programs.current.listing.name) : this.#checkSoon()));
    spectrum.watch(({ fault }, old) => {
      if (JSON.stringify(fault) === JSON.stringify(old?.fault ?? null)) return;
      if (fault && this.#fault()) this.#reveal(fault);
      else this.#checkSoon();
    });

    this.#field.addEventListener("input", () => {
      programs.edit({ ...programs.current.texts, [this.file]: this.#field.value });
      dismiss("undo");
      this.#showText();
    });
    this.#field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#run();
    });
    // The field is as tall as its text, but scrolls for the moment before the rows have grown.
    this.#field.addEventListener("scroll", () => (this.#field.scrollTop = 0));
    document.addEventListener("selectionchange", () => this.#explainRow());
    this.#chooser.addEventListener("change", () => this.#showFile(this.#chooser.value));
    onClick("run", () => this.#run());
    onClick("restore", () => this.#restore());
    onClick("show-listing", () => this.#toggle());
  }

  #run() {
    this.#check();
    const error = this.#findings.find((it) => it.severity === "error" && it !== this.#fault());
    if (error?.span && this.#programs.current.isEdited) {
      // On a phone, the findings are below the screen.
      element("editor").scrollIntoView({ block: "nearest" });
      return this.#goTo(error);
    }
    if (!attempt(() => this.#programs.run())) return;
    dismiss("error");
    element("screen").scrollIntoView({ block: "nearest" });
    focusScreen();
  }

  #restore() {
    this.#programs.restoreOriginal();
    element("run").focus({ preventScroll: true });
  }

  /** On a narrow page the panel is below the picture, and the button leads to it. */
  #toggle() {
    const panel = element("editor");
    const isBelow = panel.offsetTop > element("stage").offsetTop;
    panel.hidden = !panel.hidden && !isBelow;
    element("show-listing").setAttribute("aria-expanded", String(!panel.hidden));
    panel.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} file */
  #showFile(file) {
    const { texts } = this.#programs.current;
    this.file = file;
    this.#findings = [];
    this.#field.value = texts[file] ?? "";
    this.#field.setSelectionRange(0, 0);
    this.#chooser.replaceChildren(...Object.keys(texts).map((name) => new Option(name, name, false, name === file)));
    this.#chooser.hidden = this.#chooser.length === 1;
    Object.assign(element("file-name"), { textContent: file, hidden: !this.#chooser.hidden });
    this.#showText();
    // A panel that showed only comments would hide that there is a program to edit.
    const scroller = element("scroller");
    const firstLine = this.#rows.at(this.#field.value.search(/^[^#\n]/m))?.offsetTop ?? 0;
    scroller.scrollTop = firstLine > scroller.clientHeight ? firstLine - scroller.clientHeight / 8 : 0;
  }

  #showText() {
    this.#rows.setText(this.#field.value);
    element("unsettle").hidden = true;
    element("restore").hidden = !this.#programs.current.isEdited;
    this.#checkSoon();
  }

  #checkSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), CHECK_DELAY);
  }

  #check() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const project = this.#programs.current.listing;
    const { colours, findings, doubts } = this.#spectrum.core.ask("examine", { project, file: this.file });
    const fault = this.#fault();
    this.#findings = fault ? [fault, ...findings] : findings;
    const doubted = doubts.map(({ span }) => ({ span, severity: /** @type {const} */ ("warning") }));
    this.#rows.setPaint(colours, [...doubted, ...this.#findings.filter(({ file }) => file === this.file)]);
    listDoubts(doubts, this.#programs.current.originalId, {
      goTo: ({ span }) => this.#goTo({ file: this.file, span }),
      settle: (reading) => this.#settle(reading),
    });
    listFindings(this.#findings, doubts.length, project.texts, { goTo: (it) => this.#goTo(it), repair: (it) => this.#repair(it) });
    this.#explainRow();
  }

  /** Why the run stopped, for as long as the text is the one that ran. */
  #fault() {
    const { current, runningTexts } = this.#programs;
    const isAsRun = Object.entries(current.texts).every(([file, text]) => runningTexts[file] === text);
    return isAsRun ? this.#spectrum.state?.fault : undefined;
  }

  /** Marks what is wrong in the caret's row, if anything is. */
  #explainRow() {
    const row = this.#rows.at(this.#field.selectionStart);
    const isThere = (/** @type {Finding} */ { file, span }) => file === this.file && span && this.#rows.at(span.start) === row;
    // While a check is due, the findings' places are those of an older text.
    markFinding(this.#timer ? -1 : this.#findings.findIndex(isThere));
  }

  /**
   * Scrolls the panel to a finding, and leaves the focus where it is.
   * @param {Pick<Finding, "file" | "span">} finding
   */
  #reveal({ file, span }) {
    if (file && file !== this.file && Object.hasOwn(this.#programs.current.texts, file)) this.#showFile(file);
    if (span && file === this.file) this.#field.setSelectionRange(span.start, span.start);
    this.#check();
    const [row, scroller] = [this.#rows.at(this.#field.selectionStart), element("scroller")];
    scroller.scrollTop = (row?.offsetTop ?? 0) - scroller.clientHeight / 3;
  }

  /** @param {Pick<Finding, "file" | "span">} finding */
  #goTo(finding) {
    this.#field.focus({ preventScroll: true });
    this.#reveal(finding);
  }

  /**
   * The field is not given the focus, which would bring up a phone's keyboard at every tap.
   * @param {Reading} reading
   */
  #settle([, { start, end }, text]) {
    if (this.#timer) return;
    const before = this.#field.value;
    this.#setText(before.slice(0, start) + text + before.slice(end), start);
    Object.assign(element("unsettle"), { hidden: false, onclick: () => this.#setText(before, start) });
    element("doubts").querySelector("button")?.focus({ preventScroll: true });
  }

  /**
   * @param {string} text
   * @param {number} start The place to show.
   */
  #setText(text, start) {
    this.#field.value = text;
    this.#field.dispatchEvent(new Event("input"));
    this.#reveal({ file: this.file, span: { start, end: start } });
  }

  /** @param {Finding} finding */
  #repair(finding) {
    if (!finding.repair || this.#timer) return;
    const [{ start, end }, text] = finding.repair;
    this.#goTo(finding);
    this.#field.setSelectionRange(start, end);
    // Nothing newer than this leaves a change that Ctrl+Z can undo.
    document.execCommand("insertText", false, text);
  }
}
