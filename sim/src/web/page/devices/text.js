// A text LCD.

import { label, make, setText, times } from "../dom.js";
import { figure, titleOf } from "./part.js";

/** @type {import("./part.js").Draw} */
export function text({ name, count }) {
  const columns = count || 16;
  const glass = label(make("div", "glass"), titleOf(name), "group");
  return {
    element: figure(name, make("div", "frame", glass)),
    show({ value }) {
      const characters = [...value];
      while (glass.children.length * columns < characters.length) {
        glass.append(make("p", "", ...times(columns, () => make("span", ""))));
      }
      glass.querySelectorAll("span").forEach((cell, index) => setText(cell, characters[index] ?? " "));
    },
  };
}
