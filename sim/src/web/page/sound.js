// What the kit lets the person hear. It is off until they turn it on.

import { find, isPressed, setPressed, toggle } from "./dom.js";
import { send } from "./link.js";
import { isStored, store } from "./stored.js";

const BUZZER_HZ = 2300;
const BUZZER_VOLUME = 0.03;
/** Samples come ten times a second. They start this many seconds late, so that the next are there in time. */
const LEAD = 0.25;
/** More delay than this is given up, so that the sound stays with the picture. */
const LONGEST_DELAY = 1.5;

const button = find("#sound");
/** @type {{ context: AudioContext, buzzer: GainNode } | undefined} */
let audio;
let isBuzzing = false;
/** @type {{ context: AudioContext, nextFrame: number } | undefined} */
let player;

setPressed(button, isStored("sound"));
button.onclick = () => {
  store("sound", toggle(button));
  start();
  announceListening();
};
// A browser may keep a page silent until its first click or key.
for (const type of ["pointerup", "keydown"]) addEventListener(type, start, { capture: true });

function start() {
  if (isPressed(button)) {
    audio ??= connect();
    if (audio.context.state === "suspended") audio.context.resume();
    if (player?.context.state === "suspended") player.context.resume();
  } else {
    stopPlayer();
  }
  buzz(isBuzzing);
}

function connect() {
  const context = new AudioContext();
  const tone = new OscillatorNode(context, { type: "square", frequency: BUZZER_HZ });
  const buzzer = new GainNode(context, { gain: 0 });
  tone.connect(buzzer).connect(context.destination);
  tone.start();
  return { context, buzzer };
}

/** @param {boolean} on */
export function buzz(on) {
  isBuzzing = on;
  if (on && isPressed(button)) audio ??= connect();
  audio?.buzzer.gain.setTargetAtTime(on && isPressed(button) ? BUZZER_VOLUME : 0, audio.context.currentTime, 0.002);
}

export function announceListening() {
  send({ listen: isPressed(button) });
}

function stopPlayer() {
  player?.context.close();
  player = undefined;
}

/** @param {ArrayBuffer} bytes A tag and the rate in 32 bits each, and then left and right in 16 bits each. */
export function play(bytes) {
  const [[, sampleRate = 0], levels] = [new Uint32Array(bytes, 0, 2), new Int16Array(bytes, 8)];
  if (!isPressed(button) || sampleRate < 8000 || sampleRate > 192_000) return;
  // At any other rate, each piece would be converted alone, with a click at every seam.
  if (player?.context.sampleRate !== sampleRate) stopPlayer();
  player ??= { context: new AudioContext({ sampleRate }), nextFrame: 0 };
  const { context } = player;
  const now = Math.ceil(context.currentTime * sampleRate);
  if (context.state !== "running" || player.nextFrame > now + LONGEST_DELAY * sampleRate) return;
  if (player.nextFrame <= now) player.nextFrame = now + Math.ceil(LEAD * sampleRate);

  const buffer = new AudioBuffer({ sampleRate, numberOfChannels: 2, length: levels.length / 2 });
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let frame = 0; frame < channel.length; frame++) channel[frame] = (levels[2 * frame + side] ?? 0) / 0x8000;
  }
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(player.nextFrame / sampleRate);
  player.nextFrame += buffer.length;
}
