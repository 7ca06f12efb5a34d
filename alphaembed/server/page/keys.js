// The review's keyboard.

import { el } from "./dom.js";
import { say } from "./words.js";

const HELP = {
  move: "↑ ↓",
  accept: "Y",
  pick: "1–6",
  reject: "N",
  search: "/",
  undo: "Z",
  tabs: "← →",
  download: "Ctrl S",
};

export const keyHelp = () =>
  el(
    "span.help.grow",
    Object.entries(HELP).map(([what, keys]) => el("span", el("kbd", keys), say(`key_${what}`))),
  );

export function listenForKeys(signal, actions) {
  const { step, page, switchTab, accept, pick, reject, undo, search, download, leaveBox } = actions;
  const moves = {
    arrowdown: () => step(1),
    arrowup: () => step(-1),
    j: () => step(1),
    k: () => step(-1),
    pagedown: () => page(1),
    pageup: () => page(-1),
    home: () => step(-Infinity),
    end: () => step(Infinity),
    arrowright: () => switchTab(1),
    arrowleft: () => switchTab(-1),
  };
  const commands = { y: accept, n: reject, z: undo, "/": search };

  function actionOf({ key: pressed, target, ctrlKey, metaKey, repeat }) {
    const key = pressed.toLowerCase();
    const isTyping = target.closest("input, .search");
    if (ctrlKey || metaKey) return { s: download, z: isTyping ? null : undo }[key];
    if (isTyping) {
      const leavingKeys = target.id === "find" ? ["escape", "enter", "arrowdown"] : ["escape"];
      return leavingKeys.includes(key) ? leaveBox : null;
    }
    // A key that is held down moves, but never decides a run of rows unseen.
    if (moves[key] || repeat) return moves[key];
    return /^[1-9]$/.test(key) ? () => pick(Number(key) - 1) : commands[key];
  }

  function onKey(event) {
    const action = !event.isComposing && !event.altKey && actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  addEventListener("keydown", onKey, { signal });
}
