// Puts the kit on the bench, and works the buttons around it.

/** @import { Hello, News, Panel } from "./link.js" */
/** @import { Kit } from "./parts.js" */
import { achro } from "./achro.js";
import { gec } from "./gec.js";
import { connect, send } from "./link.js";
import { addLines, resetLog, showTotals } from "./log.js";
import { find, isBuzzing, isRunning, make, setText } from "./parts.js";
import { buzz } from "./sound.js";

/** Each phase's status, and the notice under the kit. */
const PHASES = {
  running: ["Running", ""],
  paused: ["Paused", "Paused. Time stands still on the kit."],
  finished: ["Finished", "The program has finished, and this is its result. Ctrl-C in the terminal ends the run."],
  ended: ["Ended", "The program has ended. This page picks up the next run on this port."],
  failed: ["Failed", "The program has ended with an error. See the terminal."],
  lost: ["Not connected", "The program has ended, or too many tabs show it. Trying again…"],
};

const [bench, notice, pause, screenshot] = [find("#bench"), find("#notice"), find("#pause"), find("#screenshot")];
/** @type {Kit | undefined} */
let kit;
/** @type {Panel | undefined} */
let lastPanel;

/** @param {keyof typeof PHASES} phase */
function showPhase(phase) {
  if (document.body.dataset.phase === phase) return;
  const [status = "", message = ""] = PHASES[phase];
  document.body.dataset.phase = phase;
  setText(find("#status"), status);
  setText(notice, message);
  notice.hidden = !message;
  setText(find("span", pause), phase === "paused" ? "Resume" : "Pause");
  pause.toggleAttribute("disabled", !["running", "paused"].includes(phase));
  screenshot.toggleAttribute("disabled", !["running", "paused", "finished"].includes(phase));
}

/** @param {Hello} hello */
function begin(hello) {
  kit = hello.screen && !hello.readings.some(({ form }) => form === "dots") ? gec(bench, hello, hello.screen) : achro(bench, hello);
  lastPanel = undefined;
  document.title = `${kit.name} · achro`;
  setText(find("#title"), kit.name);
  setText(find("#command"), hello.command);
  resetLog();
}

/** @param {Panel} panel */
function show(panel) {
  lastPanel = panel;
  showPhase(panel.phase);
  kit?.show(panel);
  buzz(isBuzzing(panel) && isRunning());
}

/** @param {News} news */
function onNews(news) {
  switch (news.type) {
    case "hello": return begin(news);
    case "panel": return show(news);
    case "regions": return kit?.paint?.(news.bytes);
    case "log": return addLines(news.lines);
    case "totals": return showTotals(news);
  }
}

function onLoss() {
  if (lastPanel?.phase === "ended" || lastPanel?.phase === "failed") return;
  if (lastPanel) kit?.show({ ...lastPanel, phase: "ended", readings: { ...lastPanel.readings, buzzer: undefined } });
  buzz(false);
  showPhase("lost");
}

pause.onclick = () => send({ pause: isRunning() });
screenshot.onclick = () => {
  Object.assign(make("a", ""), { href: "screenshot.png", download: `${kit?.name.toLowerCase()}.png` }).click();
};

addEventListener("keydown", (event) => {
  const isForButton = ["Enter", " "].includes(event.key) && document.activeElement?.matches("button:not(.pad *)");
  if (event.ctrlKey || event.metaKey || event.altKey || isForButton || !isRunning()) return;
  if (kit?.keyDown(event)) event.preventDefault();
});
addEventListener("keyup", (event) => {
  // While Command is down, macOS reports no other key's release.
  if (event.key === "Meta") kit?.letGo();
  kit?.keyUp?.(event);
});
addEventListener("blur", () => kit?.letGo());
// A clicked button would keep the focus, and take Enter and Space from the kit.
addEventListener("mousedown", (event) => {
  if (!(event.target instanceof Element && event.target.closest("button"))) return;
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
});

connect(onNews, onLoss);
