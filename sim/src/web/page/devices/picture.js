// What the camera sees, and a way to show it another picture.

import { command, toHex } from "../access.js";
import { label, make, setText } from "../dom.js";
import { word } from "../words.js";
import { figure, meaningOf, problemLine } from "./part.js";

const LARGEST = 8 << 20;

/** @type {import("./part.js").Draw} */
export function picture({ name }) {
  const chooser = Object.assign(make("input", ""), { type: "file", accept: "image/png,image/jpeg,image/bmp", hidden: true });
  const preview = label(Object.assign(make("canvas", ""), { width: 160, height: 120, hidden: true }), word("camera.preview"), "img");
  const [subject, problem, button] = [make("p", "readout"), problemLine(), make("button", "tool", word("camera.choose"))];
  const element = figure(name, make("div", "camera", preview, make("div", "controls", subject, button, problem), chooser));

  /** @param {File | undefined} file */
  const upload = async (file) => {
    if (!file) return;
    const path = `picture/${name}?name=${toHex(new TextEncoder().encode(file.name))}`;
    const refusal = file.size > LARGEST ? word("camera.large") : await command(path, file);
    setText(problem, refusal.trim());
    if (refusal) return;
    const image = await createImageBitmap(file).catch(() => undefined);
    preview.hidden = !image;
    if (!image) return;
    preview.height = Math.ceil(preview.width * Math.min(2, image.height / image.width));
    preview.getContext("2d")?.drawImage(image, 0, 0, preview.width, preview.height);
  };
  button.onclick = () => chooser.click();
  chooser.onchange = () => upload(chooser.files?.[0]).finally(() => (chooser.value = ""));
  element.ondragover = (event) => event.preventDefault();
  element.ondrop = (event) => {
    event.preventDefault();
    upload(event.dataTransfer?.files[0]);
  };
  return { element, show: (reading) => setText(subject, meaningOf(reading)) };
}
