// Any other reading, in words. One that can be set has a field for that.

import { label, make, setText } from "../dom.js";
import { send } from "../link.js";
import { word } from "../words.js";
import { figure, meaningOf, titleOf } from "./part.js";

/** @type {import("./part.js").Draw} */
export function value({ name, settable }) {
  const output = label(make("p", "readout"), titleOf(name), "group");
  const body = make("div", "controls", output);
  const button = make("button", "tool", word("set"));
  if (settable) {
    const field = label(make("input", ""), word("newValue", titleOf(name)));
    const form = make("form", "", field, button);
    form.onsubmit = (event) => {
      event.preventDefault();
      send({ set: [name, field.value.trim()] });
      // The readout shows the value that the kit has taken, and the console says why it has refused one.
      field.value = "";
    };
    body.append(form);
  }
  return {
    element: figure(name, body),
    show(reading, { phase }) {
      setText(output, meaningOf(reading));
      button.disabled = phase !== "running";
    },
  };
}
