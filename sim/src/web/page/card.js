// The question or the result of a dialog, such as the self test.

/** @import { Card, Panel, Phrase, Row } from "./link.js" */
import { titleOf } from "./devices/part.js";
import { find, make, setText } from "./dom.js";
import { send } from "./link.js";
import { word, wordOr } from "./words.js";

/** A new question takes no answer for this long, so that a double click does not answer two. */
const SETTLE_MS = 800;
/** @type {Record<string, string | undefined>} The class of the device in question, where the phrase's key does not end with it. */
const SUBJECTS = { consent: "motor", turning: "motor", fb0: "bezel", touch: "bezel", again: "bezel" };

const section = find("#card");
const question = find("h2", section);
const answers = [...section.querySelectorAll("button")];
let [shown, settling] = ["", 0];

for (const button of answers) {
  button.onclick = () => {
    if (settling) return;
    send({ key: button.value });
    settle();
    // From here, Tab reaches the first answer of the next question.
    question.focus({ preventScroll: true });
  };
}

function settle() {
  clearTimeout(settling);
  // Tab would skip a button that is really disabled.
  answers.forEach((button) => button.setAttribute("aria-disabled", "true"));
  settling = setTimeout(() => {
    settling = 0;
    answers.forEach((button) => button.removeAttribute("aria-disabled"));
  }, SETTLE_MS);
}

/** @param {Panel} panel */
export function showCard({ card, phase }) {
  section.hidden = !card;
  if (!card) return;
  const subject = JSON.stringify([card.phrase, card.rows, word("language")]);
  for (const button of answers) button.hidden = phase !== "running" || !card.answers?.includes(button.value);
  const awaited = card.awaited?.trim() ? word("card.awaited", card.awaited.trim()) : "";
  setText(find(".awaited", section), awaited);
  setText(find(".seconds", section), card.seconds === undefined ? "" : word("card.seconds", card.seconds));
  if (subject !== shown) ask(card);
  shown = subject;
}

/** @param {Card} card */
function ask({ phrase, rows = [], answers: keys }) {
  setText(question, inWords(phrase));
  setText(find('[value="n"]', section), word(keys?.includes("y") ? "card.no" : "card.nothing"));
  find("tbody", section).replaceChildren(...rows.map(drawRow));
  section.classList.toggle("result", rows.length > 0);
  if (rows.length > 0) section.scrollIntoView({ block: "nearest" });
  else showDevice(phrase.key.split(".")[1] ?? "");
  settle();
}

/**
 * On a phone, the device may be far below the question.
 * @param {string} name
 */
function showDevice(name) {
  const device = find("#boards").getElementsByClassName(SUBJECTS[name] ?? name)[0];
  if (!(device instanceof HTMLElement)) return;
  device.style.scrollMargin = `${section.offsetHeight + 10}px 0 10px`;
  device.scrollIntoView({ block: "nearest" });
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
