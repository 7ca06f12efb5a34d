// A list of any length that draws only the rows in view.

import { el, fill } from "./dom.js";

const ROW_PIXELS = 40;
// This many rows are drawn beyond each edge, so that quick scrolling shows no gap.
const SPARE_ROWS = 8;

export function rowList(signal, drawRow, drawEmpty) {
  const shown = el("div");
  const track = el("div.track", shown);
  const node = el("div#rows", { role: "listbox", tabIndex: 0 }, track);
  node.style.setProperty("--row", `${ROW_PIXELS}px`);
  let count = 0;

  function draw() {
    const first = Math.max(0, Math.floor(node.scrollTop / ROW_PIXELS) - SPARE_ROWS);
    const length = Math.min(count - first, Math.ceil(node.clientHeight / ROW_PIXELS) + 2 * SPARE_ROWS);
    shown.style.paddingTop = `${first * ROW_PIXELS}px`;
    fill(shown, count ? Array.from({ length }, (_, offset) => drawRow(first + offset)) : drawEmpty());
  }

  node.onscroll = draw;
  addEventListener("resize", draw, { signal });
  return {
    node,
    pageSize: () => Math.max(1, Math.floor(node.clientHeight / ROW_PIXELS) - 1),
    /** Draws `length` rows, scrolled so that the one at `position` and its neighbours are in view. */
    show(length, position) {
      count = length;
      track.style.height = `${count * ROW_PIXELS}px`;
      const topOfPrevious = (position - 1) * ROW_PIXELS;
      const bottomOfNext = (position + 2) * ROW_PIXELS;
      node.scrollTop = Math.min(Math.max(node.scrollTop, bottomOfNext - node.clientHeight), topOfPrevious);
      draw();
    },
  };
}
