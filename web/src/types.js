// The values that the module and the scripts exchange. `src/web` has their other side.

/**
 * A program with all its files. It has other fields too, which only the module reads.
 * @typedef {object} Project
 * @property {string} name The file to run.
 * @property {string} [title]
 * @property {boolean} [force]
 * @property {Record<string, string>} [binaries]
 * @property {Record<string, string>} texts
 */

/** @typedef {{ start: number, end: number }} Span */

/**
 * @typedef {object} Finding
 * @property {"error" | "warning" | "note"} severity
 * @property {string} message
 * @property {string[]} help
 * @property {string | null} file
 * @property {Span | null} span
 * @property {[Span, string] | null} repair
 */

/** @typedef {[excerpt: [before: string, reading: string, after: string], replaced: Span, text: string]} Reading */

/**
 * @typedef {object} Doubt
 * @property {string} comment
 * @property {string} line
 * @property {Span} span
 * @property {Reading[]} readings What the listing has now comes first.
 */

/** @typedef {{ line: string, comment: string, width: number, shades: string }} ScannedStrip */

/**
 * @typedef {object} Scan
 * @property {{ text: string, summary: string, strips: ScannedStrip[] }[]} programs
 * @property {string[]} notices
 */

/** @typedef {[start: number, end: number, kind: string]} Colour */

/**
 * @typedef {object} State
 * @property {string} machine
 * @property {"paused" | "wantsTape" | "wantsMoreTape" | "watching" | "brokenIn" | "choosing" | "editing" | "playing"} situation
 * @property {string[]} hints
 * @property {string[]} notices
 * @property {[text: string, action: string] | null} offer
 * @property {string | null} error
 * @property {Finding | null} fault
 * @property {[keys: string, x: number, y: number] | null} button
 * @property {boolean} takesClicks
 * @property {boolean} hasKeywordKeys
 * @property {{ seconds: number, isAtLimit: boolean } | null} rewinding
 * @property {string} joystick
 * @property {boolean} hasQuickSave
 * @property {number} savedBlocks
 * @property {"idle" | "busy" | null} disk
 * @property {string | null} playback
 */

/** @typedef {Record<"left" | "right" | "up" | "down" | "fire", boolean>} Stick */

/**
 * @typedef {{ keyDown: { code: string, key: string } }
 *   | { keyUp: { code: string } }
 *   | { text: { text: string } }
 *   | { chord: { keys: string, isDown: boolean } }
 *   | { pointer: { x: number, y: number } }
 *   | { pointerLeft: {} }
 *   | { press: { x: number, y: number, isRight: boolean } }
 *   | { release: {} }
 *   | { stick: Stick }
 *   | { focusLost: {} }} Input
 */

/**
 * @typedef {"pause" | "stepBack" | "undo" | "quickSave" | "quickLoad" | "rewindTape" | "turnDiskOver"
 *   | "takeOver" | "acceptOffer" | "declineOffer" | "closeError"} Action
 */

/**
 * @typedef {object} Legends
 * @property {string | null} keyword
 * @property {string} symbol
 * @property {string | null} extended
 * @property {string} extendedSymbol
 */

/** @typedef {Record<string, string>} Files Each file's bytes, in base64, by its path. */

/**
 * What each request takes, and what it gives.
 * @typedef {object} Requests
 * @property {[{ files: Files }, null]} store
 * @property {[{ rom: string }, null]} supplyRom
 * @property {[{ file: string }, boolean]} keepRom False if it holds none.
 * @property {[{ name: string, file: string }, boolean]} isPicture Whether it is one to scan.
 * @property {[{ name: string, width: number, height: number }, null]} checkPictureSize
 * @property {[{}, { legends: Record<string, Legends>, joysticks: [string, string][] }]} controls
 * @property {[{ files: Files }, { project: Project, notices: string[] }]} gather
 * @property {[{ project: Project }, { id: string, editable: Project, kind: string | null }]} describe
 * @property {[{ project: Project, id: string, seed: number | undefined }, null]} start
 * @property {[{ project: Project }, boolean]} insertTape False if it is not a tape.
 * @property {[{ project: Project }, null]} insertDisk
 * @property {[{}, { extension: string, bytes: string }]} diskImage
 * @property {[
 *   { elapsed: number, inputs: Input[], sampleRate: number | null, stretch: number },
 *   { pixelBytes: number, samples: number, state: State | null, files: Files },
 * ]} advance
 * @property {[{ action: Action }, string | null]} act What it has done.
 * @property {[{ name: string }, null]} chooseJoystick
 * @property {[{ text: string }, null]} paste
 * @property {[{ keys: string }, null]} pressKeys
 * @property {[{ frames: number }, null]} runFrames
 * @property {[{}, number]} frames
 * @property {[{}, string]} screenText
 * @property {[{}, string]} screenBytes
 * @property {[{}, string]} savedTape
 * @property {[{ project: Project, file: string }, { colours: Colour[], findings: Finding[], doubts: Doubt[] }]} examine
 * @property {[{ project: Project, isTzx: boolean }, { bytes: string, notices: string[] }]} makeTape
 * @property {[{ project: Project }, string]} makeZip
 * @property {[{}, string]} listingInMemory
 * @property {[{ project: Project }, null]} requireNoErrors
 * @property {[{ project: Project }, string]} writeLink
 * @property {[{ link: string }, Project | null]} readLink
 */

export {};
