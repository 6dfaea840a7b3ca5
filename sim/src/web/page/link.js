// The WebSocket to the program, and the messages that travel on it.

/**
 * @typedef {object} Hello
 * @property {"hello"} type
 * @property {string} command
 * @property {string} kit Its name after --mock.
 * @property {string} title
 * @property {string} language
 * @property {Description[]} readings
 * @property {boolean} touch
 * @property {[number, number] | null} screen Its width and height, on a kit that has one.
 * @property {string[] | null} labels What each switch does, if the program is the arcade.
 *
 * @typedef {object} Description What stays the same of a reading.
 * @property {string} name
 * @property {string} form
 * @property {boolean} settable
 * @property {number} [count] Of its lamps, or of the characters in a line.
 * @property {string[]} [names] Of its buttons.
 *
 * @typedef {object} Panel
 * @property {"panel"} type
 * @property {"running" | "paused" | "finished" | "ended" | "failed"} phase
 * @property {Record<string, Reading | undefined>} readings
 * @property {string[]} latched The buttons that are latched down.
 * @property {boolean} typing Whether the program waits for text.
 *
 * @typedef {{ value: string, meaning: string, states: boolean[] }} Reading
 *
 * @typedef {{ id: number, ms: number, device: string, call: string, text: string, count: number }} Line
 * @typedef {{ name: string, read: number, written: number }} Traffic
 * @typedef {{ text: string, harmful: boolean, count: number }} Fault
 * @typedef {{ type: "totals", devices: Traffic[], faults: Fault[] }} Totals
 * @typedef {Hello | Panel | Totals | { type: "log", lines: Line[] } | { type: "regions", bytes: ArrayBuffer }} News
 *
 * @typedef {[number, number]} Point
 * @typedef {"seen" | "up" | { hold: string } | { release: string } | { latch: string }
 *   | { lever: [string, number, boolean] } | { set: [string, string] } | { down: Point }
 *   | { move: Point } | { long_press: Point } | { key: string } | { pause: boolean }} Input
 */

const RETRY_MS = 1000;

/** @type {WebSocket | undefined} */
let socket;

/** @param {Input} input */
export function send(input) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(input));
}

/**
 * Connects, and keeps trying whenever the link is down, so that the page picks up the next run on this port.
 * @param {(news: News) => void} onNews
 * @param {() => void} onLoss
 */
export function connect(onNews, onLoss) {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    onNews(typeof data === "string" ? JSON.parse(data) : { type: "regions", bytes: data });
    send("seen");
  };
  socket.onclose = () => {
    onLoss();
    setTimeout(connect, RETRY_MS, onNews, onLoss);
  };
}

// A page that the browser keeps for its Back button must not go on holding switches.
addEventListener("pagehide", () => socket?.close());
