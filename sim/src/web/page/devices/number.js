// A sensor: a slider, and a field for an exact number.

import { label, make, setText } from "../dom.js";
import { send } from "../link.js";
import { word } from "../words.js";
import { figure, problemLine, titleOf } from "./part.js";

/** A drag sends at most one value in this time. */
const PERIOD_MS = 50;
/** A range from 0 to more than this gets a logarithmic slider. */
const WIDEST_LINEAR = 1000;
/** Such a slider has this many positions, and is nearly linear up to about the knee. */
const [POSITIONS, KNEE] = [200, 30];

/**
 * @typedef {object} Scale
 * @property {{ min: string, max: string, step: string }} range The slider's.
 * @property {(position: number) => number} toValue
 * @property {(value: number) => number} toPosition
 */

/**
 * A room has 300 lux and the sun 100,000, so equal steps would skip every useful value.
 * @param {number} highest
 * @returns {Scale}
 */
function logarithmic(highest) {
  const step = Math.log1p(highest / KNEE) / POSITIONS;
  return {
    range: { min: "0", max: String(POSITIONS), step: "1" },
    toValue: (position) => (position === POSITIONS ? highest : Math.round(Number((KNEE * Math.expm1(position * step)).toPrecision(2)))),
    toPosition: (value) => Math.log1p(value / KNEE) / step,
  };
}

/** @type {import("./part.js").Draw} */
export function number({ name, lowest = 0, highest = 0, decimals = 0, unit = "" }) {
  const range = { min: String(lowest), max: String(highest), step: (10 ** -decimals).toFixed(decimals) };
  const scale = lowest === 0 && highest > WIDEST_LINEAR ? logarithmic(highest) : { range, toValue: Number, toPosition: Number };
  const slider = label(Object.assign(make("input", ""), { type: "range", ...scale.range }), titleOf(name));
  const field = label(Object.assign(make("input", ""), { type: "number", required: true, ...range, step: "any" }), titleOf(name));
  const problem = problemLine();
  let [timer, shown] = [0, ""];

  slider.oninput = () => {
    const value = () => String(scale.toValue(slider.valueAsNumber));
    field.value = value();
    setText(problem, "");
    timer ||= setTimeout(() => {
      timer = 0;
      send({ set: [name, value()] });
    }, PERIOD_MS);
  };
  // The arrow keys go back to the kit.
  slider.onpointerup = () => slider.blur();
  field.onchange = () => {
    const isValid = field.checkValidity();
    setText(problem, isValid ? "" : word("sensor.range", lowest, highest));
    field.value = isValid ? String(Number(field.valueAsNumber.toFixed(decimals))) : shown;
    if (isValid) send({ set: [name, field.value] });
  };

  return {
    element: figure(name, make("div", "controls sensor", make("label", "", field, unit), slider, problem)),
    show({ value }, { phase }) {
      shown = value;
      slider.disabled = field.disabled = phase !== "running";
      slider.setAttribute("aria-valuetext", `${value} ${unit}`.trim());
      if (timer) return;
      if (!field.matches(":focus")) field.value = value;
      if (!slider.matches(":focus, :active")) slider.valueAsNumber = scale.toPosition(Number(value));
    },
  };
}
