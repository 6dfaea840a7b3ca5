// The page's catalogues. These tests need no browser.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

const ROOT = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, ROOT), "utf8");
const filesIn = (folder) => readdirSync(new URL(folder, ROOT)).filter((name) => name.includes(".")).map((name) => folder + name);

/** The page has no package.json, so Node.js would not take its files for modules. */
async function load(path) {
  return Object.values(await import(`data:text/javascript,${encodeURIComponent(read(path))}`))[0];
}

const english = await load("sim/src/web/page/words/en.js");
const blanks = (catalogue) => Object.entries(catalogue).map(([key, text]) => [key, text.trim() !== "", text.match(/\{\d\}/g)?.sort()]);

for (const path of filesIn("sim/src/web/page/words/")) {
  const catalogue = await load(path);
  test(`${path} has every message, with the same blanks`, () => assert.deepEqual(blanks(catalogue), blanks(english)));
}

// The type check covers the keys that the scripts name.
test("every key that the markup or a dialog names has its words", () => {
  const markup = read("sim/src/web/page/index.html").matchAll(/data-(?:word|label|tip)="([^"]+)"/g);
  const dialogs = [...filesIn("src/cli/selftest/"), "src/cli/calibrate.rs"].map(read).join("");
  const keys = [...markup, ...dialogs.matchAll(/"((?:test|note|calibrate)\.\w+)"/g)].map(([, key]) => key);
  assert.ok(keys.includes("pause") && keys.includes("test.dot"));
  assert.deepEqual(keys.filter((key) => !english[key]), []);
});
