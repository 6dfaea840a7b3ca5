// A row of LEDs.

import { label, make, times } from "../dom.js";
import { word } from "../words.js";
import { figure, titleOf } from "./part.js";

/** @type {import("./part.js").Draw} */
export function lamps({ name, count = 0 }) {
  const leds = times(count, () => make("i", "lamp"));
  const row = make("div", "lamps", ...leds.map((led, index) => make("span", "", led, make("small", "", String(index + 1)))));
  return {
    element: figure(name, row),
    show({ states }) {
      leds.forEach((led, index) => led.classList.toggle("lit", Boolean(states[index])));
      const lit = states.flatMap((isLit, index) => (isLit ? index + 1 : []));
      label(row, word("lit", titleOf(name), lit.join(", ") || word("value.none")), "img");
    },
  };
}
