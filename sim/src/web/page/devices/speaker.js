// The sound device. The Sound button makes it audible.

import { label, make } from "../dom.js";
import { word } from "../words.js";
import { figure } from "./part.js";

/** @type {import("./part.js").Draw} */
export function speaker({ name }) {
  const disc = make("div", "disc speaker");
  return {
    element: figure(name, disc),
    show({ value }) {
      disc.classList.toggle("sounding", value === "on");
      label(disc, word(value === "on" ? "speaker.on" : "speaker.off"), "img");
    },
  };
}
