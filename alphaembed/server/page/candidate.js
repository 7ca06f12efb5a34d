// How one listed record is shown.

import { decisionButton, el } from "./dom.js";
import { term } from "./messages.js";
import { say } from "./words.js";

/** The text with its differences marked. `side` is "name_span" or "query_span". */
export function marked(text, differences, side) {
  const characters = [...text];
  const kindAt = (at) => {
    const found = differences.find(({ [side]: [begin, end] }) => begin <= at && at < end);
    return found && (found.typed && found.listed && found.field !== "legal_form" ? "changed" : "omitted");
  };
  const runs = [];
  characters.forEach((character, at) => {
    const kind = kindAt(at);
    if (runs.length && runs.at(-1).kind === kind) runs.at(-1).text += character;
    else runs.push({ kind, text: character });
  });
  return runs.map(({ kind, text }) => (kind ? el(`mark.${kind}`, text) : text));
}

function difference({ field, typed, listed, reason }) {
  const change = [...new Set([typed, listed].filter(Boolean))].join("→");
  return el("li", say("difference", term(field.replace("_", " ")), change, term(reason)));
}

export const facts = (pairs) =>
  el(
    "dl.facts",
    pairs.filter(([, value]) => value).map(([name, value]) => el("div", el("dt", name), el("dd", value))),
  );

/**
 * `look` is "accepted", "possible" or "rejected". A rejected record gets no colour, marks or figure.
 * With `pick`, it has a button, and `shortcut` is that button's key.
 */
export function candidateItem(candidate, look, { pick, shortcut, label = say("thisOne"), decided } = {}) {
  const { name, id, key, place, kept, confidence } = candidate;
  const differences = look === "rejected" ? [] : candidate.differences;
  const kepts = Object.entries(kept).filter(([, cell]) => cell !== place && cell !== key);
  return el(
    `li.candidate.${look}`,
    el(
      "div.grow",
      el("div.name", marked(name, differences, "name_span")),
      facts([[say("id"), id], [say("role_key"), key], [say("role_place"), place], ...kepts]),
      differences.length > 0 && el("ul.differences", differences.map(difference)),
    ),
    el(
      "div.side",
      pick && decisionButton(".pick", () => pick(candidate), label, shortcut && el("kbd", shortcut)),
      look !== "rejected" && !decided && el("small.soft", say("confidence", Math.floor(100 * confidence))),
    ),
  );
}
