// Sound, the serial modules, the camera and the keys, which show only in a run that has them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { until } from "./harness.js";
import { browser, button, compile, output, picture, scenario, shell, status } from "./scenario.js";

/** Runs in the page. It listens to all that is connected to the audio output, and gives the pitch of the loudest. */
function tapAudioOutput() {
  const [connect, analysers] = [AudioNode.prototype.connect, new Map()];
  AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) {
      if (!analysers.has(target)) analysers.set(target, new AnalyserNode(target.context, { fftSize: 4096, smoothingTimeConstant: 0 }));
      connect.call(this, analysers.get(target));
    }
    return connect.call(this, target);
  };
  window.pitch = () => {
    for (const analyser of [...analysers.values()].filter(({ context }) => context.state === "running")) {
      const levels = new Float32Array(analyser.frequencyBinCount);
      analyser.getFloatFrequencyData(levels);
      const loudest = Math.max(...levels);
      if (loudest > -60) return (levels.indexOf(loudest) * analyser.context.sampleRate) / analyser.fftSize;
    }
    return 0;
  };
}

async function isHeardOnlyWithSoundOn(page, hertz) {
  const pitch = () => page.evaluate(() => window.pitch());
  assert.equal(await pitch(), 0);
  await button(page, /^Sound$/).click();
  await until(async () => Math.abs((await pitch()) - hertz) < 20);
  await button(page, /^Sound$/).click();
  await until(async () => (await pitch()) === 0);
}

await scenario("the buzzer reaches the audio output", "gec6818", ["io", "buzzer", "600000"], async ({ page }) => {
  await picture(page, "Buzzer on").waitFor();
  await isHeardOnlyWithSoundOn(page, 2300);
}, { script: tapAudioOutput });

// /dev/dsp starts with 8000 unsigned bytes a second.
const TONE = compile("tone", `unsigned char wave[1600]; int dsp = open("/dev/dsp", O_WRONLY);
  for (int i = 0; i < sizeof wave; i++) wave[i] = i % 16 < 8 ? 96 : 160;
  for (;;) write(dsp, wave, sizeof wave);`);
await scenario("a program's sound reaches the audio output", "gec6818", ["exec", "--", TONE], async ({ page }) => {
  await picture(page, "Speaker playing").waitFor();
  await isHeardOnlyWithSoundOn(page, 500);
}, { script: tapAudioOutput });

await scenario("a device shows once the program uses it", "gec6818", shell("read go; head -c 4 /dev/button_drv >/dev/null; read more"), async ({ page, acted }) => {
  await page.getByPlaceholder("The program waits for text").waitFor();
  assert.equal(await page.locator("#modules").isVisible(), false);
  assert.equal(await button(page, "Key K3").count(), 0);
  await page.keyboard.press("Enter");
  await button(page, "Key K3").click();
  assert.deepEqual(await acted(3), ["key enter", "hold k3", "release k3"]);
});

const ASK_LIGHT = String.raw`exec 3<>/dev/ttySAC1 4</dev/ttySAC3; read go; printf '\245\121\366' >&3; head -c 9 <&3 | od -An -tx1; head -c 2 <&4; read more`;
const ATTACHED = ["exec", "--attach", "ttySAC1=gy39", "--attach", "ttySAC2=rfid", ...shell(ASK_LIGHT).slice(1)];
await scenario("sliders, a card and a port's far end are worked, and recorded", "gec6818", ATTACHED, async ({ page, acted }) => {
  await page.getByRole("spinbutton", { name: "Light" }).fill("256");
  await page.keyboard.press("Enter");
  await acted(1);
  await button(page, "Hold to the reader", false).click();
  await button(page, "Hold to the reader", true).click();
  await page.getByLabel("Input for the program").press("Enter");
  await output(page).getByText("5a 5a 15 04 00 00 64 00").waitFor();
  await page.getByRole("group", { name: "Traffic on ttySAC1" }).getByText("a5 51 f6").waitFor();
  await page.getByLabel("Bytes to send on ttySAC3").fill("OK");
  await page.keyboard.press("Enter");
  await output(page).getByText("OK").waitFor();
  assert.deepEqual(await acted(5), ["set lux 256", "set card a77b7ee7", "set card none", "key enter", "send ttySAC3 4f 4b"]);
});

const SENSORS = ["exec", "--attach", "ttySAC1=gy39", "--attach", "ttySAC2=smoke", ...shell("exec 4</dev/ttySAC3; read go").slice(1)];
await scenario("a mouse reaches a sensor's useful values, and a refused one does not stay", "gec6818", SENSORS, async ({ page, actions }) => {
  for (const name of ["Light", "Smoke"]) {
    const [box, field, values] = [await page.getByRole("slider", { name }).boundingBox(), page.getByRole("spinbutton", { name }), []];
    await page.mouse.move(box.x + 2, box.y + box.height / 2);
    await page.mouse.down();
    for (let x = 2; x < box.width; x += 2) {
      await page.mouse.move(box.x + x, box.y + box.height / 2);
      values.push(Number(await field.inputValue()));
    }
    await page.mouse.up();
    for (const wanted of [50, 100, 300, 1000]) assert.ok(values.some((value) => Math.abs(value / wanted - 1) < 0.2), `${name}: ${values}`);
  }
  await until(() => actions().at(-1) === "set smoke 65535");
  const humidity = page.getByRole("spinbutton", { name: "Humidity" });
  await humidity.fill("500");
  await humidity.press("Enter");
  await page.getByRole("alert").getByText("From 0 to 100").waitFor();
  assert.equal(await humidity.inputValue(), "50");
});

await scenario("a port sends text or hex as chosen, and keeps it during a pause", "gec6818", SENSORS, async ({ page, acted }) => {
  const field = page.getByLabel("Bytes to send on ttySAC3");
  const enter = (text) => field.fill(text).then(() => field.press("Enter"));
  await button(page, /^Pause/).click();
  await status(page, "Paused");
  await enter("25");
  await button(page, "Resume").click();
  await status(page, "Running");
  await field.press("Enter");
  await page.getByLabel("How to send on ttySAC3").selectOption("hex");
  await enter("100");
  await page.getByRole("alert").getByText("two hex digits").waitFor();
  await enter("25 0xA5,0d0a");
  assert.deepEqual(await acted(2), ["send ttySAC3 32 35", "send ttySAC3 25 a5 0d 0a"]);
});

await scenario("a picture goes to the camera as bytes, and stays beside the recording", "gec6818", shell("exec 3</dev/video7; read go"), async (it) => {
  const { page, acted } = it;
  const choose = async (buffer) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose a picture").click()]);
    await chooser.setFiles({ name: "내 사진.png", mimeType: "image/png", buffer });
  };
  await choose(Buffer.from("no picture"));
  await page.getByRole("alert").getByText(/PNG/).waitFor();
  await choose(Buffer.alloc((8 << 20) + 1));
  await page.getByRole("alert").getByText("8 MiB").waitFor();
  const photo = await page.screenshot();
  await choose(photo);
  await picture(page, "The picture before the camera").waitFor();
  await page.locator(".camera").getByText("내 사진.png", { exact: true }).waitFor();
  const [, path] = /^set camera "?(.*?)"?$/.exec((await acted(1))[0]);
  assert.ok(readFileSync(path).equals(photo));
});

await browser.close();
