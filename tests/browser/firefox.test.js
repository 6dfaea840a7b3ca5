// Each kit in Debian's firefox-esr, through WebDriver BiDi. FIREFOX names the browser, if it is another.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { PATIENCE_MS, findBrowser, folder, startKit, until } from "./harness.js";

const SNAKE = ["snake", "--seed", "1", "--step-ms", "3000"];
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: findBrowser("firefox-esr", "FIREFOX"),
  defaultViewport: { width: 1280, height: 760 },
  timeout: PATIENCE_MS,
});
let runs = 0;

function scenario(name, kit, args, use) {
  return test(`in Firefox, ${name}`, async () => {
    const [file, problems] = [join(folder, `recording-${++runs}.txt`), []];
    const run = await startKit(kit, ["--record", file, ...args]);
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => problems.push(error.message));
    const shows = (selector, pattern) => until(async () => pattern.test(await page.$eval(selector, (it) => it.textContent)));
    const recorded = (pattern) => until(() => pattern.test(readFileSync(file, "utf8")));
    try {
      await page.goto(run.url);
      await shows("#status", /Running/);
      await use({ page, shows, recorded });
      if (process.env.PICTURES) await page.screenshot({ path: join(process.env.PICTURES, `firefox-${kit}.png`) });
      assert.deepEqual(problems, []);
    } finally {
      await page.close();
      await run.kill();
    }
  });
}

for (const kit of ["achro-em", "achro-imx6q"]) {
  await scenario(`switches steer the snake on the ${kit}`, kit, SNAKE, async ({ page, shows, recorded }) => {
    await page.keyboard.press("ArrowLeft");
    await page.click('[aria-label="Switch 1: up"]');
    await page.click('[aria-label="DIP switch 2"]');
    await recorded(/hold 3[^]*release 3[^]*hold 1[^]*release 1[^]*set dip 0xfd/);
    await shows(".glass", /snake game! +score : /);
    await until(() => page.$eval(".matrix", (matrix) => matrix.querySelectorAll(".lit").length >= 3));
  });
}

await scenario("a click digs on the gec6818", "gec6818", ["mines", "--seed", "1"], async ({ page, shows, recorded }) => {
  const pixels = () => page.$eval("canvas", (canvas) => canvas.toDataURL());
  await shows("#log", /flip/);
  const before = await pixels();
  await page.click("canvas");
  await recorded(/down (399|400) (239|240)[^]*up/);
  await until(async () => (await pixels()) !== before);
});

await scenario("a line is typed, and the program runs again", "achro-em", ["exec", "--", "sh", "-c", "echo name?; read name; echo hi $name"], async (it) => {
  const { page, shows } = it;
  await page.type("#console input", "Jin\n");
  await shows("#output", /hi Jin/);
  await shows("#ending", /Exit status 0/);
  await page.click("#again");
  await shows("#output", /^name\?\n$/);
});

await browser.close();
