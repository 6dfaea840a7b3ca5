// A scrolling pane that follows its end, and stands still while the person reads it.

import { find } from "./dom.js";

/** How near its end, in pixels, the pane counts as being there. */
const NEAR = 24;

/**
 * Returns what to call when there is something new. `draw` then runs at once, or when the person has stopped reading.
 * @param {HTMLElement} pane Its parent has the button that offers the new lines.
 * @param {() => void} draw
 * @param {{ pointingIsReading?: boolean, staysPut?: () => boolean }} options While it stays put, `draw` scrolls it.
 */
export function followEnd(pane, draw, { pointingIsReading = false, staysPut = () => false } = {}) {
  const offer = find(".more", pane.parentElement ?? pane);
  let [isScrolledUp, isPointedAt, hasNews, lastTop] = [false, false, false, 0];

  const isSelected = () => getSelection()?.isCollapsed === false && pane.contains(getSelection()?.anchorNode ?? null);
  const noteScrolling = () => {
    const isAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < NEAR;
    isScrolledUp = !isAtEnd && (isScrolledUp || pane.scrollTop < lastTop);
    lastTop = pane.scrollTop;
  };
  const update = () => {
    // News can come before the scroll event.
    noteScrolling();
    const isFull = pane.scrollHeight > pane.clientHeight;
    const isRead = isSelected() || (isFull && !staysPut() && (isScrolledUp || isPointedAt));
    offer.hidden = !(isRead && hasNews);
    if (isRead) return;
    if (hasNews) draw();
    hasNews = false;
    if (!staysPut()) pane.scrollTop = pane.scrollHeight;
    [isScrolledUp, lastTop] = [false, pane.scrollTop];
  };

  pane.onscroll = () => {
    const wasScrolledUp = isScrolledUp;
    noteScrolling();
    if (wasScrolledUp && !isScrolledUp) update();
  };
  pane.onpointermove = (event) => (isPointedAt = pointingIsReading && event.pointerType === "mouse");
  pane.onpointerleave = () => {
    isPointedAt = false;
    update();
  };
  const stopReading = () => {
    [isScrolledUp, isPointedAt, lastTop] = [false, false, 0];
    if (isSelected()) getSelection()?.removeAllRanges();
    update();
  };
  offer.onclick = stopReading;
  document.addEventListener("selectionchange", () => hasNews && update());
  new ResizeObserver(update).observe(pane);

  return ({ interrupts = false } = {}) => {
    hasNews = true;
    if (interrupts) stopReading();
    else update();
  };
}
