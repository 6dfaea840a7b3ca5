// A serial port: what is attached, and the latest bytes each way. With nothing attached, the person is the other end.

import { label, make, setText } from "../dom.js";
import { send } from "../link.js";
import { word } from "../words.js";
import { figure, meaningOf } from "./part.js";

const HEX = /^[0-9a-f]{2}( [0-9a-f]{2})*$/i;
/** So many bytes always fit in one message to the server. */
const BYTES_A_MESSAGE = 200;

/** @type {import("./part.js").Draw} */
export function port({ name, device }) {
  const [written, read, peer] = [make("span", ""), make("span", ""), make("span", "")];
  const traffic = make("div", "readout traffic", make("b", "", "TX"), written, make("b", "", "RX"), read);
  const field = label(Object.assign(make("input", ""), { placeholder: word("port.hint") }), word("port.send", name));
  const form = make("form", "", field, make("button", "tool", word("console.send")));
  form.onsubmit = (event) => {
    event.preventDefault();
    const bytes = toBytes(field.value);
    while (bytes.length > 0) send({ send: [name, bytes.splice(0, BYTES_A_MESSAGE)] });
    field.value = "";
  };
  return {
    element: figure(name, make("div", "controls", label(traffic, word("port.traffic", name), "group"), form), peer),
    show(reading) {
      setText(peer, ` · ${meaningOf(reading)}`);
      form.hidden = reading.value !== "nothing";
    },
    hear(lines) {
      for (const { call, latest } of lines.filter((line) => line.device === device)) {
        if (call === "write" || call === "read") setText(call === "write" ? written : read, latest.bytes);
      }
    },
  };
}

/** @param {string} text Pairs of hex digits, or else text, in which \r and \n are escapes. */
function toBytes(text) {
  if (HEX.test(text.trim())) return text.trim().split(" ").map((pair) => parseInt(pair, 16));
  return [...new TextEncoder().encode(text.replaceAll("\\r", "\r").replaceAll("\\n", "\n"))];
}
