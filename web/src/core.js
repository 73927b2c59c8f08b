// The WebAssembly module: the emulator, the player and the tokenizer. See `src/web/exports.rs`.

/** @import { Requests } from "./types.js" */
import { fromBase85 } from "./base64.js";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} request_buffer
 * @property {() => number} answer
 * @property {() => number} reply_address
 * @property {() => number} pixels_address
 * @property {() => number} samples_address
 */

/** Something that cannot be done, in words for the user. */
export class Refusal extends Error {}

/** @param {string} packed A module, gzipped, in base 85. */
export function unpack(packed) {
  const stream = new Response(fromBase85(packed)).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": "application/wasm" } });
}

export class Core {
  #exports;
  #encoder = new TextEncoder();
  #decoder = new TextDecoder();

  /** @param {Exports} exports */
  constructor(exports) {
    this.#exports = exports;
  }

  /** @param {string} packed */
  static async load(packed) {
    const module = await WebAssembly.compileStreaming(unpack(packed));
    const instance = await WebAssembly.instantiate(module, { page: { now: () => performance.now() } });
    return new Core(/** @type {Exports} */ (instance.exports));
  }

  /**
   * @template {keyof Requests} K
   * @param {K} name
   * @param {Requests[K][0]} fields
   * @returns {Requests[K][1]}
   */
  ask(name, fields) {
    const request = this.#encoder.encode(JSON.stringify({ [name]: fields }));
    this.#bytes(this.#exports.request_buffer(request.length), request.length).set(request);
    const length = this.#exports.answer();
    const reply = JSON.parse(this.#decoder.decode(this.#bytes(this.#exports.reply_address(), length)));
    if ("error" in reply) throw new Refusal(reply.error);
    return reply.value;
  }

  /**
   * This and the samples are views of the module's memory, and last until the next request.
   * @param {number} length
   */
  pixels(length) {
    const address = this.#exports.pixels_address();
    return new Uint8ClampedArray(this.#exports.memory.buffer, address, length);
  }

  /** @param {number} length */
  samples(length) {
    const address = this.#exports.samples_address();
    return new Float32Array(this.#exports.memory.buffer, address, length);
  }

  /**
   * @param {number} address
   * @param {number} length
   */
  #bytes(address, length) {
    return new Uint8Array(this.#exports.memory.buffer, address, length);
  }
}
