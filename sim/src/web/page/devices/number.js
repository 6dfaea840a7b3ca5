// A sensor: a slider, and a field for an exact number.

import { label, make } from "../dom.js";
import { send } from "../link.js";
import { figure, titleOf } from "./part.js";

/** A drag sends at most one value in this time. */
const PERIOD_MS = 50;

/** @type {import("./part.js").Draw} */
export function number({ name, lowest, highest, decimals = 0, unit = "" }) {
  const range = { min: String(lowest), max: String(highest), step: (10 ** -decimals).toFixed(decimals) };
  const slider = label(Object.assign(make("input", ""), { type: "range", ...range }), titleOf(name));
  const field = label(Object.assign(make("input", ""), { type: "number", required: true, ...range }), titleOf(name));
  let timer = 0;

  slider.oninput = () => {
    field.value = slider.value;
    timer ||= setTimeout(() => {
      timer = 0;
      send({ set: [name, slider.value] });
    }, PERIOD_MS);
  };
  // The arrow keys go back to the kit.
  slider.onpointerup = () => slider.blur();
  field.onchange = () => field.reportValidity() && send({ set: [name, field.valueAsNumber.toFixed(decimals)] });

  return {
    element: figure(name, make("div", "controls sensor", make("label", "", field, unit), slider)),
    show({ value }, { phase }) {
      for (const input of [slider, field]) {
        input.disabled = phase !== "running";
        if (!timer && !input.matches(":focus, :active")) input.value = value;
      }
    },
  };
}
