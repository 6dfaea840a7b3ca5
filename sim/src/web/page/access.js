// Proves to the server that the page has the key from its address. The server's access.rs explains the method.

import { word } from "./words.js";

/** Empty while no server is known to have the key. */
let proof = "";

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string[]} words */
async function hash(...words) {
  const digest = await crypto.subtle.digest("SHA-1", new TextEncoder().encode(words.join(" ")));
  return toHex(new Uint8Array(digest, 0, 16));
}

/**
 * "locked" means that the server has another key: it is another user's, or the address is cut short.
 * @returns {Promise<"open" | "locked" | "lost">}
 */
export async function signIn() {
  proof = "";
  const [key, nonce] = [location.hash.slice(1), toHex(crypto.getRandomValues(new Uint8Array(16)))];
  const answer = await fetch(`challenge?nonce=${nonce}`).then((it) => it.text()).catch(() => undefined);
  if (answer === undefined) return "lost";
  const [challenge = "", serverProof] = answer.trim().split(" ");
  if (serverProof !== (await hash("server", nonce, challenge, key))) return "locked";
  proof = await hash("page", challenge, key);
  return "open";
}

/** @param {string} path */
export function withProof(path) {
  return `${path}${path.includes("?") ? "&" : "?"}proof=${proof}`;
}

/**
 * Gives the reason for a refusal, or an empty text.
 * @param {string} path
 * @param {Blob} [body]
 */
export async function command(path, body) {
  if (!proof) return word("status.lost");
  try {
    // Under the page's own policy, Firefox would send no origin.
    const answer = await fetch(withProof(path), { method: "POST", body, referrerPolicy: "same-origin" });
    return answer.ok ? "" : await answer.text();
  } catch {
    return word("status.lost");
  }
}
