// The page's words, from one catalogue for each language.

import { en } from "./words/en.js";
import { ko } from "./words/ko.js";
import { zh } from "./words/zh.js";

/** @typedef {keyof typeof en} Key */
/** @typedef {Record<Key, string>} Catalogue */

/** @type {Record<string, Catalogue | undefined>} */
export const CATALOGUES = { en, ko, zh };

/** @type {Catalogue} */
let catalogue = en;

/**
 * A message, with {0}, {1} and so on replaced by the values.
 * @param {Key} key
 * @param {(string | number)[]} values
 */
export function word(key, ...values) {
  return catalogue[key].replace(/\{(\d)\}/g, (_, index) => String(values[Number(index)] ?? ""));
}

/**
 * For a key that comes from the program, which may have devices that no catalogue knows.
 * @param {string} key
 * @param {string} fallback
 * @param {(string | number)[]} values
 */
export function wordOr(key, fallback, ...values) {
  return Object.hasOwn(catalogue, key) ? word(/** @type {Key} */ (key), ...values) : fallback;
}

/**
 * Also fills in the elements that name their text in data-word, data-label or data-tip.
 * @param {string} language
 */
export function setLanguage(language) {
  catalogue = CATALOGUES[language] ?? en;
  document.documentElement.lang = word("language");
  for (const element of document.querySelectorAll("[data-word], [data-label], [data-tip]")) {
    const { word: text, label, tip } = /** @type {HTMLElement} */ (element).dataset;
    if (text) element.textContent = wordOr(text, text);
    if (label) element.setAttribute("aria-label", wordOr(label, label));
    if (tip) element.setAttribute("title", wordOr(tip, tip));
  }
}
