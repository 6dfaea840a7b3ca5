// Push switches and keys. The computer's keys and pointers hold them down, so all input passes through the driver.

import { find, isPressed, isRunning, label, make, setPressed } from "../dom.js";
import { keyName } from "../keyboard.js";
import { send } from "../link.js";
import { word, wordOr } from "../words.js";
import { figure, titleOf } from "./part.js";

/** The keys of each numbered switch in the arcade. The first is the one on its label. */
const ARCADE_KEYS = [
  ["F"], ["ArrowUp", "W"], ["Enter", " "],
  ["ArrowLeft", "A", "J"], ["ArrowDown", "S"], ["ArrowRight", "D", "L"],
  ["Q"], ["P", "Escape"], ["R"],
];
/** Other programs may want the letters for themselves. */
const OTHER_KEYS = ARCADE_KEYS.map((keys) => keys.filter((key) => key.startsWith("Arrow")));
/** @type {Record<string, string[] | undefined>} For each device's named keys, in their order, as in the terminal. */
const SHORTCUTS = { keys: ["[", "]", "=", "-", "\\"], reset: ["`"] };
/** @type {Record<string, string | undefined>} */
const KEY_SIGNS = { ArrowUp: "↑", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→", Enter: "↵" };

/**
 * @typedef {object} Button
 * @property {string} name
 * @property {string[]} keys
 * @property {HTMLElement} element
 * @property {Set<string | number>} holders Keys by their code, and pointers by their number.
 */

/** @type {import("./part.js").Draw} */
export function buttons({ name: device, names = [] }, { labels }) {
  const all = names.map((name, index) => {
    if (!/^\d$/.test(name)) return namedKey(name, SHORTCUTS[device]?.slice(index, index + 1) ?? []);
    return numberedSwitch(name, (labels ? ARCADE_KEYS : OTHER_KEYS)[Number(name)] ?? [], labels?.[Number(name)]);
  });
  all.forEach(followPointers);
  const pad = label(make("div", all.length === 9 ? "pad square" : "pad", ...all.map((it) => it.element)), titleOf(device), "group");
  const element = figure(device, pad);

  /** @type {(event: KeyboardEvent, isTyping: boolean) => Button | undefined} */
  const buttonOf = (event, isTyping) => {
    const key = keyName(event)?.toLowerCase();
    const focused = key === "enter" || (key === " " && !isTyping) ? all.find((it) => it.element === event.target) : undefined;
    if (focused || isTyping || element.hidden) return focused;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    return all.find((it) => it.keys.some((known) => known.toLowerCase() === key)) ?? all.find((it) => it.name === digit);
  };

  return {
    element,
    show({ states }, { latched }) {
      all.forEach((it, index) => {
        setPressed(it.element, Boolean(states[index]));
        it.element.classList.toggle("latched", latched.includes(it.name));
      });
    },
    keyDown(event, isTyping, text) {
      const it = buttonOf(event, isTyping);
      // A capital may be the start of a name.
      const latches = event.shiftKey && !event.code.startsWith("Key");
      if (it && !event.repeat) press(it, event.code, latches, labels ? text : undefined);
      return Boolean(it);
    },
    keyUp: (event) => all.forEach((it) => grip(it, event.code, false)),
    letGo: () => all.forEach((it) => it.holders.forEach((holder) => grip(it, holder, false))),
  };
}

/** @type {(it: Button, holder: string | number, holds: boolean, text?: string) => void} */
function grip({ name, holders }, holder, holds, text) {
  const wasDown = holders.size > 0;
  if (holds) holders.add(holder);
  else holders.delete(holder);
  if (wasDown === holders.size > 0) return;
  if (wasDown) send({ release: name });
  else send(text ? { hold_or_type: [name, text] } : { hold: name });
}

/**
 * The server keeps the latches, so that every tab sees them. It also ends one when its button is pressed again.
 * @type {(it: Button, holder: string | number, latches: boolean, text?: string) => void}
 */
function press(it, holder, latches, text) {
  if (!isRunning()) return;
  if (latches || isPressed(find("#latch"))) send({ latch: it.name });
  else grip(it, holder, true, text);
}

/** @param {Button} it */
function followPointers(it) {
  const { element } = it;
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    press(it, event.pointerId, event.shiftKey || event.button === 2);
  };
  element.onpointerup = element.onpointercancel = (event) => grip(it, event.pointerId, false);
  element.oncontextmenu = (event) => event.preventDefault();
  element.onclick = (event) => {
    // A screen reader clicks with no pointer.
    if (event.detail > 0 || (event instanceof PointerEvent && event.pointerType)) return;
    press(it, "click", false);
    grip(it, "click", false);
  };
}

/** @type {(name: string, keys: string[], purpose: string | undefined) => Button} */
function numberedSwitch(name, keys, purpose) {
  const caption = purpose ? wordOr(`purpose.${purpose}`, purpose) : "";
  const element = label(draw(name, caption, keys[0]), caption ? `${word("switch", name)}: ${caption}` : word("switch", name));
  // The driver counts the switches from 0, and assignments count them from 1.
  const printed = `sw${Number(name) + 1}`;
  element.prepend(make("small", "", printed));
  element.title = word("switch.numbers", name, printed);
  element.dataset.purpose = purpose ?? "";
  element.setAttribute("aria-keyshortcuts", `${name} ${keys[0] ?? ""}`.trim());
  return { name, keys, element, holders: new Set() };
}

/** @type {(name: string, keys: string[]) => Button} */
function namedKey(name, keys) {
  const element = label(draw("", name.toUpperCase(), keys[0]), word("key", name.toUpperCase()));
  element.setAttribute("aria-keyshortcuts", keys.join(" "));
  return { name, keys, element, holders: new Set() };
}

/** @type {(cap: string, caption: string, key: string | undefined) => HTMLElement} */
function draw(cap, caption, key) {
  const print = make("span", "label", make("b", "", caption), key ? make("kbd", "", KEY_SIGNS[key] ?? key) : "\xa0");
  return make("button", "", make("span", "housing", make("span", "cap", cap)), print);
}
