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

// These tabs put the most urgent rows first. The others keep the file's order.
const SORTED_TABS = ["open", "matched"];

/**
 * From most to least urgent: rows that several records fit (1 to 2), near misses (0 to 1), matches with the least
 * certain first (-1 to 0), and rows that are decided.
 */
function urgency(outcome) {
  const confidence = outcome.candidates[0]?.confidence ?? 0;
  if (outcome.decision) return -2;
  if (isAccepted(outcome)) return -confidence;
  return outcome.status === "ambiguous" ? 1 + confidence : confidence;
}

export function rowsOf(job, filter, text) {
  const wanted = text.trim().toLowerCase();
  const cellHasText = (cell) => cell?.toLowerCase().includes(wanted);
  const rowHasText = (row) =>
    job.results.cells.some((column) => cellHasText(column[row])) || cellHasText(job.outcome(row).candidates[0]?.name);
  const allRows = [...job.results.questions.keys()];
  const rows = allRows.filter((row) => FILTERS[filter](job, row) && (!wanted || rowHasText(row)));
  if (!SORTED_TABS.includes(filter)) return rows;
  return rows
    .map((row) => ({ row, urgency: urgency(job.outcome(row)) }))
    .sort((first, second) => second.urgency - first.urgency)
    .map(({ row }) => row);
}
