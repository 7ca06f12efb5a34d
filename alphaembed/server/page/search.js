// A box that searches the list as one types, and says first what the answer is.

import { search, server } from "./api.js";
import { candidateItem } from "./candidate.js";
import { el, fill, onTyped } from "./dom.js";
import { isAccepted, isSameRecord } from "./job.js";
import { describeError } from "./messages.js";
import { say } from "./words.js";

function answer({ hits, verdict }, pick) {
  const look = isAccepted(verdict) ? "accepted" : "possible";
  const fitting = verdict.status === "none" ? [] : verdict.candidates;
  const others = hits.filter((hit) => !fitting.some((fit) => isSameRecord(fit, hit)));
  return [
    el(`p.answer.${verdict.status}`, { role: "status" }, say(`found_${verdict.status}`)),
    el(
      "ol",
      fitting.map((hit) => candidateItem(hit, look, { pick })),
    ),
    others.length > 0 && [
      el("p.soft", say("otherNames")),
      el(
        "ol.others",
        others.map((hit) => candidateItem(hit, "rejected", { pick })),
      ),
    ],
  ];
}

/** With `pick`, each record has a button: the arrows move between them, and Enter in the box takes a sure match. */
export function searchBox(id, signal, { text = "", typed, pick }) {
  const input = el(`input${id}`, {
    type: "search",
    value: text,
    autocomplete: "off",
    spellcheck: false,
    placeholder: say(pick ? "searchOther" : "searchHint"),
  });
  input.ariaLabel = input.placeholder;
  const found = el("div.found");
  const node = el("div.search", input, found);
  let pending = new AbortController();
  // The text whose answer is on screen. Enter must not take the answer to what was typed before.
  let answered = null;

  async function lookUp(text) {
    pending.abort();
    pending = new AbortController();
    const request = pending.signal;
    if (input.value !== text) input.value = text;
    answered = null;
    typed?.(text);
    try {
      const result = text.trim() && (await search(text.trim(), request));
      fill(found, result && answer(result, pick));
      answered = text;
      if (pick && result) input.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (!request.aborted) fill(found, el("p.error", { role: "alert" }, describeError(error)));
    }
  }

  node.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !pick) return;
    if (event.key === "Enter" && event.target === input && answered === input.value)
      found.querySelector(".accepted button")?.click();
    if (!step) return;
    const stops = [input, ...found.querySelectorAll("button")];
    stops[stops.indexOf(event.target) + step]?.focus();
    event.preventDefault();
  };
  onTyped(input, lookUp);
  server.addEventListener("change", () => !server.away && input.value && lookUp(input.value), { signal });
  if (text) lookUp(text);
  return { node, input, lookUp };
}
