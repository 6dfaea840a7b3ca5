// The console: what the program and achro print, and how the program ended.

/** @import { Hello, Panel, Piece } from "./link.js" */
import { find, make, setText } from "./dom.js";
import { followEnd } from "./pane.js";
import { word } from "./words.js";

const [MOST_LINES, MOST_CHARACTERS, MOST_PIECES] = [1000, 100_000, 500];
/** What compilers and linkers say, in the page's languages. */
const ERROR = /\berror\b|undefined reference|오류|错误/i;
/* eslint-disable no-control-regex */
const CLEAR_SCREEN = /\x1b\[[23]J|\x1b\[H\x1b\[J|\x1bc/;
/** Colours, cursor moves, window titles and the bell. */
const ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)|\x1b[()].|[\x00-\x07\x0b\x0c\x0e-\x1f\x7f]/g;
const UNFINISHED_ESCAPE = /\x1b(\[[0-?]{0,32})?$/;
/* eslint-enable no-control-regex */

const [section, output, form] = [find("#console"), find("#output"), find("#console form")];
/** @type {Piece[]} Neighbours differ in their voice. */
let pieces = [];
let [unfinished, isProcess] = ["", false];
/** @type {Panel | undefined} */
let lastPanel;

const hasFailedToStart = () => document.body.dataset.status === "unstarted";
const redraw = followEnd(output, draw, { staysPut: hasFailedToStart });

function draw() {
  output.replaceChildren(...pieces.map(({ voice, text }) => make("span", voice, text)));
  if (hasFailedToStart()) scrollToFirstError();
}

/** Later errors often only follow from the first. */
function scrollToFirstError() {
  const text = [...output.querySelectorAll(".errors")].find((span) => ERROR.test(span.textContent ?? ""))?.firstChild;
  if (!text) return void (output.scrollTop = output.scrollHeight);
  const [place, start] = [new Range(), text.textContent?.search(ERROR) ?? 0];
  place.setStart(text, start);
  place.setEnd(text, start + 1);
  const { top, height } = place.getBoundingClientRect();
  output.scrollTop += top - output.getBoundingClientRect().top - 3 * height;
}

/** @param {Hello} hello */
export function resetConsole(hello) {
  [pieces, unfinished, isProcess, lastPanel] = [[], "", hello.is_process, undefined];
  output.replaceChildren();
  find("#end-input").hidden = !isProcess;
}

/**
 * @param {Piece[]} added
 * @param {boolean} skipped Whether text before it has been lost.
 */
export function print(added, skipped) {
  if (skipped) [pieces, unfinished] = [[], ""];
  added.forEach(append);
  trim();
  showIfUsed();
  redraw();
}

/** @param {Piece} piece */
function append({ voice, text: raw }) {
  const whole = unfinished + raw;
  unfinished = UNFINISHED_ESCAPE.exec(whole)?.[0] ?? "";
  const screens = whole.slice(0, whole.length - unfinished.length).split(CLEAR_SCREEN);
  if (screens.length > 1) pieces = pieces.filter((piece) => piece.voice === "achro");
  let last = pieces.at(-1);
  if (last?.voice !== voice) {
    if (last && voice === "achro" && !last.text.endsWith("\n")) last.text += "\n";
    pieces.push((last = { voice, text: "" }));
  }
  last.text = typeOver(last.text, screens.at(-1)?.replace(ESCAPES, "") ?? "");
}

/**
 * As on a terminal, a backspace erases a character, and text after a carriage return replaces its line.
 * @param {string} old
 * @param {string} added
 */
function typeOver(old, added) {
  if (!old.endsWith("\r") && !added.includes("\r") && !added.includes("\b")) return old + added;
  const start = old.lastIndexOf("\n") + 1;
  const lines = (old.slice(start) + added).split("\n").map((line) => {
    /** @type {string[]} */
    const kept = [];
    for (const character of line.split("\r").filter(Boolean).at(-1) ?? "") {
      if (character === "\b") kept.pop();
      else kept.push(character);
    }
    return kept.join("");
  });
  return old.slice(0, start) + lines.join("\n") + (added.endsWith("\r") ? "\r" : "");
}

function trim() {
  let [lines, characters] = [MOST_LINES, MOST_CHARACTERS];
  const kept = [];
  for (const piece of pieces.slice(-MOST_PIECES).reverse()) {
    if (lines <= 0 || characters <= 0) break;
    const rows = piece.text.slice(-characters).split("\n").slice(-lines - 1);
    piece.text = rows.join("\n");
    [lines, characters] = [lines - rows.length + 1, characters - piece.text.length];
    kept.unshift(piece);
  }
  pieces = kept;
}

/** A game has no console until it asks for a name, and a dialog's card says all that the dialog prints. */
function showIfUsed() {
  const hasText = pieces.some(({ voice }) => voice === "achro" || !lastPanel?.card);
  section.hidden = !(isProcess || hasText || lastPanel?.typing);
  output.hidden = !(isProcess || hasText);
  form.hidden = !(isProcess || lastPanel?.typing) || hasFailedToStart();
}

/** @param {Panel} panel */
export function showConsole(panel) {
  const isNewBuild = !panel.has_started && panel.phase !== lastPanel?.phase;
  lastPanel = panel;
  showIfUsed();
  if (isNewBuild) redraw({ interrupts: true });
  setText(find("#ending"), describeEnding(panel));
  find("#ending").classList.toggle("failed", Boolean(panel.ending?.failed));
}

/**
 * Empty unless a process has ended by itself.
 * @param {Panel} panel
 */
export function describeEnding({ ending }) {
  if (ending?.signal) return word("ending.signal", ending.signal);
  return typeof ending?.status === "number" ? word("ending.status", ending.status) : "";
}
