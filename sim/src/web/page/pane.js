// A scrolling pane that follows its end, and stands still while the person reads it.

import { find } from "./dom.js";

/** How near its end, in pixels, the pane counts as being there. */
const NEAR = 24;

/**
 * Returns what to call when there is something new. `draw` then runs at once, or when the person has stopped reading.
 * @param {HTMLElement} pane Its parent has the button that offers the new lines.
 * @param {() => void} draw
 * @param {{ pointingIsReading?: boolean }} options
 */
export function followEnd(pane, draw, { pointingIsReading = false } = {}) {
  const offer = find(".more", pane.parentElement ?? pane);
  let [isScrolledUp, isPointedAt, hasNews, lastTop] = [false, false, false, 0];

  const isSelected = () => getSelection()?.isCollapsed === false && pane.contains(getSelection()?.anchorNode ?? null);
  const update = () => {
    const isFull = pane.scrollHeight > pane.clientHeight;
    const isRead = isSelected() || (isFull && (isScrolledUp || isPointedAt));
    offer.hidden = !(isRead && hasNews);
    if (isRead) return;
    if (hasNews) draw();
    hasNews = false;
    pane.scrollTop = pane.scrollHeight;
    [isScrolledUp, lastTop] = [false, pane.scrollTop];
  };

  pane.onscroll = () => {
    const wasScrolledUp = isScrolledUp;
    const isAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < NEAR;
    isScrolledUp = !isAtEnd && (isScrolledUp || pane.scrollTop < lastTop);
    lastTop = pane.scrollTop;
    if (wasScrolledUp && isAtEnd) update();
  };
  pane.onpointermove = (event) => (isPointedAt = pointingIsReading && event.pointerType === "mouse");
  pane.onpointerleave = () => {
    isPointedAt = false;
    update();
  };
  offer.onclick = () => {
    isScrolledUp = isPointedAt = false;
    getSelection()?.removeAllRanges();
    update();
  };
  document.addEventListener("selectionchange", () => hasNews && update());
  new ResizeObserver(update).observe(pane);

  return () => {
    hasNews = true;
    update();
  };
}
