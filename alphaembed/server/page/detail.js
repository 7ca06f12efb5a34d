// One row under review: what it says, what was found, and the ways to settle it.

import { candidateItem, facts, marked } from "./candidate.js";
import { button, decisionButton, el } from "./dom.js";
import { isAccepted, isSameRecord } from "./job.js";
import { describeReasons } from "./messages.js";
import { say } from "./words.js";

const BUTTON_WORDS = { accepted: "confirm", possible: "thisOne", rejected: "thisOneAfterAll" };

export function statusPill(job, row) {
  const outcome = job.outcome(row);
  if (outcome.decision && isAccepted(outcome)) return el("span.pill.exact.decided", say("confirmed"));
  if (outcome.decision) return el("span.pill.decided", say("confirmedNone"));
  if (outcome.blank) return el("span.pill", say("blank"));
  if (outcome.overlong) return el("span.pill.none", say("overlong"));
  return el(`span.pill.${outcome.status}`, say(outcome.status));
}

function question({ decision, blank, overlong, status, candidates }) {
  if (decision) return say("ask_earlier");
  if (blank) return say("ask_blank");
  if (overlong) return say("ask_overlong");
  if (!candidates.length) return say("ask_nothing");
  if (status === "ambiguous" && candidates.length === 1) return say("ask_one");
  return say(`ask_${status}`);
}

function prompt(job, row) {
  if (job.choice(row)) return say("ask_decided");
  const verdict = job.verdict(row);
  const hasNoName = !verdict.decision && (verdict.blank || verdict.overlong);
  // The question already says that several fit.
  const reasons = !hasNoName && describeReasons(verdict, "SEVERAL_FIT");
  return [question(verdict), reasons && el("span.reason", reasons)];
}

/** The verdict's candidates, and then any record that the person found by searching. */
export function candidatesOf(job, row) {
  const { candidates } = job.verdict(row);
  const choice = job.choice(row);
  const wasSearchedFor = choice?.accepted && !candidates.some((each) => isSameRecord(each, choice.candidate));
  return wasSearchedFor ? [...candidates, { ...choice.candidate, differences: [] }] : candidates;
}

function lookOf(candidate, outcome) {
  if (isAccepted(outcome) && isSameRecord(candidate, outcome.candidates[0])) return "accepted";
  return outcome.status === "ambiguous" ? "possible" : "rejected";
}

export function rowDetail(job, row, { accept, reject, clear }) {
  const { headers, cells, source, questions } = job.results;
  const outcome = job.outcome(row);
  const candidates = candidatesOf(job, row);
  const items = candidates.map((candidate, position) => {
    const look = lookOf(candidate, outcome);
    const isConfirmed = look === "accepted" && outcome.decision;
    return candidateItem(candidate, look, {
      pick: !isConfirmed && accept,
      shortcut: `${position + 1}`,
      label: say(BUTTON_WORDS[look]),
      decided: outcome.decision,
    });
  });
  const differences = outcome.status === "matched" && !outcome.decision ? candidates[0].differences : [];
  const identicalRows = job.count((other) => questions[other] === questions[row]) - 1;
  const canReject = !outcome.blank && outcome.decision !== "no";
  return [
    el(
      "div.line.soft",
      say("row", job.rowNumber(row)),
      statusPill(job, row),
      identicalRows > 0 && !outcome.blank && el("span", say("alike", identicalRows)),
    ),
    el("h2#row-query", marked(job.query(row).trim(), differences, "query_span")),
    facts(headers.map((header, column) => [header, header !== source.column && cells[column][row]])),
    el("p.prompt", prompt(job, row)),
    el("ol#candidates", items),
    el(
      "div.line",
      canReject && decisionButton("#reject", reject, say(isAccepted(outcome) ? "wrong" : "notListed"), el("kbd", "N")),
      job.choice(row) && button("#clear", clear, say("clear")),
    ),
  ];
}
