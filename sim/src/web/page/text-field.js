// The console's field. A process gets its line at Enter. The arcade's prompt gets each edit at once, so that the kit
// shows what the field holds.

/** @import { Panel, Prompt } from "./link.js" */
import { find, isRunning } from "./dom.js";
import { send } from "./link.js";
import { word } from "./words.js";

/** So many characters always fit in one message to the server. */
const CHARACTERS_A_MESSAGE = 150;
const [LONGEST_LINE, LONGEST_NAME] = [4000, 100];
/** For this long after an edit, the prompt that comes from the arcade may be older than the field. */
const EDIT_MS = 500;

const form = find("#console form");
const field = /** @type {HTMLInputElement} */ (find("input", form));
/** @type {Prompt | null} */
let prompt = null;
/** What the arcade has of the field's text. */
let sent = "";
let [editTimer, isComposing] = [0, false];

/** @param {Panel} panel */
export function showField(panel) {
  const hasChanged = Boolean(prompt) !== Boolean(panel.prompt);
  prompt = panel.prompt;
  const isOver = !["running", "paused"].includes(panel.phase);
  const invitation = prompt?.is_suggestion ? prompt.text : word(panel.typing ? "console.waiting" : "console.type");
  field.placeholder = isOver ? "" : invitation;
  field.maxLength = prompt ? LONGEST_NAME : LONGEST_LINE;
  field.disabled = prompt ? !isRunning() : isOver;
  form.querySelectorAll("button").forEach((button) => (button.disabled = !isRunning()));
  form.classList.toggle("waiting", panel.typing && !isOver);
  find("#console").classList.toggle("prompt", Boolean(prompt));
  if (hasChanged) {
    field.value = sent = "";
    // On a phone, the focus would bring up a keyboard that covers the kit.
    if (prompt && matchMedia("(pointer: fine)").matches) field.focus();
    else field.blur();
    if (prompt) adoptPrompt();
  } else if (prompt && !editTimer) {
    adoptPrompt();
  }
}

/** The kit's switches and screen edit the text too. */
function adoptPrompt() {
  if (!prompt || isComposing) return;
  sent = prompt.is_suggestion ? "" : prompt.text;
  if (field.value !== sent) field.value = sent;
}

/** Lets the field take the key that is being pressed, if the arcade shows a prompt. */
export function focusPrompt() {
  if (prompt) field.focus();
  return Boolean(prompt);
}

/** @param {string[]} characters */
function type(characters) {
  while (characters.length > 0) send({ text: characters.splice(0, CHARACTERS_A_MESSAGE).join("") });
}

field.oninput = () => {
  if (!prompt) return;
  const [before, after] = [[...sent], [...field.value]];
  const firstChange = before.findIndex((character, index) => character !== after[index]);
  const kept = firstChange < 0 ? before.length : firstChange;
  before.slice(kept).forEach(() => send({ key: "backspace" }));
  type(after.slice(kept));
  sent = field.value;
  clearTimeout(editTimer);
  editTimer = setTimeout(() => {
    editTimer = 0;
    adoptPrompt();
  }, EDIT_MS);
};
field.addEventListener("compositionstart", () => (isComposing = true));
field.addEventListener("compositionend", () => (isComposing = false));
field.addEventListener("keydown", (event) => {
  if (!prompt || event.isComposing) return;
  if (event.key === "Escape") send({ key: "esc" });
  // The key that has opened the prompt may still be down.
  if (event.repeat && ["Enter", " "].includes(event.key)) event.preventDefault();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!isRunning()) return;
  if (!prompt) {
    type([...field.value]);
    field.value = "";
  }
  send({ key: "enter" });
});
find("#end-input").onclick = () => send({ key: "eof" });
