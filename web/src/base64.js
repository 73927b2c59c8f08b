// Bytes go to and from the module in base64.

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
