// The screen, with the pointer as the finger.

/** @import { Point } from "../link.js" */
/** @import { Part } from "./part.js" */
import { isRunning, label, make } from "../dom.js";
import { send } from "../link.js";
import { word } from "../words.js";

/**
 * @param {Point} size
 * @param {boolean} hasTouch
 * @returns {Part & { paint: (bytes: ArrayBuffer) => void }}
 */
export function screen([width, height], hasTouch) {
  const canvas = label(Object.assign(make("canvas", ""), { width, height }), word("screen"), "img");
  canvas.dataset.label = "screen";
  const [context, ring] = [canvas.getContext("2d", { alpha: false }), make("i", "finger")];
  return {
    element: make("div", "bezel", make("div", "touch", canvas, ring)),
    show() {},
    paint: (bytes) => context && paint(context, bytes),
    letGo: hasTouch ? followPointer(canvas, ring) : undefined,
  };
}

/**
 * Each region is its x, y, width and height in 16 bits each, and then its pixels as blue, green, red and a spare byte.
 * @param {CanvasRenderingContext2D} context
 * @param {ArrayBuffer} bytes
 */
function paint(context, bytes) {
  for (let offset = 0; offset < bytes.byteLength; ) {
    const [x = 0, y = 0, width = 0, height = 0] = new Uint16Array(bytes, offset, 4);
    const pixels = new Uint32Array(bytes, offset + 8, width * height);
    for (let index = 0; index < pixels.length; index++) {
      const pixel = pixels[index] ?? 0;
      pixels[index] = 0xff000000 | ((pixel & 0xff) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 0xff);
    }
    context.putImageData(new ImageData(new Uint8ClampedArray(bytes, offset + 8, pixels.byteLength), width), x, y);
    offset += 8 + pixels.byteLength;
  }
}

/**
 * Makes one pointer at a time the finger, and returns what lifts it.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} ring
 */
function followPointer(canvas, ring) {
  /** @type {{ id: number, at: Point } | undefined} */
  let finger;

  /** @type {(event: PointerEvent) => Point} */
  const locate = ({ clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    const [across, down] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    Object.assign(ring.style, { left: `${100 * across}%`, top: `${100 * down}%` });
    return [Math.floor(across * canvas.width), Math.floor(down * canvas.height)];
  };

  const lift = () => {
    if (finger) send("up");
    finger = undefined;
    ring.classList.remove("down");
  };

  canvas.onpointerdown = (event) => {
    if (finger || !isRunning()) return;
    if (event.button === 2 || (event.button === 0 && event.ctrlKey)) {
      send({ right_click: locate(event) });
      ring.animate({ opacity: [1, 1, 0], scale: [1.6, 0.8, 0.8] }, 500);
    } else if (event.button === 0) {
      canvas.setPointerCapture(event.pointerId);
      finger = { id: event.pointerId, at: locate(event) };
      send({ down: finger.at });
      ring.classList.add("down");
    }
  };
  canvas.onpointermove = (event) => {
    if (finger?.id !== event.pointerId) return;
    // With two buttons down, the release of the first comes as a move.
    if (!(event.buttons & 1)) return lift();
    const at = locate(event);
    if (String(at) !== String(finger.at)) send({ move: at });
    finger.at = at;
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => finger?.id === event.pointerId && lift();
  canvas.oncontextmenu = (event) => event.preventDefault();
  return lift;
}
