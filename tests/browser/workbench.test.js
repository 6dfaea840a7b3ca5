// The console, Run again and the log, under exec.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, runScript, startKit, until } from "./harness.js";
import { browser, button, compile, output, picture, saved, scenario, shell, status } from "./scenario.js";

const printed = (page, text) => output(page).filter({ hasText: text }).waitFor();

const ASKER = compile("asker", `int number; printf("year? "); scanf("%d", &number); printf("got %d\\n", number);
  write(open("/dev/fpga_fnd", O_WRONLY), "1234", 4); return 3;`);
await scenario("keys answer a scanf, and the warnings and the status show", "achro-em", ["exec", "--", ASKER], async ({ page, run }) => {
  await page.getByPlaceholder("The program waits for text").waitFor();
  await page.keyboard.type("19299");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  await printed(page, /^year\? 1929\ngot 1929\nwarning: .*not ASCII/);
  await page.locator("#ending").getByText("Exit status 3").waitFor();
  await status(page, "Failed");
  assert.equal(await run.interrupt(), 3);
});

const ECHO = String.raw`read line; printf '\033[31m<b>%s\033[0m\n10%%\r20%%\n' "$line"; kill -SEGV $$`;
await scenario("a line comes from the field, output stays text, and a signal is named", "gec6818", shell(ECHO), async ({ page }) => {
  await page.getByLabel("Input for the program").fill("안녕 8");
  await page.keyboard.press("Enter");
  await printed(page, /<b>안녕 8\n20%\n/);
  await page.locator("#ending").getByText("Killed by SIGSEGV").waitFor();
}, { viewport: { width: 390, height: 720 }, hasTouch: true });

await scenario("a flood of output stalls neither the page nor the program", "achro-em", shell("read go; seq 2000000; read more; echo $more"), async ({ page }) => {
  await page.getByLabel("Input for the program").press("Enter");
  await printed(page, /1999999\n2000000\n$/);
  assert.ok((await output(page).textContent()).split("\n").length <= 1001);
  await page.keyboard.type("end\n");
  await printed(page, /end\nend\n$/);
});

await scenario("Run again starts afresh, at any time, and in the next run on the port", "achro-em", shell("echo x >>runs; wc -l <runs; read line"), async (it) => {
  const { page, open, run } = it;
  await printed(page, /^1\n$/);
  await page.getByRole("switch", { name: "DIP switch 3" }).click();
  await button(page, "Run again").dblclick();
  await printed(page, /^[23]\n$/);
  await page.getByRole("switch", { name: "DIP switch 3", checked: false }).waitFor();
  await status(page, "Running");
  await page.getByLabel("Input for the program").press("Enter");
  await status(page, "Finished");

  const second = await open();
  rmSync(join(folder, "runs"));
  await button(page, "Run again").click();
  await printed(second, /^1\n$/);
  assert.equal(await run.interrupt(), 0);

  const next = await startKit("achro-em", shell("echo x >>runs; echo next $(wc -l <runs); read line"), new URL(run.url).port);
  try {
    assert.equal(next.url, run.url);
    await printed(page, "next 2");
    await button(page, "Run again").click();
    await printed(page, "next 3");
  } finally {
    await next.kill();
  }
});

const PROJECT = join(folder, "project.toml");
writeFileSync(PROJECT, 'command = ["sh", "-c", "echo first; read line"]\n');
await scenario("Run again reads the project file again", "achro-em", ["exec", "--config", PROJECT], async ({ page }) => {
  await printed(page, "first");
  writeFileSync(PROJECT, "comand = 1\n");
  await button(page, "Run again").click();
  await printed(page, /^[^\n]*project.toml, line 1/);
  await status(page, "Not started");
  writeFileSync(PROJECT, 'build = "echo echo second >built"\ncommand = ["sh", "built"]\n');
  await button(page, "Run again").click();
  await printed(page, "second");
  await status(page, "Finished");
});

const BROKEN = join(folder, "broken.toml");
const writeMain = (body) => writeFileSync(join(folder, "main.c"), `int main(void) {\n${body}\n}\n`);
const mistakes = (name) => Array.from({ length: 40 }, (_, index) => `/* ${"wide ".repeat(40)}*/ ${name}${index}++;`).join("\n");
writeFileSync(BROKEN, 'build = "until test -e go; do sleep 0.1; done; seq 60; cc main.c -o main"\ncommand = ["./main"]\n');
writeMain(mistakes("first"));
await scenario("a failed build, also the first, shows its own errors from the first one", "achro-em", ["exec", "--config", BROKEN], async ({ page }) => {
  /** The rows that the first match takes, if all are in view. */
  const rowsOf = (pattern) => output(page).evaluate((pane, source) => {
    const [text, place] = [pane.querySelector(".errors").firstChild, new Range()];
    const match = new RegExp(source).exec(text.data);
    place.setStart(text, match.index);
    place.setEnd(text, match.index + match[0].length);
    const [box, view] = [place.getBoundingClientRect(), pane.getBoundingClientRect()];
    return box.top >= view.top && box.bottom <= view.bottom && place.getClientRects().length;
  }, pattern);
  await status(page, "Starting");
  writeFileSync(join(folder, "go"), "");
  await status(page, "Not started");
  await printed(page, "the build failed");
  assert.deepEqual([await rowsOf("error"), await rowsOf("/\\* wide.*first0")], [1, 1]);
  assert.match(await page.locator("#notice").textContent(), /has not started/);
  assert.equal(await page.locator("#log").isVisible(), false);

  writeMain(mistakes("second"));
  await button(page, "Run again").click();
  await printed(page, /second39[^]*the build failed/);
  assert.doesNotMatch(await output(page).textContent(), /first0/);
  writeMain("return 0;");
  await button(page, "Run again").click();
  await status(page, "Finished");
});

const SHORT_WRITE = String.raw`printf '\1\2\377' >/dev/fpga_dot; printf '\1\2\3\4\5\6\7\10\11\12' >/dev/fpga_dot; read line`;
await scenario("the log gives the bytes that were sent, a matrix on one line", "achro-em", shell(SHORT_WRITE), async ({ page }) => {
  const [short, whole] = ["01 02 ff", "01 02 03 04 05 06 07 08 09 0a"].map((bytes) => page.locator("#log .text").getByText(bytes, { exact: true }));
  assert.equal((await whole.boundingBox()).height, (await short.boundingBox()).height);
  const [name, count] = await Promise.all(["b", "span"].map((part) => button(page, "Show dot in the log").locator(part).boundingBox()));
  assert.ok(count.x >= name.x + name.width + 4, "a tile's count runs into its name");
});

const COUNTER = compile("counter", `int switches = open("/dev/fpga_push_switch", O_RDONLY), fnd = open("/dev/fpga_fnd", O_WRONLY);
  int dot = open("/dev/fpga_dot", O_WRONLY), led = open("/dev/fpga_led", O_WRONLY);
  unsigned char held[9], digits[4] = {0}, rows[10] = {0}, lamps = 0, was_held = 0;
  for (;; usleep(5000)) {
    read(switches, held, 9);
    if (held[0] && !was_held) digits[3] = (digits[3] + 1) % 10;
    was_held = held[0];
    lamps += held[1];
    write(fnd, digits, 4); write(dot, rows, 10); write(led, &lamps, 1);
  }`);
await scenario("a loop is folded, and the run is saved as a script that checks it", "achro-em", ["exec", "--", COUNTER], async ({ page }) => {
  await button(page, "Switch 0").click();
  await picture(page, "FND 0001").waitFor();
  await page.locator("#log li[data-device=fnd]", { hasText: /00 00 00 01.*×([3-9]\d\d|\d{4})/ }).waitFor();
  const press = page.locator("#log .input").first();
  assert.equal(await press.evaluate((row) => row.offsetTop >= row.parentElement.scrollTop), true);

  const script = await saved(page, "Save as script");
  assert.match(script, /^hold 0\n[^]*^expect fnd 0001/m);
  runScript("achro-em", ["exec", "--", COUNTER], script);
  assert.throws(() => runScript("achro-em", ["exec", "--", "sleep", "60"], script));
});

await scenario("lines stay put while they are read", "achro-em", ["exec", "--", COUNTER], async ({ page }) => {
  const log = page.getByRole("list", { name: "Device calls" });
  await until(async () => {
    await page.keyboard.press("0");
    return log.evaluate((list) => list.scrollHeight > list.clientHeight + 100);
  });
  await log.evaluate((list) => (list.scrollTop = 0));
  await button(page, "New lines").waitFor();
  const view = () => log.evaluate((list) => [list.scrollTop, list.textContent]);
  const before = await view();
  await page.keyboard.press("5");
  await page.keyboard.down("6");
  await button(page, "Switch 6", true).waitFor();
  assert.deepEqual(await view(), before);
  await button(page, "New lines").click();
  await log.getByText("hold 6").waitFor();
});

await browser.close();
