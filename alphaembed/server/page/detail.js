// One row under review: what it says, what was found, and the ways to settle it.

import { candidateItem, facts, marked } from "./candidate.js";
import { button, decisionButton, el } from "./dom.js";
import { isAccepted, isSameRecord } from "./job.js";
import { translateReason } from "./messages.js";
import { say } from "./words.js";

export function statusPill(job, row) {
  const outcome = job.outcome(row);
  if (outcome.decision)
    return isAccepted(outcome)
      ? el("span.pill.exact.decided", say("confirmed"))
      : el("span.pill.decided", say("confirmedNone"));
  if (outcome.blank || outcome.overlong)
    return outcome.blank ? el("span.pill", say("blank")) : el("span.pill.none", say("overlong"));
  return el(`span.pill.${outcome.status}`, say(outcome.status));
}

function prompt(job, row) {
  const verdict = job.verdict(row);
  if (job.choice(row)) return say("ask_decided");
  if (verdict.decision) return [say("ask_earlier"), el("span.reason", translateReason(verdict.reason))];
  if (verdict.blank || verdict.overlong) return say(verdict.blank ? "ask_blank" : "ask_overlong");
  const { status, candidates } = verdict;
  const question = !candidates.length ? "nothing" : status === "ambiguous" && candidates.length === 1 ? "one" : status;
  const reason = verdict.reason.replace(/^several records fit(; |$)/, ""); // the question says as much
  return [say(`ask_${question}`), reason && el("span.reason", translateReason(reason))];
}

/** The verdict's candidates, and then any record that the person found by searching. */
export function candidatesOf(job, row) {
  const [{ candidates }, choice] = [job.verdict(row), job.choice(row)];
  return choice?.accepted && !candidates.some((each) => isSameRecord(each, choice.candidate))
    ? [...candidates, { ...choice.candidate, differences: [] }]
    : candidates;
}

export function rowDetail(job, row, { accept, reject, clear }) {
  const { headers, cells, source, questions } = job.results;
  const outcome = job.outcome(row);
  const lookOf = (candidate) =>
    isAccepted(outcome) && isSameRecord(candidate, outcome.candidates[0])
      ? "accepted"
      : outcome.status === "ambiguous"
        ? "possible"
        : "rejected";
  const item = (candidate, at) => {
    const look = lookOf(candidate);
    const label = say(look === "accepted" ? "confirm" : look === "possible" ? "thisOne" : "thisOneAfterAll");
    const settled = look === "accepted" && outcome.decision;
    return candidateItem(candidate, look, {
      pick: !settled && accept,
      shortcut: `${at + 1}`,
      label,
      decided: outcome.decision,
    });
  };
  const candidates = candidatesOf(job, row);
  const differences = outcome.status === "matched" && !outcome.decision ? candidates[0].differences : [];
  const alike = job.count((other) => questions[other] === questions[row]) - 1;
  return [
    el(
      "div.line.soft",
      say("row", job.rowNumber(row)),
      statusPill(job, row),
      alike > 0 && !outcome.blank && el("span", say("alike", alike)),
    ),
    el("h2#asked", marked(job.query(row).trim(), differences, "query_span")),
    facts(headers.map((header, at) => [header, header !== source.column && cells[at][row]])),
    el("p.prompt", prompt(job, row)),
    el("ol#candidates", candidates.map(item)),
    el(
      "div.line",
      !outcome.blank &&
        outcome.decision !== "no" &&
        decisionButton("#reject", reject, say(isAccepted(outcome) ? "wrong" : "notListed"), el("kbd", "N")),
      job.choice(row) && button("#clear", clear, say("clear")),
    ),
  ];
}
