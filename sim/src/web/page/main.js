// Hands each message to its part of the page, and works the buttons in the header.

/** @import { Kit } from "./kit.js" */
/** @import { Hello, News, Panel } from "./link.js" */
import { command, withProof } from "./access.js";
import { showCard } from "./card.js";
import { describeEnding, print, resetConsole, showConsole } from "./console.js";
import { download, find, isRunning, setText } from "./dom.js";
import { setParts, showTyping } from "./keyboard.js";
import { buildKit } from "./kit.js";
import { connect, send } from "./link.js";
import { addLines, resetLog, showTotals } from "./log.js";
import { announceListening, play } from "./sound.js";
import { showField } from "./text-field.js";
import { setLanguage, word, wordOr } from "./words.js";

const [again, pause, screenshot] = [find("#again"), find("#pause"), find("#screenshot")];
/** @type {Kit | undefined} */
let kit;
/** @type {Hello | undefined} */
let lastHello;
/** @type {Panel | undefined} */
let lastPanel;

/** @param {string} message */
function notify(message) {
  setText(find("#notice"), message);
  find("#notice").hidden = !message;
}

/**
 * @param {Panel["phase"] | "lost" | "locked"} phase
 * @param {Panel} [panel]
 */
function showPhase(phase, panel) {
  if (phase === "replaced" || document.body.dataset.phase === phase) return;
  const isOver = ["finished", "ended", "failed"].includes(phase);
  const outcome = phase === "finished" && panel?.ending?.failed ? "failed" : phase;
  const status = isOver && !panel?.has_started ? "unstarted" : outcome;
  Object.assign(document.body.dataset, { phase, status });
  setText(find("#status"), word(`status.${status}`));
  const ending = panel && isOver ? describeEnding(panel) : "";
  // A dialog's result is on its card, and not on the kit.
  notify(isOver && panel?.card ? "" : ending || wordOr(`notice.${status}`, ""));
  setText(find("span", pause), word(phase === "paused" ? "resume" : "pause"));
  pause.toggleAttribute("disabled", !["running", "paused"].includes(phase));
  for (const button of [again, screenshot, find("#save")]) {
    button.toggleAttribute("disabled", !["running", "paused", "finished"].includes(phase));
  }
}

/** @param {Hello} hello */
function drawKit(hello) {
  setLanguage(hello.language);
  kit = buildKit(hello, hello === lastHello ? kit : undefined);
  setParts(kit.parts);
  delete document.body.dataset.phase;
}

/** @param {Hello} hello */
function begin(hello) {
  drawKit(hello);
  [lastHello, lastPanel] = [hello, undefined];
  document.title = `${hello.title} · achro`;
  setText(find("#title"), hello.title);
  setText(find("#command"), hello.command);
  screenshot.onclick = () => download(withProof("screenshot.png"), `${hello.kit}.png`);
  again.hidden = !hello.is_process;
  resetConsole(hello);
  resetLog();
  announceListening();
}

/** @param {Panel} panel */
function show(panel) {
  lastPanel = panel;
  if (lastHello && panel.language && panel.language !== lastHello.language) {
    lastHello.language = panel.language;
    drawKit(lastHello);
  }
  showPhase(panel.phase, panel);
  kit?.show(panel);
  showCard(panel);
  showConsole(panel);
  showField(panel);
  showTyping(panel);
}

/** @param {News} news */
function onNews(news) {
  switch (news.type) {
    case "hello": return begin(news);
    case "panel": return show(news);
    case "regions": return kit?.paint(news.bytes);
    case "sound": return play(news.bytes);
    case "log":
      kit?.parts.forEach((part) => part.hear?.(news.lines));
      return addLines(news.lines);
    case "console": return print(news.pieces, news.skipped);
    case "totals": return showTotals(news);
  }
}

/** @param {"lost" | "locked"} why */
function onLoss(why) {
  const phase = lastPanel?.phase;
  if (why === "lost" && (phase === "ended" || phase === "failed")) return false;
  if (lastPanel) {
    lastPanel = { ...lastPanel, phase: "paused" };
    kit?.show(lastPanel);
    showCard(lastPanel);
  }
  if (phase !== "replaced") showPhase(why);
  return phase === "replaced";
}

pause.onclick = () => send({ pause: isRunning() });
again.onclick = async () => {
  const refusal = await command("again");
  if (refusal) print([{ voice: "achro", text: `${refusal}\n` }], false);
};
setLanguage(navigator.language.slice(0, 2));
connect(onNews, onLoss);
