// The traffic log, the totals that also filter it, and the contract faults.

/** @import { Fault, Line, Totals, Traffic } from "./link.js" */
import { find, make, setText, toggle } from "./dom.js";
import { word } from "./words.js";

const MOST_LINES = 400;

const [list, totals, faults] = [find("#log"), find("#totals"), find("#faults")];
/** @type {Map<number, HTMLElement>} By the line's id, oldest first. */
const rows = new Map();
/** @type {Map<string, HTMLElement>} By the device's name. */
const filters = new Map();
let shownFaults = "";
let following = true;

find("#clear").onclick = clearLines;
// The log follows its end, unless the person has scrolled up to read.
let lastTop = 0;
list.onscroll = () => {
  const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 24;
  following = atEnd || (following && list.scrollTop >= lastTop);
  lastTop = list.scrollTop;
};
new ResizeObserver(follow).observe(list);

function follow() {
  if (following) list.scrollTop = list.scrollHeight;
}

function clearLines() {
  rows.clear();
  list.replaceChildren();
  following = true;
}

export function resetLog() {
  clearLines();
  filters.clear();
  totals.replaceChildren();
}

/** @param {Line[]} lines */
export function addLines(lines) {
  for (const { id, ms, device, call, text, count } of lines) {
    const row = rows.get(id) ?? list.appendChild(make("li", call));
    rows.set(id, row);
    row.dataset.device = device;
    row.replaceChildren(
      make("span", "time", (ms / 1000).toFixed(2)),
      make("span", "device", device),
      make("span", "call", call),
      make("span", "text", text, count > 1 ? make("span", "count", `×${count}`) : ""),
    );
    applyFilter(row);
  }
  // Hidden lines go first, so that a busy device that is hidden cannot push the others out.
  const byWorth = [...rows].sort(([, a], [, b]) => Number(b.hidden) - Number(a.hidden));
  for (const [id, row] of byWorth.slice(0, Math.max(0, rows.size - MOST_LINES))) {
    row.remove();
    rows.delete(id);
  }
  follow();
}

/** @param {HTMLElement} row */
function applyFilter(row) {
  row.hidden = filters.get(row.dataset.device ?? "")?.getAttribute("aria-pressed") === "false";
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
  const button = filters.get(name) ?? addFilter(name);
  setText(find("span", button), inUnits(read + written));
  button.title = word("log.traffic", read, written);
}

/** @param {string} name */
function addFilter(name) {
  const button = totals.appendChild(make("button", "", make("b", "", name), make("span", "")));
  button.setAttribute("aria-label", word("log.filter", name));
  button.setAttribute("aria-pressed", "true");
  button.onclick = () => {
    toggle(button);
    rows.forEach(applyFilter);
    follow();
  };
  filters.set(name, button);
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
