// An RFID card, to hold to the reader and take away.

import { isPressed, label, make, setPressed } from "../dom.js";
import { send } from "../link.js";
import { word } from "../words.js";
import { figure } from "./part.js";

const FIRST_NUMBER = "a77b7ee7";

/** @type {import("./part.js").Draw} */
export function card({ name }) {
  const field = Object.assign(make("input", ""), { value: FIRST_NUMBER, pattern: "[0-9a-fA-F]{1,8}", required: true, spellcheck: false });
  const button = make("button", "tool", word("rfid.hold"));
  const form = make("form", "controls rfid", label(field, word("rfid.number")), button);
  button.onclick = (event) => {
    event.preventDefault();
    if (isPressed(button)) send({ set: [name, "none"] });
    else if (field.reportValidity()) send({ set: [name, field.value] });
  };
  return {
    element: figure(name, form),
    show({ value }, { phase }) {
      button.disabled = phase !== "running";
      field.readOnly = value !== "none";
      setPressed(button, field.readOnly);
      if (field.readOnly) field.value = value;
    },
  };
}
