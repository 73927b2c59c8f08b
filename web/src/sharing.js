// Taking a program away: as a listing, a tape, a new page or a link.

/** @import { Core } from "./core.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Programs } from "./programs.js" */
/** @import { Project } from "./types.js" */
import { fromBase64 } from "./base64.js";
import { download, element, onClick } from "./dom.js";
import { attempt, say } from "./messages.js";

/**
 * @param {Core} core
 * @param {Programs} programs
 * @param {Editor} editor
 * @param {Element} template The page as it was before any script had changed it.
 */
export function connectSharing(core, programs, editor, template) {
  onClick("show-downloads", () => {
    const { texts, binaries = {} } = programs.current.listing;
    element("download-zip").hidden = Object.keys({ ...texts, ...binaries }).length < 2;
    element("downloads", HTMLDialogElement).showModal();
  });
  onClick("download-listing", () => download(editor.file, programs.current.texts[editor.file] ?? ""));
  onClick("download-zip", () => {
    attempt(() => download(`${programs.current.stem}.zip`, fromBase64(core.ask("makeZip", { project: programs.current.listing }))));
  });
  onClick("download-memory", () => attempt(() => download(`${programs.current.stem}.bas`, core.ask("listingInMemory", {}))));
  for (const isTzx of [false, true]) {
    onClick(isTzx ? "download-tzx" : "download-tape", () => {
      attempt(() => {
        const { bytes, notices } = core.ask("makeTape", { project: programs.current.listing, isTzx });
        download(`${programs.current.stem}.${isTzx ? "tzx" : "tap"}`, fromBase64(bytes));
        if (notices.length > 0) say(notices.join("\n"), "notice");
      });
    });
  }
  onClick("download-page", () => {
    attempt(() => {
      const { project, title, stem, isEdited } = programs.current;
      if (isEdited) core.ask("requireNoErrors", { project });
      download(`${stem}.html`, pageOf(project, title, template));
    });
  });

  const [link, copy] = [element("link", HTMLInputElement), element("copy-link")];
  const label = copy.textContent;
  onClick("share", () => {
    attempt(() => {
      link.value = `${location.href.split("#")[0]}#${core.ask("writeLink", { project: programs.current.project })}`;
      const { project } = programs.current;
      const isListing = Object.hasOwn(project.texts, project.name);
      const findings = isListing ? core.ask("examine", { project, file: project.name }).findings : [];
      element("link-errors").hidden = !findings.some(({ severity }) => severity === "error");
      copy.textContent = label;
      element("local-link").hidden = location.protocol.startsWith("http");
      element("sharing", HTMLDialogElement).showModal();
      link.select();
      link.scrollLeft = 0;
    });
  });
  onClick("copy-link", () => {
    link.select();
    // The newer way is refused on a plain http host, and in most frames.
    copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
}

/**
 * @param {Project} project
 * @param {string} title
 * @param {Element} template
 */
function pageOf(project, title, template) {
  for (const heading of template.querySelectorAll("title, #title")) heading.textContent = title;
  for (const contents of template.querySelectorAll("#contents")) {
    const json = JSON.stringify({ ...JSON.parse(contents.textContent), projects: [project] });
    // With no `<` in it, JSON cannot end the element that holds it.
    contents.textContent = json.replaceAll("<", "\\u003c");
  }
  // A page that plays one game has none of the scanner.
  for (const scanner of template.querySelectorAll("#scanner")) scanner.textContent = "";
  for (const map of template.querySelectorAll("script[type=importmap]")) {
    const scripts = Object.entries(JSON.parse(map.textContent).imports).filter(([name]) => !name.startsWith("typein/scan"));
    map.textContent = JSON.stringify({ imports: Object.fromEntries(scripts) });
  }
  return `<!doctype html>\n${template.outerHTML}\n`;
}
