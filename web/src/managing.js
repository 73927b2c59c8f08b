// The dialog that makes, renames and removes programs.

/** @import { Programs } from "./programs.js" */
import { element, onClick } from "./dom.js";
import { attempt } from "./messages.js";

/** @param {Programs} programs */
export function connectManaging(programs) {
  const title = element("new-title", HTMLInputElement);
  onClick("show-manage", () => {
    title.value = programs.current.title;
    element("remove").hidden = programs.isOwn;
    element("manage", HTMLDialogElement).showModal();
  });
  onClick("rename", () => programs.rename(title.value.trim()));
  onClick("new", () => attempt(() => programs.startNew()));
  onClick("remove", () => programs.remove());
}
