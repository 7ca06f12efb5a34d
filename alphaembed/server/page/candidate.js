// How one listed record is shown.

import { decisionButton, el } from "./dom.js";
import { describeDifference } from "./messages.js";
import { say } from "./words.js";

/** Another legal form is common and harmless, so it gets the quieter mark. */
const markOf = ({ typed, listed, field }) => (typed && listed && field !== "legal_form" ? "changed" : "omitted");

/** The text with its differences marked. `side` is "name_span" or "query_span", and spans count code points. */
export function marked(text, differences, side) {
  const runs = [];
  [...text].forEach((character, position) => {
    const difference = differences.find(({ [side]: [begin, end] }) => begin <= position && position < end);
    const mark = difference && markOf(difference);
    if (runs.length && runs.at(-1).mark === mark) runs.at(-1).text += character;
    else runs.push({ mark, text: character });
  });
  return runs.map(({ mark, text }) => (mark ? el(`mark.${mark}`, text) : text));
}

/** Pairs of a label and a value. Those without a value are left out. */
export function facts(pairs) {
  const items = pairs.filter(([, value]) => value).map(([label, value]) => el("div", el("dt", label), el("dd", value)));
  return el("dl.facts", items);
}

/**
 * `look` is "accepted", "possible" or "rejected". A rejected record gets no colour, marks or figure.
 * With `pick`, it has a button, and `shortcut` is that button's key.
 */
export function candidateItem(candidate, look, { pick, shortcut, label = say("thisOne"), decided } = {}) {
  const { name, id, key, place, kept, confidence } = candidate;
  const differences = look === "rejected" ? [] : candidate.differences;
  const differenceItems = differences.map((difference) => el("li", describeDifference(difference)));
  const otherCells = Object.entries(kept).filter(([, cell]) => cell !== place && cell !== key);
  return el(
    `li.candidate.${look}`,
    el(
      "div.grow",
      el("div.name", marked(name, differences, "name_span")),
      facts([[say("id"), id], [say("role_key"), key], [say("role_place"), place], ...otherCells]),
      differenceItems.length > 0 && el("ul.differences", differenceItems),
    ),
    el(
      "div.side",
      pick && decisionButton(".pick", () => pick(candidate), label, shortcut && el("kbd", shortcut)),
      look !== "rejected" && !decided && el("small.soft", say("confidence", Math.floor(100 * confidence))),
    ),
  );
}
