// The buzzer's voice. It is off until the person turns it on.

import { find, toggle } from "./dom.js";

const PITCH_HZ = 2300;
const VOLUME = 0.03;

/** @type {GainNode | undefined} */
let volume;
let [wanted, sounding] = [false, false];

const button = find("#sound");
button.onclick = () => {
  wanted = toggle(button);
  // Browsers let a page start its audio only on a click.
  volume ??= startTone();
  buzz(sounding);
};

function startTone() {
  const context = new AudioContext();
  const tone = new OscillatorNode(context, { type: "square", frequency: PITCH_HZ });
  const gain = new GainNode(context, { gain: 0 });
  tone.connect(gain).connect(context.destination);
  tone.start();
  return gain;
}

/** @param {boolean} on */
export function buzz(on) {
  sounding = on;
  volume?.gain.setTargetAtTime(wanted && on ? VOLUME : 0, volume.context.currentTime, 0.002);
}
