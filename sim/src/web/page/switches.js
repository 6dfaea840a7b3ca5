// The Achro-EM's nine push switches. Keys and pointers hold them down, so all input passes through the driver.

/** @import { Kit } from "./parts.js" */
import { send } from "./link.js";
import { find, isRunning, keyName, make, times, toggle } from "./parts.js";

/** The keys of each switch in the arcade. The first is the one on its label. */
const ARCADE_KEYS = [
  ["F"], ["ArrowUp", "W"], ["Enter", " "],
  ["ArrowLeft", "A", "J"], ["ArrowDown", "S"], ["ArrowRight", "D", "L"],
  ["Q"], ["P", "Escape"], ["R"],
];
/** Other programs may want the letters for themselves. */
const OTHER_KEYS = ARCADE_KEYS.map((keys) => keys.filter((key) => key.startsWith("Arrow")));
/** @type {Record<string, string | undefined>} */
const KEY_SIGNS = { ArrowUp: "↑", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→", Enter: "↵" };
const LATCH = "latch";

/**
 * @param {HTMLElement} bench
 * @param {string[] | null} labels
 * @returns {Omit<Kit, "name">}
 */
export function pushSwitches(bench, labels) {
  const keys = labels ? ARCADE_KEYS : OTHER_KEYS;
  /** Each switch with what holds it: keys by their code, pointers by their number, and its latch. */
  const switches = times(9, (number) => ({
    number,
    button: drawSwitch(number, labels?.[number], keys[number]?.[0]),
    holders: /** @type {Set<string | number>} */ (new Set()),
  }));
  /** @typedef {(typeof switches)[number]} Switch */
  let [latchMode, typing] = [false, false];

  /** @type {(it: Switch, holder: string | number, holds: boolean) => void} */
  const grip = ({ number, button, holders }, holder, holds) => {
    const wasDown = holders.size > 0;
    if (holds) holders.add(holder);
    else holders.delete(holder);
    button.classList.toggle("latched", holders.has(LATCH));
    if (wasDown !== holders.size > 0) send(wasDown ? { release: String(number) } : { hold: String(number) });
  };

  /** @type {(it: Switch, holder: string | number, latches: boolean) => void} */
  const press = (it, holder, latches) => {
    if (!isRunning()) return;
    if (it.holders.has(LATCH)) grip(it, LATCH, false);
    else grip(it, latches || latchMode ? LATCH : holder, true);
  };

  for (const it of switches) {
    const { button } = it;
    button.onpointerdown = (event) => {
      button.setPointerCapture(event.pointerId);
      press(it, event.pointerId, event.shiftKey || event.button === 2);
    };
    button.onpointerup = button.onpointercancel = (event) => grip(it, event.pointerId, false);
    button.oncontextmenu = (event) => event.preventDefault();
    button.onclick = (event) => {
      // A screen reader clicks with no pointer.
      if (event.detail > 0 || (event instanceof PointerEvent && event.pointerType)) return;
      press(it, "click", false);
      grip(it, "click", false);
    };
  }
  find(".pad", bench).append(...switches.map(({ button }) => button));
  const [latchButton, typingButton] = [find(".latch", bench), find(".typing", bench)];
  latchButton.onclick = () => (latchMode = toggle(latchButton));
  typingButton.onclick = () => (typing = toggle(typingButton));

  /** @param {KeyboardEvent} event */
  const switchOf = (event) => {
    const name = keyName(event);
    const digit = /^(?:Digit|Numpad)([0-8])$/.exec(event.code)?.[1];
    const focused = name === "Enter" || name === " " ? switches.find(({ button }) => button === event.target) : undefined;
    const named = keys.findIndex((names) => names.some((known) => known.toLowerCase() === name?.toLowerCase()));
    return focused ?? switches[named] ?? switches[Number(digit)];
  };

  return {
    show: (panel) => switches.forEach(({ number, button }) => button.setAttribute("aria-pressed", String(panel.readings.switches?.states[number]))),
    keyDown(event) {
      const [it, key] = [typing ? undefined : switchOf(event), keyName(event)];
      if (it && !event.repeat) press(it, event.code, event.shiftKey);
      if (!it && key) send({ key });
      return Boolean(it ?? key);
    },
    keyUp: (event) => switches.forEach((it) => grip(it, event.code, false)),
    letGo: () => switches.forEach((it) => it.holders.forEach((holder) => holder === LATCH || grip(it, holder, false))),
  };
}

/**
 * @param {number} number
 * @param {string | undefined} label
 * @param {string | undefined} key
 */
function drawSwitch(number, label, key) {
  const caption = make("span", "label", make("b", "", label ?? ""), key ? make("kbd", "", KEY_SIGNS[key] ?? key) : "\xa0");
  const button = make("button", label ?? "", make("span", "housing", make("span", "cap", String(number))), caption);
  button.setAttribute("aria-label", label ? `Switch ${number}: ${label}` : `Switch ${number}`);
  button.setAttribute("aria-keyshortcuts", `${number} ${key ?? ""}`.trim());
  return button;
}
