// The choices that outlast a reload. A browser may refuse to store them.

/** @param {string} name */
export function isStored(name) {
  try {
    return localStorage.getItem(`achro ${name}`) !== null;
  } catch {
    return false;
  }
}

/**
 * @param {string} name
 * @param {boolean} on
 */
export function store(name, on) {
  try {
    if (on) localStorage.setItem(`achro ${name}`, "");
    else localStorage.removeItem(`achro ${name}`);
  } catch {
    // The choice then lasts as long as the page.
  }
}
