// Finding and making elements. Text only ever goes in as text.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new TypeError(`the page has no #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {string} className
 * @param {() => void} action
 */
export function makeButton(label, className, action) {
  const button = make("button", className, label);
  button.addEventListener("click", action);
  return button;
}

/**
 * @param {string} id
 * @param {(event: MouseEvent) => void} action
 */
export function onClick(id, action) {
  element(id).addEventListener("click", action);
}

/**
 * Reports when a button goes down and comes up. A key or a screen reader does both at once.
 * @param {HTMLElement} button
 * @param {(isDown: boolean) => void} report
 */
export function onHold(button, report) {
  /** @param {boolean} isDown */
  const set = (isDown) => {
    if (button.classList.contains("down") === isDown) return;
    button.classList.toggle("down", isDown);
    report(isDown);
  };
  button.addEventListener("pointerdown", (event) => {
    button.setPointerCapture(event.pointerId);
    set(true);
  });
  button.addEventListener("lostpointercapture", () => set(false));
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  button.addEventListener("click", (event) => {
    if (event.detail === 0) [true, false].forEach(set);
  });
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const address = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(make("a", ""), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
