// The self test and the calibration, from the page alone, and the page's languages.

import assert from "node:assert/strict";
import { clickScreen } from "./harness.js";
import { SNAKE, browser, button, picture, scenario, status } from "./scenario.js";

const asked = (page, text) => page.getByRole("heading", { name: text }).waitFor();
const table = (page) => page.getByRole("row").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join("|")));

async function answer(page, question, name) {
  await asked(page, question);
  await button(page, name).click();
}

async function touchCrosses(page, width, height) {
  for (const [index, [across, down]] of [[1, 1], [9, 1], [9, 9], [1, 9], [5, 5]].entries()) {
    await asked(page, `(${index + 1} of 5)`);
    await clickScreen(page, (width * across) / 10, (height * down) / 10);
  }
}

await scenario("the self test is completed from the page alone", "achro-em", ["selftest"], async ({ page, run }) => {
  await picture(page, `Dot matrix ${"7f".repeat(10)}`).waitFor();
  await asked(page, "70 dots");
  await button(page, "Yes").dblclick();
  for (const question of ["ABCDEFGHIJKLMNOP", "1234 and 8888", "8 LEDs", "beep twice"]) await answer(page, question, "Yes");
  await asked(page, "nine push switches");
  await page.getByText(/\d+ s left/).waitFor();
  for (const key of "01234567") await page.keyboard.press(key);
  await page.getByText("Still to do: 8").waitFor();
  await button(page, "Switch 8").click();
  await asked(page, "eight DIP switches");
  for (const lever of await page.getByRole("switch").all()) await lever.click();
  await answer(page, "Turn it now?", "Yes");
  await answer(page, "Did the motor turn", "Yes");
  await asked(page, "Result of the self test");
  assert.deepEqual((await table(page)).map((row) => row.split("|")[1]), Array(8).fill("ok"));
  await status(page, "Finished");
  assert.equal(await page.locator("#notice").isVisible(), false);
  assert.equal(await run.interrupt(), 0);
});

await scenario("a failed self test leaves its table and its advice", "gec6818", ["selftest"], async ({ page, run }) => {
  await answer(page, "a red, a green", "Yes");
  await answer(page, "4 LEDs", /^No$/);
  await answer(page, "beep twice", "Skip");
  await touchCrosses(page, 800, 480);
  await asked(page, "each key");
  for (const name of ["K2", "K3", "K4", "K6"]) await button(page, `Key ${name}`).click();
  assert.equal(await run.exited, 1);
  await asked(page, "Result of the self test");
  const advice = "Check its cable. achro detect shows its driver.";
  assert.deepEqual(await table(page), ["Screen|ok|", `LED|failed|${advice}`, "Buzzer|skipped|", "Touch panel|ok|", "Keys|ok|"]);
}, { viewport: { width: 390, height: 720 } });

await scenario("a held Y answers once, and Tab and Enter always reach Yes", "achro-em", ["selftest"], async ({ page, actions }) => {
  await asked(page, "70 dots");
  await page.keyboard.down("y");
  await asked(page, "ABCDEFGHIJKLMNOP");
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("y");
  await page.keyboard.up("y");
  await button(page, "Yes").focus();
  for (const question of ["1234 and 8888", "8 LEDs", "beep twice"]) {
    await page.locator('#card [value="y"]:not([aria-disabled])').waitFor();
    await page.keyboard.press("Enter");
    await asked(page, question);
    await page.keyboard.press("Tab");
  }
  assert.deepEqual(actions(), Array(4).fill("key y"));
  // The buzzer goes on, so there is time to turn Sound on.
  for (const state of ["on", "off", "on", "off", "on"]) await picture(page, `Buzzer ${state}`).waitFor();
});

await scenario("on a phone, the question and its device are in view together", "achro-imx6q", ["selftest"], async ({ page }) => {
  for (const [question, device] of [["70 dots", ".dot"], ["ABCD", ".lcd"], ["1234", ".fnd"], ["a red", ".bezel"], ["LEDs", ".led"], ["beep", ".buzzer"]]) {
    await asked(page, question);
    const [card, box] = await Promise.all(["#card", `#boards ${device}`].map((it) => page.locator(it).boundingBox()));
    assert.ok(card.y >= 0 && box.y >= card.y + card.height && box.y + box.height <= 640, JSON.stringify([device, card, box]));
    await button(page, "Skip").tap();
  }
}, { viewport: { width: 360, height: 640 }, hasTouch: true });

await scenario("the calibration ends with its result", "gec6818", ["calibrate"], async ({ page }) => {
  await touchCrosses(page, 800, 480);
  await asked(page, "Calibrated.");
});

for (const [language, tag, pause, up] of [["ko", "ko", "일시 정지", "스위치 1: 위"], ["zh", "zh-CN", "暂停", "按键 1: 上"]]) {
  await scenario(`--lang ${language} translates the page, which still fits a phone`, "achro-em", ["--lang", language, ...SNAKE], async ({ page }) => {
    await button(page, up).waitFor();
    await page.locator("header").getByRole("button", { name: pause }).waitFor();
    assert.deepEqual(await page.evaluate(() => [document.documentElement.lang, document.documentElement.scrollWidth]), [tag, 320]);
  }, { viewport: { width: 320, height: 600 } });
}

await browser.close();
