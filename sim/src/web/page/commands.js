// What only a page with the secret from its address may ask for.

import { word } from "./words.js";

/** The proof is the WebSocket handshake's hash, which adds this to its text. */
const SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

let challenge = "";

/** @param {string | null} latest */
export function setChallenge(latest) {
  challenge = latest ?? "";
}

/**
 * Gives the reason for a refusal, or an empty text.
 * @param {string} path
 * @param {Blob} [body]
 */
export async function command(path, body) {
  const hash = await crypto.subtle.digest("SHA-1", new TextEncoder().encode(location.hash.slice(1) + challenge + SUFFIX));
  const headers = { "Achro-Proof": btoa(String.fromCharCode(...new Uint8Array(hash))) };
  try {
    // Under the page's own policy, Firefox would send no origin.
    const answer = await fetch(path, { method: "POST", headers, body, referrerPolicy: "same-origin" });
    if (answer.status === 403) return word("refused.secret");
    return answer.ok ? "" : await answer.text();
  } catch {
    return word("status.lost");
  }
}
