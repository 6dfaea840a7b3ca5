// Helpers for finding and making elements.

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function find(selector, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Gives an element the name, and the role, by which a screen reader knows it.
 * @template {Element} Kind
 * @param {Kind} element
 * @param {string} name
 * @param {string} [role]
 */
export function label(element, name, role) {
  element.setAttribute("aria-label", name);
  if (role) element.setAttribute("role", role);
  return element;
}

/** @param {string} id */
export function fromTemplate(id) {
  return document.importNode(/** @type {HTMLTemplateElement} */ (find(`template#${id}`)).content, true);
}

/**
 * @template T
 * @param {number} count
 * @param {(index: number) => T} item
 */
export function times(count, item) {
  return Array.from({ length: count }, (_, index) => item(index));
}

/**
 * Leaves the same text alone, so that it stays selected and is not read out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Element} button */
export function isPressed(button) {
  return button.getAttribute("aria-pressed") === "true";
}

/**
 * @param {Element} button
 * @param {boolean} on
 */
export function setPressed(button, on) {
  button.setAttribute("aria-pressed", String(on));
}

/**
 * Flips a toggle button, and tells whether it is now on.
 * @param {Element} button
 */
export function toggle(button) {
  setPressed(button, !isPressed(button));
  return isPressed(button);
}

/**
 * @param {string} href
 * @param {string} name
 */
export function download(href, name) {
  Object.assign(make("a", ""), { href, download: name }).click();
}

export function isRunning() {
  return document.body.dataset.phase === "running";
}
