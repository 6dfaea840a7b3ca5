// Starts the program and Chromium. ACHRO names the binary and CHROMIUM the browser, if they are not the usual ones.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** Generous, since only a failure waits this long. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);
export const BINARY = process.env.ACHRO ?? fileURLToPath(new URL("../../target/debug/achro", import.meta.url));
/** For the tests' files. It goes when the process ends. */
export const folder = mkdtempSync(join(tmpdir(), "achro-browser-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
/** With no HOME, the program stays away from the user's own data. */
const env = { PATH: process.env.PATH, XDG_STATE_HOME: folder };

/** The path of a browser, from the variable or else from PATH. */
export function findBrowser(name, variable) {
  const path = process.env[variable] ?? env.PATH.split(delimiter).map((place) => join(place, name)).find(existsSync);
  if (!path) throw new Error(`There is no ${name} on PATH. Install it, or set ${variable}.`);
  return path;
}

export const CHROMIUM_ARGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

export function launchBrowser() {
  const executablePath = findBrowser("chromium", "CHROMIUM");
  return chromium.launch({ executablePath, args: CHROMIUM_ARGS, timeout: PATIENCE_MS });
}

/** Runs `achro ARGS` in the browser view. `exited` gives its status, and `interrupt` is Ctrl-C. */
export async function startKit(kit, args, port = 0) {
  const child = spawn(BINARY, ["--mock", kit, `--web=${port}`, ...args], { env, cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit").then(([status]) => status);
  const lines = createInterface(child.stdout);
  const address = new Promise((found) => lines.on("line", (line) => line.startsWith("http://") && found(line)));
  const url = await Promise.race([address, exited]);
  // The rest is read, but not split into lines.
  lines.close();
  child.stdout.resume();
  if (typeof url !== "string") throw new Error(`achro ${args.join(" ")} ended with status ${url}`);
  const signal = (name) => {
    child.kill(name);
    return exited;
  };
  return { url, pid: child.pid, exited, interrupt: () => signal("SIGINT"), kill: () => signal("SIGKILL") };
}

/** Runs a script to its end, and throws if it fails. */
export function runScript(kit, args, input) {
  return execFileSync(BINARY, ["--mock", kit, "--script", "-", ...args], { env, cwd: folder, input });
}

/** The game's state at the end of a script. */
export function stateAfter(kit, args, script) {
  return JSON.parse(runScript(kit, args, `${script}\nprint state\n`));
}

/** Opens the kit's page, and waits until it shows the kit. `problems` collects the page's errors. */
export async function openTab(browser, url, { script, ...options } = {}, problems = []) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    // The page keeps knocking after the program has gone, and it shows a refusal itself.
    if (message.type() === "error" && !message.text().match(/^WebSocket connection|status of 4|net::ERR_(CONNECTION|EMPTY)/)) problems.push(message.text());
  });
  if (script) await page.addInitScript(script);
  await page.goto(url);
  await page.locator("#boards .board").first().waitFor();
  await page.locator("body[data-phase]").waitFor();
  return page;
}

/** Clicks the middle of a screen pixel, however the page has scaled the screen. */
export async function clickScreen(page, x, y, options) {
  const screen = page.locator(".touch canvas");
  await screen.scrollIntoViewIfNeeded();
  const [box, width] = [await screen.boundingBox(), await screen.evaluate((canvas) => canvas.width)];
  const scale = box.width / width;
  await page.mouse.click(box.x + (x + 0.5) * scale, box.y + (y + 0.5) * scale, options);
}

/** Waits until `check` gives something true, and returns that. */
export async function until(check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`it never came true: ${check}`);
}
