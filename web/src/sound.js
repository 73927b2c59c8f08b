// Each piece of sound is scheduled to begin on the sample after the last. Unlike a worklet, that
// works on a plain http host too.

/** Seconds of sound that should still be queued when more is added, and the most allowed. */
const USUAL_QUEUE = 0.05;
const LONGEST_QUEUE = 0.2;
/** The most that sound is stretched by, to keep in step with the sound card's clock. */
const MOST_STRETCH = 0.0035;

export class Sound {
  isMuted = false;
  /** @type {AudioContext | undefined} */
  #context;
  /** The sample at which the next piece begins. */
  #next = 0;
  /** The queue's length in seconds, smoothed. */
  #level = USUAL_QUEUE;

  /** A browser allows sound only once the user has done something. */
  constructor() {
    for (const gesture of ["keydown", "pointerdown", "pointerup"]) {
      addEventListener(gesture, () => void (this.#context ??= new AudioContext()).resume(), true);
    }
  }

  /** Null while nothing would be heard. */
  get sampleRate() {
    return !this.isMuted && this.#context?.state === "running" ? Math.round(this.#context.sampleRate) : null;
  }

  get stretch() {
    const shortfall = 1 - this.#level / USUAL_QUEUE;
    return 1 + MOST_STRETCH * Math.max(-1, Math.min(1, 4 * shortfall));
  }

  /** @param {Float32Array<ArrayBuffer>} samples */
  play(samples) {
    const context = this.#context;
    if (!context) return;
    const rate = context.sampleRate;
    const queued = this.#next / rate - context.currentTime;
    if (queued > LONGEST_QUEUE) return;
    // After a pause or a stall, silence gives the queue its margin back.
    if (queued <= 0) this.#next = Math.round((context.currentTime + USUAL_QUEUE) * rate);
    else this.#level += (queued - this.#level) / 25;

    if (samples.some((sample) => sample !== 0)) {
      const buffer = context.createBuffer(1, samples.length, rate);
      buffer.copyToChannel(samples, 0);
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(this.#next / rate);
    }
    this.#next += samples.length;
  }
}
