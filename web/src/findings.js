// Errors and warnings in words: in the list below the listing, and in the bubble at a row.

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
  const verdict = isEmpty ? "Type a program, and press Run." : counts.join(" and ") || "The ROM accepts every line.";
  if (element("verdict").textContent !== verdict) element("verdict").textContent = verdict;

  const items = (isEmpty ? [] : findings).map((finding) => {
    const place = makeButton("", "place", () => goTo(finding));
    place.append(...inWords(finding, Object.keys(texts).length > 1 && finding.file ? `${finding.file}: ` : ""));
    const item = make("li", finding.severity, place);
    if (finding.repair) item.append(makeButton("Fix", "", () => repair(finding)));
    return item;
  });
  element("findings").replaceChildren(...items);
}

/**
 * @param {Finding | undefined} finding
 * @param {HTMLElement | undefined} row
 */
export function showBubble(finding, row) {
  const bubble = element("bubble");
  bubble.hidden = !finding || !row;
  if (!finding || !row) return;
  bubble.className = finding.severity;
  bubble.style.top = `${row.offsetTop + row.offsetHeight}px`;
  bubble.replaceChildren(...inWords(finding, ""));
}

/**
 * @param {Finding} finding
 * @param {string} prefix
 */
function inWords({ message, help }, prefix) {
  return [make("b", "", prefix + message), ...help.map((line) => make("span", "", line))];
}
