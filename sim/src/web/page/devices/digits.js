// A row of seven-segment digits.

import { fromTemplate, label, make } from "../dom.js";
import { figure, titleOf } from "./part.js";

/** The segments of each hex digit: a is the top one, b to f follow clockwise, and g is the middle. */
const SEGMENTS = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg abcefg cdefg adef bcdeg adefg aefg".split(" ");

/** @type {import("./part.js").Draw} */
export function digits({ name }) {
  const display = make("div", "digits");
  return {
    element: figure(name, display),
    show({ value }) {
      label(display, `${titleOf(name)} ${value}`, "img");
      while (display.children.length < value.length) display.append(fromTemplate("digit"));
      [...display.children].forEach((digit, place) => {
        const lit = SEGMENTS[parseInt(value.charAt(place), 16)] ?? "";
        digit.querySelectorAll("path").forEach((path, index) => path.classList.toggle("lit", lit.includes("abcdefg".charAt(index))));
      });
    },
  };
}
