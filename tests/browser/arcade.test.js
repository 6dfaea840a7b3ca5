// Where the page and the arcade work together: the save prompt, the language, and flags.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clickScreen, folder, stateAfter, until } from "./harness.js";
import { SNAKE, browser, button, lcd, scenario } from "./scenario.js";

const field = (page) => page.getByLabel("Input for the program");
const shows = (page, text) => lcd(page).filter({ hasText: text }).waitFor();
const { menu } = stateAfter("achro-em", ["--seed", "1", "--data-dir", "unused", ...SNAKE], "press 1\npress 7");
const STEPS_TO_SAVE = menu.items.findIndex((item) => /^save/i.test(item.label));

/** Leaves the cursor on Save, in the menu of a game that is under way. */
async function goToSave(page) {
  for (const key of ["ArrowUp", "p", ...Array(STEPS_TO_SAVE).fill("ArrowDown")]) await page.keyboard.press(key);
}

async function openPrompt(page) {
  await button(page, "Switch 2").click();
  await field(page).waitFor();
}

function saves(data) {
  try {
    return readFileSync(join(folder, data, "saves.json"), "utf8");
  } catch {
    return "";
  }
}

/** Waits until a game has been saved under this name, and the prompt has closed. */
async function isSaved(page, data, name) {
  await until(() => saves(data).includes(`"${name}"`));
  await field(page).waitFor({ state: "hidden" });
}

await scenario("the field's whole name is saved, by Enter or by switch 2", "achro-em", ["--data-dir", "a", ...SNAKE], async ({ page }) => {
  await goToSave(page);
  const long = "한글 and more ".repeat(9).slice(0, 99);
  for (const name of [`${long}1`, `${long}2`]) {
    await openPrompt(page);
    await field(page).fill(name);
    await field(page).press("Enter");
    await isSaved(page, "a", name);
  }
  await openPrompt(page);
  await page.keyboard.type("quix");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("z 12");
  await button(page, "Switch 3").click();
  await until(async () => (await field(page).inputValue()) === "quiz 1");
  await button(page, "Switch 2").click();
  await isSaved(page, "a", "quiz 1");
  assert.ok(saves("a").includes(`${long}1`));

  const before = saves("a");
  await openPrompt(page);
  await field(page).fill("quiz 1");
  await field(page).press("Enter");
  await shows(page, /replace it\?/i);
  assert.equal(saves("a"), before);
});

await scenario("keys are text from the moment that the prompt opens, wherever the focus is", "achro-em", ["--data-dir", "b", ...SNAKE], async ({ page }) => {
  await goToSave(page);
  await page.keyboard.type("\nQuad ps 6\n");
  await isSaved(page, "b", "Quad ps 6");
  for (const [name, part] of [["my game", button(page, "Switch 6")], ["a game", page.getByRole("switch").first()]]) {
    await openPrompt(page);
    await part.focus();
    await page.keyboard.type(` ${name}\n`);
    await isSaved(page, "b", name);
  }
});

await scenario("on a phone, the prompt's field is in view", "achro-em", ["--data-dir", "c", ...SNAKE], async ({ page }) => {
  await goToSave(page);
  await openPrompt(page);
  const { y, height } = await field(page).boundingBox();
  assert.ok(y >= 0 && y + height <= 600, `it is at ${y}`);
}, { viewport: { width: 360, height: 600 }, hasTouch: true });

await scenario("a double click on Leave stops at the launcher", "achro-em", [], async ({ page, acted, finish }) => {
  await button(page, "Switch 2").click();
  await button(page, "Switch 6").dblclick();
  await button(page, "Switch 4").click();
  await acted(8);
  assert.equal((await finish()).game, "launcher");
});

/** Taps the arcade's button whose label matches, and waits until the kit has had the touch. */
async function tapButton({ page, replay, actions, acted }, label) {
  const [{ x, y }, before] = [replay().buttons.find((it) => label.test(it.label)), actions().length];
  await clickScreen(page, x, y);
  await acted(before + 2);
}

await scenario("the page follows the language in Settings, also after a reload", "gec6818", [], async (it) => {
  const { page } = it;
  for (const label of [/^Settings/, /^Language/, /^Korean/]) {
    // A second tap this soon would count as a double tap.
    await page.waitForTimeout(500);
    await tapButton(it, label);
  }
  await button(page, "일시 정지").waitFor();
  assert.ok(await page.getByRole("img", { name: "터치스크린" }).evaluate((canvas) => canvas.getContext("2d").getImageData(2, 2, 1, 1).data[2] > 0));
  await page.reload();
  await button(page, "일시 정지").waitFor();
});

writeFileSync(join(folder, "field.txt"), ["*.*......", ".........", ".......*."].join("\n"));
const MINES = ["mines", "--layout", "field.txt"];
await scenario("a right click flags while the Flag tool is on", "gec6818", MINES, async (it) => {
  const { page, replay, actions, acted, finish } = it;
  const { grid } = replay();
  await tapButton(it, /^(Dig|Flag)/);
  const before = actions().length;
  await clickScreen(page, grid.x + grid.cell / 2, grid.y + grid.cell / 2, { button: "right" });
  await acted(before + 1);
  assert.equal((await finish()).rows[0][0], "F");
});

await browser.close();
