// Helpers for the page, and the parts that both kits have.

/** @import { Panel } from "./link.js" */

/**
 * @typedef {object} Kit
 * @property {string} name
 * @property {(panel: Panel) => void} show
 * @property {(bytes: ArrayBuffer) => void} [paint]
 * @property {(event: KeyboardEvent) => boolean} keyDown Tells whether the key was for the kit.
 * @property {(event: KeyboardEvent) => void} [keyUp]
 * @property {() => void} letGo Ends what keys and pointers hold.
 */

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function find(selector, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Strings among the children become text, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id */
export function fromTemplate(id) {
  return document.importNode(/** @type {HTMLTemplateElement} */ (find(`template#${id}`)).content, true);
}

/**
 * @template T
 * @param {number} count
 * @param {(index: number) => T} item
 */
export function times(count, item) {
  return Array.from({ length: count }, (_, index) => item(index));
}

/**
 * Leaves the same text alone, so that it stays selected and is not read out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Flips a toggle button, and tells whether it is now on.
 * @param {Element} button
 */
export function toggle(button) {
  const on = button.getAttribute("aria-pressed") !== "true";
  button.setAttribute("aria-pressed", String(on));
  return on;
}

/** @param {Panel} panel */
export function isBuzzing(panel) {
  return panel.readings.buzzer?.value === "01";
}

export function isRunning() {
  return document.body.dataset.phase === "running";
}

/**
 * A key's name as scripts know it, or nothing for one that no program gets. Where the layout or an input method
 * has no Latin letters, a letter key is named by its place.
 * @param {KeyboardEvent} event
 */
export function keyName({ key, code }) {
  if (/^([ -~]|Arrow\w+|Enter|Escape|Backspace)$/.test(key)) return key;
  return /^Key([A-Z])$/.exec(code)?.[1]?.toLowerCase();
}

/**
 * Fills in a board's LEDs and buzzer, and returns what updates them.
 * @param {ParentNode} board
 * @param {number} count
 */
export function ledsAndBuzzer(board, count) {
  const [row, buzzer] = [find(".lamps", board), find(".buzzer", board)];
  const leds = times(count, () => make("i", "led"));
  row.append(...leds.map((led, index) => make("span", "", led, make("small", "", String(index + 1)))));
  return (/** @type {Panel} */ panel) => {
    const lit = leds.flatMap((led, index) => (led.classList.toggle("lit", !!panel.readings.led?.states[index]) ? index + 1 : []));
    row.setAttribute("aria-label", `LEDs lit: ${lit.join(", ") || "none"}`);
    buzzer.classList.toggle("sounding", isBuzzing(panel));
    buzzer.setAttribute("aria-label", `Buzzer ${isBuzzing(panel) ? "on" : "off"}`);
  };
}
