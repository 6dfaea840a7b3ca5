// Which of the computer's keys work the kit, and which are typed into the program.

/** @import { Part } from "./devices/part.js" */
/** @import { Panel } from "./link.js" */
import { find, isPressed, isRunning, setPressed, toggle } from "./dom.js";
import { send } from "./link.js";
import { focusPrompt } from "./text-field.js";

const typing = find("#typing");
/** @type {Part[]} */
let parts = [];
/** What the program was last known to want. The person's own choice stands until that changes. */
let wantsText = false;

/** @param {Part[]} all */
export function setParts(all) {
  letGo();
  parts = all;
  wantsText = false;
  setPressed(typing, false);
}

/** @param {Panel} panel */
export function showTyping(panel) {
  if (panel.typing !== wantsText) setPressed(typing, panel.typing);
  wantsText = panel.typing;
}

/**
 * A key's name as scripts know it, or nothing for one that no program gets. Where the layout or an input method
 * has no Latin letters, a letter key is named by its place.
 * @param {KeyboardEvent} event
 */
export function keyName({ key, code }) {
  if (/^([ -~]|Arrow\w+|Enter|Escape|Backspace)$/.test(key)) return key;
  return /^Key([A-Z])$/.exec(code)?.[1]?.toLowerCase();
}

function letGo() {
  parts.forEach((part) => part.letGo?.());
}

function blur() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

typing.onclick = () => toggle(typing);
find("#latch").onclick = () => toggle(find("#latch"));

addEventListener("keydown", (event) => {
  const focused = document.activeElement;
  if (focused?.matches("input, select")) return void (event.key === "Escape" && !event.isComposing && blur());
  const character = [...event.key].length === 1 ? event.key : undefined;
  const isTyping = isPressed(typing);
  const isForButton = (event.key === "Enter" || (event.key === " " && !isTyping)) && focused?.matches("button:not(.pad *)");
  const isForScrolling = event.key.startsWith("Arrow") && focused?.matches(".lines:focus-visible");
  if (event.ctrlKey || event.metaKey || event.altKey || isForButton || isForScrolling || !isRunning()) return;
  if (isTyping && (character || event.key === "Backspace")) {
    // The Enter that ends the text must not press the button that had the focus.
    blur();
    if (focusPrompt()) return;
  }
  if (parts.some((part) => part.keyDown?.(event, isTyping, wantsText ? undefined : character))) return event.preventDefault();
  const key = isTyping && character ? character : keyName(event);
  if (!key) return;
  event.preventDefault();
  // A key that is held down must not answer the next question too.
  const mayRepeat = find("#card").hidden && !["Enter", "Escape", " "].includes(key);
  if (mayRepeat || !event.repeat) send({ key });
});
addEventListener("keyup", (event) => {
  // While Command is down, macOS reports no other key's release.
  if (event.key === "Meta") letGo();
  parts.forEach((part) => part.keyUp?.(event));
});
addEventListener("blur", letGo);

// A button that kept the focus would take Enter and Space from the kit. Tab still goes on from its place.
addEventListener("mousedown", (event) => {
  if (!(event.target instanceof Element && event.target.closest("button"))) return;
  event.preventDefault();
  if (!event.target.closest("form")) blur();
});
addEventListener("click", (event) => {
  if (event.target instanceof Element) /** @type {HTMLElement | null} */ (event.target.closest(".tool"))?.blur();
});
