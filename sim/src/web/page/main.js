// Hands each message to its part of the page, and works the buttons in the header.

/** @import { Kit } from "./kit.js" */
/** @import { Hello, News, Panel } from "./link.js" */
import { download, find, isRunning, setText } from "./dom.js";
import { setParts, showTyping } from "./keyboard.js";
import { buildKit } from "./kit.js";
import { connect, send } from "./link.js";
import { addLines, resetLog, showTotals } from "./log.js";
import { setLanguage, word, wordOr } from "./words.js";

const [notice, pause, screenshot] = [find("#notice"), find("#pause"), find("#screenshot")];
/** @type {Kit | undefined} */
let kit;
/** @type {Panel | undefined} */
let lastPanel;

/** @param {Panel["phase"] | "lost"} phase */
function showPhase(phase) {
  const message = wordOr(`notice.${phase}`, "");
  document.body.dataset.phase = phase;
  setText(find("#status"), word(`status.${phase}`));
  setText(notice, message);
  notice.hidden = !message;
  setText(find("span", pause), word(phase === "paused" ? "resume" : "pause"));
  pause.toggleAttribute("disabled", !["running", "paused"].includes(phase));
  screenshot.toggleAttribute("disabled", !["running", "paused", "finished"].includes(phase));
}

/** @param {Hello} hello */
function begin(hello) {
  setLanguage(hello.language);
  kit = buildKit(hello);
  setParts(kit.parts);
  lastPanel = undefined;
  document.title = `${hello.title} · achro`;
  setText(find("#title"), hello.title);
  setText(find("#command"), hello.command);
  screenshot.onclick = () => download("screenshot.png", `${hello.kit}.png`);
  resetLog();
}

/** @param {Panel} panel */
function show(panel) {
  lastPanel = panel;
  showPhase(panel.phase);
  showTyping(panel);
  kit?.show(panel);
}

/** @param {News} news */
function onNews(news) {
  switch (news.type) {
    case "hello": return begin(news);
    case "panel": return show(news);
    case "regions": return kit?.paint(news.bytes);
    case "log": return addLines(news.lines);
    case "totals": return showTotals(news);
  }
}

function onLoss() {
  if (lastPanel?.phase === "ended" || lastPanel?.phase === "failed") return;
  if (lastPanel) kit?.show({ ...lastPanel, phase: "ended" });
  showPhase("lost");
}

pause.onclick = () => send({ pause: isRunning() });
setLanguage("en");
connect(onNews, onLoss);
