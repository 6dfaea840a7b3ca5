// The buzzer.

import { label, make } from "../dom.js";
import { buzz } from "../sound.js";
import { word } from "../words.js";
import { figure } from "./part.js";

/** @type {import("./part.js").Draw} */
export function buzzer({ name }) {
  const disc = make("div", "disc");
  return {
    element: figure(name, disc),
    show({ value }, { phase }) {
      const isOn = value === "01";
      disc.classList.toggle("sounding", isOn);
      label(disc, word(isOn ? "buzzer.on" : "buzzer.off"), "img");
      buzz(isOn && phase === "running");
    },
  };
}
