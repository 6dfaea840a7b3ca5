// What every drawn device has.

/** @import { Description, Hello, Line, Panel, Reading } from "../link.js" */
import { make } from "../dom.js";
import { wordOr } from "../words.js";

/**
 * @typedef {object} Part
 * @property {HTMLElement} element
 * @property {(reading: Reading, panel: Panel) => void} show
 * @property {(event: KeyboardEvent, isTyping: boolean, text?: string) => boolean} [keyDown] Tells whether the key was for
 *   this part. `text` is what it would type, should a prompt have opened just now.
 * @property {(event: KeyboardEvent) => void} [keyUp]
 * @property {(lines: Line[]) => void} [hear] Gets the new lines of the log.
 * @property {() => void} [letGo] Ends what keys and pointers hold.
 *
 * @typedef {(description: Description, hello: Hello) => Part} Draw
 */

/** @param {string} name A reading's. */
export function titleOf(name) {
  return wordOr(`device.${name}`, name);
}

/**
 * A device over its caption.
 * @param {string} name
 * @param {Node} body
 * @param {(Node | string)[]} notes
 */
export function figure(name, body, ...notes) {
  return make("figure", "", body, make("figcaption", "", titleOf(name), ...notes));
}

/** For why an input was refused. It is hidden while it is empty. */
export function problemLine() {
  const line = make("p", "problem");
  line.setAttribute("role", "alert");
  return line;
}

/**
 * A reading's meaning, in the page's language if it is a usual word such as "none".
 * @param {Reading} reading
 */
export function meaningOf({ meaning }) {
  return wordOr(`value.${meaning}`, meaning);
}
