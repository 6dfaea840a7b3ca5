// The traffic log, the totals that also filter it, and the contract faults.

/** @import { Call, Fault, Line, Totals, Traffic } from "./link.js" */
import { withProof } from "./access.js";
import { download, find, isPressed, label, make, setPressed, setText, toggle } from "./dom.js";
import { followEnd } from "./pane.js";
import { isStored, store } from "./stored.js";
import { word } from "./words.js";

const MOST_LINES = 400;

const [list, totals, faults] = [find("#log"), find("#totals"), find("#faults")];
/** @type {Map<number, HTMLElement>} By the line's id, oldest first. */
const rows = new Map();
/** @type {Map<number, Line>} What has come and is not drawn yet. */
const waiting = new Map();
/** @type {Map<string, HTMLElement>} By the device's name. */
const filters = new Map();
let shownFaults = "";

const redraw = followEnd(list, drawWaiting, { pointingIsReading: true });
find("#clear").onclick = clearLines;
find("#save").onclick = () => download(withProof("script.txt"), "run.script");

function clearLines() {
  rows.clear();
  waiting.clear();
  list.replaceChildren();
  redraw();
}

export function resetLog() {
  clearLines();
  filters.clear();
  totals.replaceChildren();
}

/** @param {Line[]} lines */
export function addLines(lines) {
  lines.forEach((line) => waiting.set(line.id, line));
  for (const id of [...waiting.keys()].slice(0, -MOST_LINES)) waiting.delete(id);
  redraw();
}

function drawWaiting() {
  waiting.forEach(drawLine);
  waiting.clear();
  // Hidden lines go first, so that a busy device that is hidden cannot push the others out.
  const byWorth = [...rows].sort(([, a], [, b]) => Number(b.hidden) - Number(a.hidden));
  for (const [id, row] of byWorth.slice(0, -MOST_LINES)) {
    row.remove();
    rows.delete(id);
  }
}

/** @param {Line} line */
function drawLine({ id, ms, device, call, latest, earlier, count }) {
  const row = rows.get(id) ?? list.appendChild(make("li", call || "input"));
  rows.set(id, row);
  row.dataset.device = device;
  if (call && !filters.has(device)) addFilter(device);
  const text = drawCall(latest);
  if (count > 1) text.append(make("span", "count", `×${count}`));
  const name = make("span", "device", call ? device : word("log.input"));
  if (!call) name.dataset.word = "log.input";
  row.replaceChildren(make("span", "time", inSeconds(ms)), name, make("span", "call", call), text);
  if (earlier.length > 0) {
    const calls = [...earlier, latest].flatMap((it) => [make("span", "time", inSeconds(it.ms)), drawCall(it)]);
    row.append(make("div", "earlier", ...calls));
    row.classList.add("varied");
    row.title = word("log.varied");
    row.onpointerdown = () => row.classList.toggle("unfolded");
  }
  applyFilter(row);
}

/** @param {Call} call */
function drawCall({ bytes, text }) {
  return make("span", "text", bytes, bytes && text ? " " : "", make("span", bytes ? "meaning" : "", text));
}

/** @param {number} ms */
function inSeconds(ms) {
  return (ms / 1000).toFixed(2);
}

/** @param {HTMLElement} row */
function applyFilter(row) {
  const filter = filters.get(row.dataset.device ?? "");
  row.hidden = filter !== undefined && !isPressed(filter);
}

/** @param {Totals} news */
export function showTotals(news) {
  news.devices.forEach(showTraffic);
  news.faults.sort((a, b) => Number(b.harmful) - Number(a.harmful));
  const latest = JSON.stringify(news.faults);
  if (latest !== shownFaults) faults.replaceChildren(...news.faults.map(drawFault));
  shownFaults = latest;
}

/** @param {Traffic} traffic */
function showTraffic({ name, read, written }) {
  // Bytes that bypass the drivers, such as a serial port's, are not counted.
  if (read + written === 0) return;
  const button = filters.get(name) ?? addFilter(name);
  setText(find("span", button), inUnits(read + written));
  button.title = word("log.traffic", read, written);
}

/** @param {string} name */
function addFilter(name) {
  const button = totals.appendChild(make("button", "", make("b", "", name), make("span", "")));
  label(button, word("log.filter", name));
  setPressed(button, !isStored(`hide ${name}`));
  button.onclick = () => {
    store(`hide ${name}`, !toggle(button));
    rows.forEach(applyFilter);
    redraw();
  };
  filters.set(name, button);
  rows.forEach(applyFilter);
  return button;
}

/** @param {Fault} fault */
function drawFault({ text, harmful, count }) {
  const verdict = word(harmful ? "fault.harmful" : "fault.harmless");
  return make("li", harmful ? "harmful" : "", make("b", "", count > 1 ? word("fault.times", verdict, count) : verdict), text);
}

/** @param {number} bytes */
function inUnits(bytes) {
  const power = Math.min(3, Math.floor((String(bytes).length - 1) / 3));
  return power ? `${(bytes / 1000 ** power).toFixed(1)} ${" kMG"[power]}B` : `${bytes} B`;
}
