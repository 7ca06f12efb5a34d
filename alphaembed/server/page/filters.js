// Which rows each tab of the review shows, and in what order.

import { isAccepted } from "./job.js";

const hasStatus = (status) => (job, row) => job.outcome(row).status === status;

export const FILTERS = {
  open: (job, row) => job.isOpen(row),
  ambiguous: hasStatus("ambiguous"),
  none: hasStatus("none"),
  matched: hasStatus("matched"),
  exact: hasStatus("exact"),
  decided: (job, row) => Boolean(job.outcome(row).decision),
  all: () => true,
};

/** Among doubts the near misses matter most, and among matches the least certain. Other tabs keep the file's order. */
function urgency(job, row) {
  const outcome = job.outcome(row);
  const confidence = outcome.candidates[0]?.confidence ?? 0;
  if (outcome.decision) return -2;
  return isAccepted(outcome) ? -confidence : confidence + (outcome.status === "ambiguous");
}

export function rowsOf(job, filter, text) {
  const wanted = text.trim().toLowerCase();
  const has = (cell) => cell?.toLowerCase().includes(wanted);
  const contains = (row) =>
    job.results.cells.some((column) => has(column[row])) || has(job.outcome(row).candidates[0]?.name);
  const rows = [...job.results.questions.keys()].filter(
    (row) => FILTERS[filter](job, row) && (!wanted || contains(row)),
  );
  if (filter !== "open" && filter !== "matched") return rows;
  return rows
    .map((row) => [urgency(job, row), row])
    .sort(([a], [b]) => b - a)
    .map(([, row]) => row);
}
