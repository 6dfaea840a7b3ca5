// The Achro-EM's displays, motor and DIP switches.

/** @import { Hello, Panel } from "./link.js" */
/** @import { Kit } from "./parts.js" */
import { send } from "./link.js";
import { find, fromTemplate, ledsAndBuzzer, make, setText, times } from "./parts.js";
import { pushSwitches } from "./switches.js";

const [ROWS, COLUMNS] = [10, 7];
/** The segments of each hex digit: a is the top one, b to f follow clockwise, and g is the middle. */
const SEGMENTS = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg abcefg cdefg adef bcdeg adefg aefg".split(" ");

/**
 * @param {HTMLElement} bench
 * @param {Hello} hello
 * @returns {Kit}
 */
export function achro(bench, hello) {
  bench.replaceChildren(fromTemplate("achro"));
  const { show, ...input } = pushSwitches(bench, hello.labels);
  const parts = [show, matrix(bench), lcd(bench), fnd(bench), ledsAndBuzzer(bench, 8), motor(bench), dip(bench)];
  return { name: hello.title, show: (panel) => parts.forEach((part) => part(panel)), ...input };
}

/** @typedef {(board: HTMLElement) => (panel: Panel) => void} Part Fills in its place, and returns what updates it. */

/** @type {Part} */
function matrix(board) {
  const grid = find(".matrix", board);
  const rows = times(ROWS, () => times(COLUMNS, () => make("i", "")));
  grid.append(...rows.flat());
  return (panel) => {
    const dot = panel.readings.dot?.value ?? "";
    grid.setAttribute("aria-label", `Dot matrix ${dot}`);
    rows.forEach((dots, row) => {
      const bits = parseInt(dot.slice(2 * row, 2 * row + 2), 16);
      dots.forEach((lamp, column) => lamp.classList.toggle("lit", !!(bits & (0x40 >> column))));
    });
  };
}

/** @type {Part} */
function lcd(board) {
  const cells = [...board.querySelectorAll(".glass p")].flatMap((line) => {
    line.append(...times(16, () => make("span", "")));
    return [...line.children];
  });
  return (panel) => cells.forEach((cell, index) => setText(cell, panel.readings.lcd?.value.charAt(index) ?? ""));
}

/** @type {Part} */
function fnd(board) {
  const display = find(".digits", board);
  display.append(...times(4, () => fromTemplate("digit")));
  return (panel) => {
    const digits = panel.readings.fnd?.value ?? "";
    display.setAttribute("aria-label", `FND ${digits}`);
    [...display.children].forEach((digit, place) => {
      const lit = SEGMENTS[parseInt(digits.charAt(place), 16)] ?? "";
      digit.querySelectorAll("path").forEach((path, index) => path.classList.toggle("lit", lit.includes("abcdefg".charAt(index))));
    });
  };
}

/** @type {Part} */
function motor(board) {
  const [body, caption] = [find(".motor", board), find(".turning", board)];
  const spin = find(".rotor", board).animate({ rotate: ["0turn", "1turn"] }, { duration: 1000, iterations: Infinity });
  spin.pause();
  // Far enough in that turning left never reaches the animation's start.
  spin.currentTime = 1e9;
  return ({ readings, phase }) => {
    const [running = 0, direction = 0, speed = 0] = readings.motor?.value.match(/../g)?.map((byte) => parseInt(byte, 16)) ?? [];
    const way = direction ? "right" : "left";
    setText(caption, running ? `${way} ${speed}` : "");
    body.setAttribute("aria-label", running ? `Motor turning ${way} at speed ${speed}` : "Motor off");
    // The real rate is unknown. Speed 0 is the fastest.
    spin.playbackRate = (direction ? 1 : -1) / (0.5 + speed / 60);
    if (running && phase === "running") spin.play();
    else spin.pause();
  };
}

/** @type {Part} */
function dip(board) {
  const levers = times(8, (index) => {
    const lever = make("button", "", make("i", ""), make("small", "", String(index + 1)));
    lever.setAttribute("role", "switch");
    lever.setAttribute("aria-label", `DIP switch ${index + 1}`);
    lever.onclick = () => send({ lever: ["dip", index, lever.getAttribute("aria-checked") !== "true"] });
    return lever;
  });
  find(".levers", board).append(...levers);
  return (panel) => levers.forEach((lever, index) => lever.setAttribute("aria-checked", String(panel.readings.dip?.states[index])));
}
