// node tests/browser/screenshots.js FOLDER: saves the pictures of the page for the docs.

import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { clickScreen, folder as scratch, launchBrowser, openTab, startKit, stateAfter } from "./harness.js";

const folder = process.argv[2];
if (!folder) throw new Error("Name the folder for the pictures.");
mkdirSync(folder, { recursive: true });
const browser = await launchBrowser();

async function shoot(kit, args, play, name = kit) {
  const run = await startKit(kit, args);
  try {
    const page = await openTab(browser, run.url, { viewport: { width: 1360, height: 780 } });
    await play(page);
    await page.screenshot({ path: join(folder, `browser-${name}.png`) });
    await page.close();
  } finally {
    await run.kill();
  }
}

try {
  await shoot("achro-em", ["snake", "--demo", "--seed", "1", "--step-ms", "100"], async (page) => {
    await page.getByRole("img", { name: /^FND [1-9]/ }).waitFor();
  });

  const mines = ["mines", "--size", "17x11", "--mines", "28", "--seed", "7"];
  await shoot("gec6818", mines, async (page) => {
    const { grid } = stateAfter("gec6818", mines, "");
    const centre = (row, column) => [grid.x + (column + 0.5) * grid.cell, grid.y + (row + 0.5) * grid.cell].map(Math.floor);
    await clickScreen(page, ...centre(5, 8));
    // A number with as many covered neighbours as it counts shows where mines are.
    const { rows } = stateAfter("gec6818", mines, `tap ${centre(5, 8).join(" ")}`);
    const cells = rows.flatMap((line, row) => [...line].map((shows, column) => ({ shows, row, column })));
    const covered = (around) => cells.filter((it) => it.shows === "#" && Math.hypot(it.row - around.row, it.column - around.column) < 2);
    const certain = [...new Set(cells.filter((it) => covered(it).length === Number(it.shows)).flatMap(covered))].slice(0, 4);
    for (const { row, column } of certain) await clickScreen(page, ...centre(row, column), { button: "right" });
    await page.locator("#log .input").nth(certain.length - 1).waitFor();
    await page.waitForTimeout(600);
  });

  await shoot("achro-imx6q", ["selftest"], async (page) => {
    for (const question of ["70 dots", "ABCDEFGHIJKLMNOP", "1234 and 8888"]) {
      await page.getByRole("heading", { name: question }).waitFor();
      await page.getByRole("button", { name: "Yes" }).click();
    }
    await page.getByRole("heading", { name: "a red, a green" }).waitFor();
    await page.mouse.move(0, 0);
    await page.waitForTimeout(600);
  });

  cpSync(new URL("../../examples/c/panel", import.meta.url), join(scratch, "panel"), { recursive: true });
  await shoot("gec6818", ["exec", "--config", "panel/achro.toml"], async (page) => {
    await page.getByRole("button", { name: "Choose a picture" }).waitFor();
    await page.getByRole("spinbutton", { name: "Smoke" }).fill("120");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Escape");
    await page.waitForTimeout(2000);
  }, "exec");
} finally {
  await browser.close();
}
