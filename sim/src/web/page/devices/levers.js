// A DIP switch.

import { label, make, times } from "../dom.js";
import { send } from "../link.js";
import { figure, titleOf } from "./part.js";

/** @type {import("./part.js").Draw} */
export function levers({ name }) {
  const all = times(8, (index) => {
    const lever = make("button", "", make("i", ""), make("small", "", String(index + 1)));
    lever.onclick = () => send({ lever: [name, index, lever.getAttribute("aria-checked") !== "true"] });
    return label(lever, `${titleOf(name)} ${index + 1}`, "switch");
  });
  return {
    element: figure(name, label(make("div", "levers", ...all), titleOf(name), "group")),
    show: ({ states }) => all.forEach((lever, index) => lever.setAttribute("aria-checked", String(states[index]))),
  };
}
