// Errors and warnings in words, in the list below the listing.

/** @import { Finding } from "./types.js" */
import { element, make, makeButton } from "./dom.js";

/**
 * @param {Finding[]} findings
 * @param {number} doubts How many there are.
 * @param {Record<string, string>} texts
 * @param {{ goTo: (finding: Finding) => void, repair: (finding: Finding) => void }} actions
 */
export function listFindings(findings, doubts, texts, { goTo, repair }) {
  const counts = /** @type {const} */ (["error", "warning", "doubt"]).flatMap((severity) => {
    const count = severity === "doubt" ? doubts : findings.filter((finding) => finding.severity === severity).length;
    return count === 0 ? [] : [`${count} ${severity}${count === 1 ? "" : "s"}`];
  });
  const isEmpty = Object.values(texts).every((text) => text.trim() === "");
  const verdict = isEmpty ? "Type a program, and press Run." : new Intl.ListFormat("en-GB").format(counts) || "The ROM accepts every line.";
  if (element("verdict").textContent !== verdict) element("verdict").textContent = verdict;

  const items = (isEmpty ? [] : findings).map((finding) => {
    const { file, span, message, help } = finding;
    const row = file && span && texts[file]?.slice(0, span.start).split("\n").length;
    const inFile = file && `${file}${row ? `, row ${row}` : ""}: `;
    const where = (Object.keys(texts).length > 1 ? inFile : row && `Row ${row}: `) || "";
    const place = makeButton("", "place", () => goTo(finding));
    place.append(make("b", "", where + message), ...help.map((line) => make("span", "", line)));
    const item = make("li", finding.severity, place);
    if (finding.repair) item.append(makeButton("Fix", "", () => repair(finding)));
    return item;
  });
  element("findings").replaceChildren(...items);
}

/**
 * Marks the finding that the caret is at, and brings it into the list's view.
 * @param {number} index It is -1 for none.
 */
export function markFinding(index) {
  [...element("findings").children].forEach((item, at) => {
    const wasCurrent = item.matches(".current");
    item.classList.toggle("current", at === index);
    if (at === index && !wasCurrent && item instanceof HTMLElement && element("doubts").children.length === 0) {
      element("problems").scrollTop = item.offsetTop + item.offsetHeight - element("problems").clientHeight;
    }
  });
}
