// Who may use the page.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { until } from "./harness.js";
import { SNAKE, browser, button, output, scenario, shell, status } from "./scenario.js";

await scenario("a page without the key shows and does nothing, until the whole address is given", "achro-em", shell("echo private; read line"), async (it) => {
  const { run, actions } = it;
  const page = await browser.newPage();
  for (const rest of ["", "#0123"]) {
    await page.goto(run.url.replace(/#.*/, rest));
    await page.getByText("Open the whole address").waitFor();
    await page.keyboard.type("1x\n");
    assert.doesNotMatch(await page.content(), /private/);
  }
  await page.goto(run.url);
  await output(page).getByText("private").waitFor();
  assert.deepEqual(actions(), []);
});

await scenario("the page works through a forwarded port, as with ssh -L", "achro-em", SNAKE, async ({ page, run, acted }) => {
  const address = new URL(run.url);
  const port = Number(address.port);
  const tunnel = createServer((near) => near.on("error", () => {}).pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(near));
  await once(tunnel.listen(0, "127.0.0.1").unref(), "listening");
  await page.goto(Object.assign(address, { hostname: "localhost", port: tunnel.address().port }).href);
  await button(page, "Switch 1").click();
  assert.deepEqual(await acted(2), ["hold 1", "release 1"]);
});

await scenario("an open page tells another server on its port nothing", "achro-em", SNAKE, async ({ page, run }) => {
  await run.interrupt();
  const asked = [];
  const other = createHttpServer((request, answer) => {
    asked.push(request.url);
    answer.end("00 00\n");
  });
  await once(other.listen(new URL(run.url).port, "127.0.0.1").unref(), "listening");
  await status(page, "Locked");
  await until(() => asked.length >= 2);
  assert.deepEqual(asked.filter((url) => !/^\/challenge\?nonce=[0-9a-f]{32}$/.test(url)), []);
});

await browser.close();
