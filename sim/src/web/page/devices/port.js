// A serial port: what is attached, and the latest bytes each way. With nothing attached, the person is the other end.

import { label, make, setText } from "../dom.js";
import { send } from "../link.js";
import { word } from "../words.js";
import { figure, meaningOf, problemLine } from "./part.js";

const HEX = /^([\s,]*(0x)?[0-9a-f]{2})*[\s,]*$/i;
/** So many bytes always fit in one message to the server. */
const BYTES_A_MESSAGE = 200;

/** @type {import("./part.js").Draw} */
export function port({ name, device }) {
  const [written, read, peer] = [make("span", ""), make("span", ""), make("span", "")];
  const traffic = make("div", "readout traffic", make("b", "", "TX"), written, make("b", "", "RX"), read);
  const field = label(Object.assign(make("input", ""), { placeholder: "AT\\r\\n", spellcheck: false }), word("port.send", name));
  const format = label(make("select", "", new Option(word("port.text"), "text"), new Option(word("port.hex"), "hex")), word("port.format", name));
  const [button, problem] = [make("button", "tool", word("console.send")), problemLine()];
  const form = make("form", "", format, field, button);
  format.onchange = () => {
    field.placeholder = format.value === "hex" ? "a5 51 f6" : "AT\\r\\n";
    setText(problem, "");
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const bytes = format.value === "hex" ? fromHex(field.value) : fromText(field.value);
    setText(problem, bytes ? "" : word("port.notHex"));
    if (!bytes) return;
    while (bytes.length > 0) send({ send: [name, bytes.splice(0, BYTES_A_MESSAGE)] });
    field.value = "";
  };
  return {
    element: figure(name, make("div", "controls", label(traffic, word("port.traffic", name), "group"), form, problem), peer),
    show(reading, { phase }) {
      setText(peer, ` · ${meaningOf(reading)}`);
      form.hidden = reading.value !== "nothing";
      // The kit would drop the bytes. Enter in the field then does nothing either.
      button.disabled = phase !== "running";
    },
    hear(lines) {
      for (const { call, latest } of lines.filter((line) => line.device === device)) {
        if (call === "write" || call === "read") setText(call === "write" ? written : read, latest.bytes);
      }
    },
  };
}

/** @param {string} text Gives nothing unless this is pairs of hex digits. */
function fromHex(text) {
  if (!HEX.test(text)) return undefined;
  return (text.replace(/0x/gi, "").match(/\w\w/g) ?? []).map((pair) => parseInt(pair, 16));
}

/** @param {string} text In it, \r and \n are escapes. */
function fromText(text) {
  return [...new TextEncoder().encode(text.replaceAll("\\r", "\r").replaceAll("\\n", "\n"))];
}
