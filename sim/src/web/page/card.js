// The question or the result of a dialog, such as the self test.

/** @import { Card, Panel, Phrase, Row } from "./link.js" */
import { titleOf } from "./devices/part.js";
import { find, make, setText } from "./dom.js";
import { send } from "./link.js";
import { word, wordOr } from "./words.js";

/** A new question takes no answer for this long, so that a double click does not answer two. */
const SETTLE_MS = 400;

const section = find("#card");
const answers = [...section.querySelectorAll("button")];
let [shown, settling] = ["", 0];

for (const button of answers) {
  button.onclick = () => {
    send({ key: button.value });
    settle();
  };
}

function settle() {
  clearTimeout(settling);
  answers.forEach((button) => (button.disabled = true));
  settling = setTimeout(() => answers.forEach((button) => (button.disabled = false)), SETTLE_MS);
}

/** @param {Panel} panel */
export function showCard({ card, phase }) {
  section.hidden = !card;
  if (!card) return;
  const subject = JSON.stringify([card.phrase, card.rows, word("language")]);
  if (subject !== shown) ask(card);
  shown = subject;
  for (const button of answers) button.hidden = phase !== "running" || !card.answers?.includes(button.value);
  const awaited = card.awaited?.trim() ? word("card.awaited", card.awaited.trim()) : "";
  setText(find(".awaited", section), awaited);
  setText(find(".seconds", section), card.seconds === undefined ? "" : word("card.seconds", card.seconds));
}

/** @param {Card} card */
function ask({ phrase, rows = [], answers: keys }) {
  setText(find("h2", section), inWords(phrase));
  setText(find('[value="n"]', section), word(keys?.includes("y") ? "card.no" : "card.nothing"));
  find("tbody", section).replaceChildren(...rows.map(drawRow));
  section.classList.toggle("result", rows.length > 0);
  if (rows.length > 0) section.scrollIntoView({ block: "nearest" });
  settle();
}

/** @param {Row} row */
function drawRow({ device, result, note }) {
  const cells = [make("td", result, word(`result.${result}`)), make("td", "", note ? inWords(note) : "")];
  return make("tr", "", make("th", "", titleOf(device)), ...cells);
}

/** @param {Phrase} phrase */
function inWords({ key, text, detail }) {
  return wordOr(key, text, detail);
}
