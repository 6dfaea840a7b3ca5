// Builds a kit from its readings. It never asks which kit it is, only what it has.

/** @import { Hello, Panel } from "./link.js" */
/** @import { Draw, Part } from "./devices/part.js" */
import { buttons } from "./devices/buttons.js";
import { buzzer } from "./devices/buzzer.js";
import { card } from "./devices/card.js";
import { digits } from "./devices/digits.js";
import { dots } from "./devices/dots.js";
import { lamps } from "./devices/lamps.js";
import { levers } from "./devices/levers.js";
import { motor } from "./devices/motor.js";
import { number } from "./devices/number.js";
import { picture } from "./devices/picture.js";
import { port } from "./devices/port.js";
import { screen } from "./devices/screen.js";
import { speaker } from "./devices/speaker.js";
import { text } from "./devices/text.js";
import { value } from "./devices/value.js";
import { find, label, make } from "./dom.js";
import { word } from "./words.js";

/** @type {Map<string, Draw>} A reading is drawn by its name, or else by its form, or else as a plain value. */
const BY_NAME = new Map(Object.entries({ buzzer, motor, sound: speaker }));
/** @type {Map<string, Draw>} */
const BY_FORM = new Map(Object.entries({ buttons, card, digits, dots, lamps, levers, number, picture, port, text }));

/** The readings that have a place on each board. Any other is a module beside the kit. */
const IO_BOARD = ["dot", "lcd", "fnd", "led", "dip", "buzzer", "motor", "switches", "reset"];
const SCREEN_BOARD = ["keys", "led", "buzzer"];

/**
 * @typedef {object} Kit
 * @property {(panel: Panel) => void} show
 * @property {(bytes: ArrayBuffer) => void} paint
 * @property {Part[]} parts
 * @property {ReturnType<typeof screen> | null} display
 */

/**
 * @param {Hello} hello
 * @param {Kit} [before] The same kit in another language. Its screen is kept, since only changes are sent.
 * @returns {Kit}
 */
export function buildKit(hello, before) {
  const parts = new Map(hello.readings.map((it) => [it.name, (BY_NAME.get(it.name) ?? BY_FORM.get(it.form) ?? value)(it, hello)]));
  const unplaced = new Map(parts);
  /** @type {(names: string[]) => HTMLElement[]} */
  const take = (names) => names.flatMap((name) => {
    const element = unplaced.get(name)?.element;
    unplaced.delete(name);
    element?.classList.add(name);
    return element ?? [];
  });

  const display = before?.display ?? (hello.screen && screen(hello.screen, hello.touch));
  const io = parts.has("dot") && ioBoard(display ? "" : hello.title, take(IO_BOARD));
  const computer = display && screenBoard(hello.title, display.element, take(SCREEN_BOARD));
  const boards = find("#boards");
  boards.className = io && computer ? "stacked" : "";
  boards.replaceChildren(computer || "", io || "");
  boards.style.setProperty("--width", `${hello.screen?.[0]}px`);
  boards.style.setProperty("--shape", String(hello.screen && hello.screen[0] / hello.screen[1]));
  /** @type {Map<string, HTMLElement>} The readings of one device share a module. */
  const modules = new Map();
  for (const { name, device } of hello.readings.filter((it) => unplaced.has(it.name))) {
    const module = modules.get(device) ?? make("div", "module");
    module.append(unplaced.get(name)?.element ?? "");
    modules.set(device, module);
  }
  find("#modules").replaceChildren(...modules.values());

  const has = { switches: parts.has("switches"), touch: hello.touch, arcade: Boolean(hello.labels) && !parts.has("switches") };
  for (const [name, isThere] of Object.entries(has)) find(`#hints .for-${name}`).hidden = !isThere;

  return {
    show(panel) {
      for (const [name, part] of parts) {
        const reading = panel.readings[name];
        part.element.hidden = !reading;
        if (reading) part.show(reading, panel);
      }
    },
    display,
    paint: (bytes) => display?.paint(bytes),
    parts: display ? [...parts.values(), display] : [...parts.values()],
  };
}

/**
 * The print and the connector along a board's edge.
 * @param {string} title
 * @param {(Node | string)[]} rest
 */
function edge(title, ...rest) {
  const element = make("div", "edge", make("b", "", title), ...rest);
  element.setAttribute("aria-hidden", "true");
  return element;
}

/**
 * @param {string} title
 * @param {HTMLElement[]} devices
 */
function ioBoard(title, devices) {
  const print = edge(title, make("span", "", "FPGA I/O"), make("i", "pins"), make("span", "power", make("i", "lamp"), "PWR"));
  return make("div", "fit io", label(make("section", "board", print, ...devices), title || word("ioBoard")));
}

/**
 * @param {string} title
 * @param {HTMLElement} display
 * @param {HTMLElement[]} devices
 */
function screenBoard(title, display, devices) {
  const strip = make("div", "strip", edge(title, make("i", "pins")), ...devices);
  return make("div", "fit computer", label(make("section", "board", display, strip), title));
}

// The boards leave room for the modules, which come and go with the devices that are in use.
new ResizeObserver(() => {
  const height = find("#modules").offsetHeight;
  find("#bench").style.setProperty("--modules", `${height && height + 18}px`);
}).observe(find("#modules"));
