// The kits on the page, used as a person uses them.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, clickScreen, folder, startKit, until } from "./harness.js";
import { SNAKE, browser, button, lcd, picture, scenario, shell, status } from "./scenario.js";

const FIELD = ["*.*......", ".........", ".........", ".......**", ".......*."];
const MINES = ["mines", "--layout", join(folder, "field.txt")];
writeFileSync(MINES[2], FIELD.join("\n"));

/** Whether the canvas has just the pixels of the kit's own screenshot. */
function showsTheScreen(page) {
  return page.evaluate(async () => {
    const { withProof } = await import("./access.js");
    const canvas = document.querySelector("canvas");
    const copy = new OffscreenCanvas(canvas.width, canvas.height);
    copy.getContext("2d").drawImage(await createImageBitmap(await (await fetch(withProof("screenshot.png"))).blob()), 0, 0);
    const [shown, real] = [canvas, copy].map((it) => it.getContext("2d").getImageData(0, 0, it.width, it.height).data);
    return shown.every((level, index) => level === real[index]);
  });
}

await scenario("clicks on a shrunken screen win a minesweeper, and the recording replays", "gec6818", MINES, async (it) => {
  const { page, actions, acted, replay, finish } = it;
  const { grid } = replay();
  const click = async (row, column, options) => {
    const before = actions().length;
    await clickScreen(page, grid.x + (column + 0.5) * grid.cell, grid.y + (row + 0.5) * grid.cell, options);
    await acted(before + (options?.button === "right" ? 1 : 2));
  };
  assert.ok((await picture(page, "Touch screen").boundingBox()).width < 500);

  await click(0, 0, { button: "right" });
  assert.equal(replay().rows[0][0], "F");
  for (const [row, column] of [[2, 3], [0, 1], [4, 8]]) {
    // On a busy machine a click can last long enough to be a hold. Its flag is then taken off again.
    await until(async () => {
      const shows = replay().rows[row][column];
      if (/\d/.test(shows)) return true;
      await click(row, column, { button: shows === "F" ? "right" : "left" });
    });
  }
  await until(() => showsTheScreen(page));
  assert.equal((await finish()).status, "won");
  await status(page, /Ended|Not connected/);
}, { viewport: { width: 480, height: 800 } });

await scenario("keys steer the snake through the switches, and the recording replays", "achro-em", SNAKE, async (it) => {
  const { page, acted, finish } = it;
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("w");
  assert.deepEqual(await acted(4), ["hold 3", "release 3", "hold 1", "release 1"]);
  // The neck in row 4, and the head just above it.
  await until(async () => {
    const rows = (await picture(page, "Dot matrix").getAttribute("aria-label")).slice(-20).match(/../g);
    return parseInt(rows[3], 16) & parseInt(rows[4], 16) & 0x70;
  });
  assert.match(await lcd(page).textContent(), /snake game! +score : /);
  await page.locator("#log").getByText("held: 3").waitFor();
  const { body: [[row, column]] } = await finish();
  assert.ok(row < 4 && column < 3, `the head is at ${row},${column}`);
});

await scenario("keys and a drag reach a game on the screen", "gec6818", SNAKE, async ({ page, acted, finish }) => {
  await page.keyboard.press("ArrowRight");
  const box = await picture(page, "Touch screen").boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(1, 1);
  await page.mouse.up();
  assert.match((await acted(4)).join(), /^key right,down (399|400) (239|240),move 0 0,up$/);
  assert.ok((await finish()).body[0][1] > 3);
});

await scenario("a switch is held, latched, and let go with the focus", "achro-em", SNAKE, async ({ page, acted }) => {
  await button(page, "Switch 0: flag").click({ button: "right" });
  await page.keyboard.down("4");
  await button(page, "Switch 4", true).waitFor();
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await button(page, "Switch 4", false).waitFor();
  assert.equal(await button(page, "Switch 0", true).count(), 1);
  await button(page, "Switch 0").click();
  await page.getByRole("switch", { name: "DIP switch 3" }).click();
  await page.getByRole("switch", { name: "DIP switch 3", checked: true }).waitFor();
  await button(page, "Type text").click();
  await page.keyboard.press("f");
  assert.deepEqual(await acted(6), ["hold 0", "hold 4", "release 4", "release 0", "set dip 0xfb", "key f"]);
});

for (const kit of ["achro-em", "achro-imx6q", "gec6818"]) {
  await scenario(`the ${kit} fits a phone, with targets and hints for fingers`, kit, SNAKE, async ({ page, run }) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    for (const target of await page.locator(".board button:visible, header button:visible").all()) {
      const { width, height } = await target.boundingBox();
      assert.ok(width >= 32 && height >= 40, `${await target.textContent()} is ${width}x${height}`);
    }
    assert.doesNotMatch(await page.locator("#hints").innerText(), /click/i);
    await run.interrupt();
    const notice = await page.getByText("The program has ended").boundingBox();
    assert.ok(notice.y >= 0 && notice.y + notice.height <= 600);
  }, { viewport: { width: 320, height: 600 }, hasTouch: true });
}

await scenario("a finger latches a switch, which another tab sees and lets go", "achro-em", SNAKE, async ({ page, open, acted }) => {
  await button(page, "Switch 4").tap();
  await button(page, "Latch").tap();
  await button(page, "Switch 0").tap();
  const second = await open();
  await second.locator(".latched").click();
  await button(page, "Switch 0", false).waitFor();
  assert.deepEqual(await acted(4), ["hold 4", "release 4", "hold 0", "release 0"]);
}, { viewport: { width: 360, height: 740 }, hasTouch: true });

await scenario("the i.MX6Q takes its keys, its switches and a touch", "achro-imx6q", SNAKE, async ({ page, acted }) => {
  await button(page, "Key VOL+").click();
  await page.keyboard.press("[");
  await page.keyboard.press("ArrowUp");
  await button(page, "Key HOME").click();
  await clickScreen(page, 512, 300);
  await button(page, "Key RESET").click();
  const actions = await acted(11);
  assert.equal(actions[10], "hold reset");
  assert.deepEqual(actions.slice(0, 8), ["vol+", "back", "1", "home"].flatMap((name) => [`hold ${name}`, `release ${name}`]));
  assert.match(actions[8], /^down 51[0-3] (299|30[01])$/);
});

await scenario("a button that the keyboard has pressed gives the keys back", "achro-em", SNAKE, async ({ page, acted }) => {
  await button(page, "Type text").press("Enter");
  await page.keyboard.press("Enter");
  await page.keyboard.press("w");
  assert.deepEqual(await acted(2), ["key enter", "key w"]);
});

await scenario("a second tab sees the first, whose switch goes up as it closes", "achro-em", SNAKE, async ({ page, open }) => {
  await page.keyboard.down("f");
  const second = await open();
  await button(second, "Switch 0", true).waitFor();
  await page.close();
  await button(second, "Switch 0", false).waitFor();
});

await scenario("a reload brings back the screen, the log and the choices", "gec6818", MINES, async ({ page, acted }) => {
  await clickScreen(page, 300, 240);
  await acted(2);
  // The game's clock would change the screen sooner than a busy machine can compare it.
  await button(page, /^Pause/).click();
  await status(page, "Paused");
  await page.reload();
  await page.locator("#log").getByText("BTN_TOUCH=1").waitFor();
  await until(() => showsTheScreen(page));
  await button(page, "Show touch in the log").click();
  await page.locator("#log").getByText("BTN_TOUCH=1").waitFor({ state: "hidden" });
  await button(page, "Sound").click();
  await page.reload();
  await button(page, "Show touch in the log", false).waitFor();
  await button(page, "Sound", true).waitFor();
  await page.locator("#log .flip").first().waitFor();
  assert.equal(await page.locator("#log").getByText("BTN_TOUCH=1").isVisible(), false);
});

await scenario("pause stops the kit for every tab, and a screenshot is saved", "achro-em", SNAKE, async (it) => {
  const { page, open, acted } = it;
  await button(page, /^Pause/).click();
  await status(page, "Paused");
  await page.keyboard.press("ArrowUp");
  const second = await open();
  await status(second, "Paused");

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Screenshot").click()]);
  assert.equal(download.suggestedFilename(), "achro-em.png");
  assert.equal(readFileSync(await download.path()).toString("latin1", 1, 4), "PNG");

  await button(second, "Resume").click();
  await status(page, "Running");
  // Enter is the kit's again, though a button was clicked last.
  await page.keyboard.press("Enter");
  assert.deepEqual(await acted(2), ["hold 2", "release 2"]);
});

await scenario("leaving ends the program, and the page finds the next run", "achro-em", SNAKE, async ({ page, run }) => {
  await page.keyboard.press("q");
  assert.equal(await run.exited, 0);
  await page.getByText("The program has ended").waitFor();
  const next = await startKit("gec6818", MINES, new URL(run.url).port);
  await page.getByRole("heading", { name: "GEC6818" }).waitFor().finally(next.kill);
});

const MARKUP = ["<img src=x><b>hi", "&amp;</p><h1>'\"!"];
await scenario("LCD text stays text, and stays on show until Ctrl-C", "achro-em", ["io", "lcd", ...MARKUP], async (it) => {
  const { page, run } = it;
  await status(page, "Finished");
  assert.equal(await lcd(page).textContent(), MARKUP.join(""));
  await page.locator("#log").getByText(MARKUP[0]).waitFor();
  assert.match(await page.locator("#command").textContent(), /<img src=x>/);
  assert.equal(await page.locator("img[src=x]").count(), 0);
  assert.equal(await run.interrupt(), 0);
});

await scenario("the motor turns until a pause", "achro-em", ["io", "motor", "left", "10", "600000"], async ({ page }) => {
  const rotor = picture(page, "Motor turning left at speed 10").locator("i");
  const spin = () => rotor.evaluate((it) => it.getAnimations().map((turn) => [turn.playState, turn.playbackRate < 0]));
  assert.deepEqual(await spin(), [["running", true]]);
  await button(page, /^Pause/).click();
  await status(page, "Paused");
  assert.deepEqual(await spin(), [["paused", true]]);
});

const SLOPPY = "printf 1234 >/dev/fpga_fnd; printf 5678 >/dev/fpga_fnd; head -c 10 /dev/fpga_push_switch >/dev/null; sleep 600";
await scenario("another program's faults are put in words", "achro-em", shell(SLOPPY), async (it) => {
  const { page, run, acted } = it;
  const faults = page.getByRole("list", { name: "Contract faults" }).getByRole("listitem");
  await faults.filter({ hasText: /Sloppy but harmless, 2 times.*not ASCII/ }).waitFor();
  await faults.first().filter({ hasText: /Harmful on a real kit.*corrupts the kernel's stack/ }).waitFor();
  await picture(page, "FND 5678").waitFor();
  assert.match(await button(page, "Switch 0").innerText(), /^SW1\s+0/);
  // Its switches have no labels, and the letters are its own.
  assert.equal(await button(page, /^Switch \d$/).count(), 9);
  await page.keyboard.press("w");
  await page.keyboard.press("8");
  assert.deepEqual(await acted(3), ["key w", "hold 8", "release 8"]);
  assert.equal(await run.interrupt(), 1);
});

await scenario("what another program draws in mapped memory is shown", "gec6818", ["exec", "--", BINARY, ...MINES], async (it) => {
  const { page, run } = it;
  const pixels = () => picture(page, "Touch screen").evaluate((canvas) => canvas.toDataURL());
  await page.locator("#log .flip").first().waitFor();
  await until(() => showsTheScreen(page));
  const before = await pixels();
  await clickScreen(page, 300, 240);
  await until(async () => (await pixels()) !== before);
  await button(page, /^Pause/).click();
  await until(() => showsTheScreen(page));
  assert.equal(await run.interrupt(), 0);
});

await browser.close();
