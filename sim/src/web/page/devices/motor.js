// The step motor.

import { label, make, setText } from "../dom.js";
import { word } from "../words.js";
import { figure } from "./part.js";

/** @type {import("./part.js").Draw} */
export function motor({ name }) {
  const [rotor, caption] = [make("i", "rotor"), make("span", "turning")];
  const body = make("div", "stator", rotor);
  const spin = rotor.animate({ rotate: ["0turn", "1turn"] }, { duration: 1000, iterations: Infinity });
  spin.pause();
  // Far enough in that turning left never reaches the animation's start.
  spin.currentTime = 1e9;
  return {
    element: figure(name, body, caption),
    show({ value }, { phase }) {
      const [running = 0, direction = 0, speed = 0] = value.match(/../g)?.map((byte) => parseInt(byte, 16)) ?? [];
      setText(caption, running ? ` ${direction ? "↻" : "↺"}${speed}` : "");
      label(body, running ? word(direction ? "motor.right" : "motor.left", speed) : word("motor.off"), "img");
      // The real rate is unknown. Speed 0 is the fastest.
      spin.playbackRate = (direction ? 1 : -1) / (0.5 + speed / 60);
      if (running && phase === "running") spin.play();
      else spin.pause();
    },
  };
}
