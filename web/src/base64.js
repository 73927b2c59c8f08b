// Bytes go to and from the module in base64, and the page holds the module itself in base 85.

/** @param {string} text */
export function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  // A call can take only so many arguments.
  const step = 0x4000;
  let characters = "";
  for (let at = 0; at < bytes.length; at += step) {
    characters += String.fromCharCode(...bytes.subarray(at, at + step));
  }
  return btoa(characters);
}

/** @param {string} text As `base85` in `src/web/page.rs` writes it. */
export function fromBase85(text) {
  const [length, start] = [parseInt(text), text.indexOf(" ") + 1];
  const view = new DataView(new ArrayBuffer(length + 3));
  for (let at = 0; at < length; at += 4) {
    let number = 0;
    for (let place = 4; place >= 0; place--) {
      const code = text.charCodeAt(start + (at / 4) * 5 + place);
      number = number * 85 + code - (code < 60 ? 40 : 41);
    }
    view.setUint32(at, number, true);
  }
  return new Uint8Array(view.buffer, 0, length);
}
