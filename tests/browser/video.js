// node tests/browser/video.js FILM SECONDS: watches a film that mplayer plays under exec, and prints what reached the page.
// scripts/bench makes the film. Its top left corner has the frame's number as 12 bits, and its sound is one 440 Hz tone.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { CHROMIUM_ARGS, findBrowser, startKit, until } from "./harness.js";

const [film, seconds] = [process.argv[2], Number(process.argv[3])];
if (!film || !(seconds > 0)) throw new Error("Name the film, and the seconds to watch.");

/** Runs in the page. It counts the frames that the browser shows, and each jump or gap in what it plays. */
function observe() {
  const seen = (window.seen = { frames: 0, breaks: 0, sound: 0 });
  let lastFrame, nextStart;
  let [before, last] = [0, 0];

  const look = () => {
    const line = document.querySelector(".touch canvas")?.getContext("2d").getImageData(0, 8, 192, 1).data;
    let frame = 0;
    for (let bit = 0; line && bit < 12; bit++) frame |= (line[4 * (16 * bit + 8)] >> 7) << bit;
    // Only a number a little above the last one counts, so a picture without the numbers cannot pass.
    if (frame > lastFrame && frame < lastFrame + 25) seen.frames++;
    lastFrame = frame;
    requestAnimationFrame(look);
  };
  requestAnimationFrame(look);

  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (when) {
    const { duration, sampleRate } = this.buffer;
    let isBroken = !(Math.abs(when - nextStart) < 0.5 / sampleRate);
    // Each sample of a pure tone follows from the two before it.
    const factor = 2 * Math.cos((2 * Math.PI * 440) / sampleRate);
    for (const level of this.buffer.getChannelData(0)) {
      if (Math.abs(level - (factor * last - before)) > 0.002) isBroken = true;
      [before, last] = [last, level];
    }
    nextStart = when + duration;
    seen.breaks += isBroken;
    seen.sound += duration;
    start.call(this, when);
  };
}

// Playwright always watches the network, and its copy of every frame would cost more than the page itself.
const browser = await puppeteer.launch({
  executablePath: findBrowser("chromium", "CHROMIUM"),
  args: [...CHROMIUM_ARGS, "--no-sandbox"],
  defaultViewport: { width: 1280, height: 760 },
  networkEnabled: false,
});
const run = await startKit("gec6818", ["exec", "--", "mplayer", "-really-quiet", "-loop", "0", film]);
const residentKiB = () => /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${run.pid}/status`, "utf8"))[1];
try {
  const page = await browser.newPage();
  await page.evaluateOnNewDocument(observe);
  await page.goto(run.url);
  const read = () => page.evaluate(() => ({ ...window.seen, ms: performance.now() }));
  await page.locator("#sound").click();
  await until(async () => (await read()).sound > 2);
  const first = await read();
  await sleep(seconds * 100);
  console.log("video_memory_early", residentKiB());
  await sleep(seconds * 900);
  console.log("video_memory_late", residentKiB());
  const last = await read();
  const ms = last.ms - first.ms;
  console.log("video_frames_a_minute", Math.round((60_000 * (last.frames - first.frames)) / ms));
  console.log("video_sound_percent", Math.round((100_000 * (last.sound - first.sound)) / ms));
  console.log("video_sound_breaks", last.breaks - first.breaks);
} finally {
  await run.interrupt();
  await run.kill();
  await browser.close();
}
