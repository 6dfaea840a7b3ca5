// A dot matrix.

import { label, make, times } from "../dom.js";
import { figure, titleOf } from "./part.js";

const [ROWS, COLUMNS] = [10, 7];

/** @type {import("./part.js").Draw} */
export function dots({ name }) {
  const rows = times(ROWS, () => times(COLUMNS, () => make("i", "")));
  const grid = make("div", "matrix", ...rows.flat());
  return {
    element: figure(name, grid),
    show({ value }) {
      label(grid, `${titleOf(name)} ${value}`, "img");
      rows.forEach((lamps, row) => {
        const bits = parseInt(value.slice(2 * row, 2 * row + 2), 16);
        lamps.forEach((lamp, column) => lamp.classList.toggle("lit", Boolean(bits & (0x40 >> column))));
      });
    },
  };
}
