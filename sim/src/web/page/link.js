// The WebSocket to the program, and the messages that travel on it.

import { signIn, withProof } from "./access.js";

/**
 * @typedef {object} Hello
 * @property {"hello"} type
 * @property {string} command
 * @property {string} kit Its name after --mock.
 * @property {string} title
 * @property {string} language
 * @property {boolean} is_process Whether it is a program under exec.
 * @property {Description[]} readings
 * @property {boolean} touch
 * @property {[number, number] | null} screen Its width and height, on a kit that has one.
 * @property {string[] | null} labels What each switch does, if the program is the arcade.
 *
 * @typedef {object} Description What stays the same of a reading.
 * @property {string} name
 * @property {string} device
 * @property {string} form
 * @property {boolean} settable
 * @property {number} [count] Of its lamps, or of the characters in a line.
 * @property {string[]} [names] Of its buttons.
 * @property {number} [lowest] Of a number, as are the next three.
 * @property {number} [highest]
 * @property {number} [decimals]
 * @property {string} [unit]
 *
 * @typedef {object} Panel
 * @property {"panel"} type
 * @property {"running" | "paused" | "finished" | "restarting" | "replaced" | "ended" | "failed"} phase
 * @property {Record<string, Reading | undefined>} readings Of the devices that are in use.
 * @property {string[]} latched The buttons that are latched down.
 * @property {boolean} typing Whether the program waits for text.
 * @property {{ failed: boolean, status: number | null, signal: string | null } | null} ending
 * @property {boolean} has_started False from the start of a build until the program runs.
 * @property {Card | null} card
 * @property {string | null} language The player's, which takes the place of the one in the hello.
 * @property {Prompt | null} prompt
 *
 * @typedef {{ text: string, is_suggestion: boolean }} Prompt The name that the player is editing.
 *
 * @typedef {object} Card A dialog's question or result.
 * @property {Phrase} phrase
 * @property {string} [answers] The keys that answer it: y, n, s and q.
 * @property {string} [awaited] The switches that are still to be worked.
 * @property {number} [seconds] The time that is left for that.
 * @property {Row[]} [rows]
 *
 * @typedef {{ key: string, detail: string, text: string }} Phrase The text stands in for a key that has no words.
 * @typedef {{ device: string, result: "passed" | "failed" | "skipped" | "absent", note: Phrase | null }} Row
 * @typedef {{ voice: "output" | "errors" | "achro", text: string }} Piece
 *
 * @typedef {{ value: string, meaning: string, states: boolean[] }} Reading
 *
 * @typedef {{ ms: number, bytes: string, text: string }} Call
 * @typedef {{ id: number, ms: number, device: string, call: string, latest: Call, earlier: Call[], count: number }} Line
 * @typedef {{ name: string, read: number, written: number }} Traffic
 * @typedef {{ text: string, harmful: boolean, count: number }} Fault
 * @typedef {{ type: "totals", devices: Traffic[], faults: Fault[] }} Totals
 * @typedef {Hello | Panel | Totals | { type: "log", lines: Line[] } | { type: "regions" | "sound", bytes: ArrayBuffer }
 *   | { type: "console", pieces: Piece[], skipped: boolean }} News
 *
 * @typedef {[number, number]} Point
 * @typedef {"seen" | "up" | { hold: string } | { hold_or_type: [string, string] } | { release: string } | { latch: string }
 *   | { lever: [string, number, boolean] } | { set: [string, string] } | { down: Point }
 *   | { move: Point } | { right_click: Point } | { key: string } | { text: string } | { pause: boolean }
 *   | { listen: boolean } | { send: [string, number[]] }} Input
 */

const RETRY_MS = 1000;
const SOUND_TAG = 0xffffffff;

/** @type {WebSocket | undefined} */
let socket;

/** @param {Input} input */
export function send(input) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(input));
}

/**
 * Connects, and keeps trying whenever the link is down, so that the page picks up the next run on this port.
 * @param {(news: News) => void} onNews
 * @param {(why: "lost" | "locked") => boolean} onLoss Tells whether the next run is there already.
 */
export async function connect(onNews, onLoss) {
  /** @param {"lost" | "locked"} why */
  const retry = (why) => setTimeout(connect, onLoss(why) ? 0 : RETRY_MS, onNews, onLoss);
  const access = await signIn();
  if (access !== "open") return void retry(access);
  socket = new WebSocket(`ws://${location.host}/${withProof("socket")}`);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    onNews(typeof data === "string" ? JSON.parse(data) : { type: new Uint32Array(data, 0, 1)[0] === SOUND_TAG ? "sound" : "regions", bytes: data });
    send("seen");
  };
  socket.onclose = () => retry("lost");
}

// A page that the browser keeps for its Back button must not go on holding switches.
addEventListener("pagehide", () => socket?.close());
