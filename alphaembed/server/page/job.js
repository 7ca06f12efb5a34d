// One table's way through the page: its file, its columns, its verdicts and a person's choices.
//
// Rows that ask the same question (name, key and place, however they are spelt) share one choice.
// A choice is { accepted, candidate }: the record that was accepted, or the one that was proposed and turned down.

import * as api from "./api.js";
import { readAll, write } from "./storage.js";

export const isAccepted = ({ status }) => status === "exact" || status === "matched";
export const isSameRecord = (a, b) => a?.id === b?.id && a?.name === b?.name;
// A rebuild may renumber the rows, so a record with a stamp is known by that.
const isUnchanged = (a, b) => a?.name === b?.name && a?.stamp === b?.stamp;

function reopen(verdict) {
  const reason = "its decision cannot be followed: the list has changed";
  const status = isAccepted(verdict) ? "ambiguous" : verdict.status;
  Object.assign(verdict, { status, decision: "", reason, why: reason, reopened: true });
}

export class Job {
  choices = new Map();
  #undoable = [];

  /** `about` is small and changes often; `file` and `results` are large. */
  constructor(about, file, results = null) {
    Object.assign(this, { about, file, results });
  }

  static async create(file, preview) {
    const job = new Job({ id: `${Date.now()}`, name: file.name, unsaved: false }, file);
    await job.usePreview(preview);
    return job;
  }

  static async open(id) {
    const [[about], [file], [results], choices] = await Promise.all(
      ["about", "file", "results", "choice"].map((part) => readAll([part, id])),
    );
    if (!about) return null;
    const job = new Job(about, file, results);
    for (const { question, ...choice } of choices) job.choices.set(question, choice);
    return job;
  }

  static list = async () => (await readAll(["about"])).reverse();
  static forget = (id) => write(["about", "file", "results", "choice"].map((part) => [[part, id]]));

  #save(...entries) {
    const { about } = this;
    if (this.results)
      about.counts = { rows: this.results.questions.length, open: this.count((row) => this.isOpen(row)) };
    return write([[["about", about.id], about], ...entries.flat()]);
  }

  update(changes) {
    Object.assign(this.about, changes);
    return this.#save();
  }

  /** The tab and the row in view are this browser tab's own affair. */
  get view() {
    return JSON.parse(sessionStorage.getItem(this.about.id));
  }

  set view(view) {
    sessionStorage.setItem(this.about.id, JSON.stringify(view));
  }

  usePreview(preview) {
    const only = (headers) => (headers?.length === 1 ? headers[0] : null);
    const columns = { name: only(preview.names), key: only(preview.keys), places: preview.places ?? [] };
    Object.assign(this.about, { preview, columns });
    return this.#save([[["file", this.about.id], this.file]]);
  }

  /** Nothing changes until every verdict has arrived. Choices that still apply are carried over. */
  async match(reviews, signal, progress) {
    const { preview, columns, id } = this.about;
    const source = { sheet: preview.sheet, column: columns.name };
    const sameSource = JSON.stringify(source) === JSON.stringify(this.results?.source);
    const carried = sameSource ? [...this.choices] : [];
    const request = {
      file: { ...this.file, ...source },
      key: api.server.health?.keys === false ? null : columns.key,
      places: columns.places,
      reviews,
      chosen: carried.flatMap(([, { accepted, candidate }]) => (accepted ? [[candidate.name, candidate.id, candidate.stamp ?? ""]] : [])),
    };
    let results;
    await api.match(request, signal, (line) => {
      results ??= { ...line, source, verdicts: [] };
      results.verdicts.push(...(line.verdicts ?? []));
      progress(results.verdicts.length / results.count);
    });
    if (!results || results.verdicts.length < results.count) throw new api.Away();
    const choices = this.#carryOver(carried, sameSource, results);
    results.lapsed =
      this.results?.questions.filter(
        (question, row) => this.choices.has(question) && !choices.has(results.questions[row]),
      ).length ?? 0;
    Object.assign(this, { results, choices, view: null });
    this.about.matching = false;
    this.#undoable = [];
    await this.#save([[["results", id], results], [["choice", id]]], this.#entries([...choices.keys()]));
  }

  /**
   * A yes holds while its record is listed, and a no unless another record is now proposed in earnest.
   * A row whose choice does not hold goes back to review, and stays there until it is decided again.
   */
  #carryOver(carried, sameSource, { chosen, questions, lookups, verdicts }) {
    const listed = chosen.values();
    const before = new Map(
      carried.map(([question, choice]) => [
        question,
        choice.accepted ? { ...choice, now: listed.next().value } : choice,
      ]),
    );
    const choices = new Map();
    questions.forEach((question, row) => {
      const { accepted, candidate, now } = before.get(this.results?.questions[row]) ?? {};
      const verdict = verdicts[lookups[row]];
      const { status, candidates } = verdict;
      if (accepted && now) choices.set(question, { accepted, candidate: { ...candidate, ...now } });
      if (accepted === false && (status === "none" || isUnchanged(candidates[0], candidate))) {
        choices.set(question, { accepted, candidate: candidates[0] });
      }
      const hadView = accepted !== undefined || (sameSource && this.verdict(row).reopened);
      if (hadView && !choices.has(question)) reopen(verdict);
    });
    return choices;
  }

  #entries = (questions) =>
    questions.map((question) => [
      ["choice", this.about.id, question],
      this.choices.get(question) && { question, ...this.choices.get(question) },
    ]);

  /** Gives each row the choice that `choose(verdict)` returns, or takes its choice back. */
  decide(rows, choose) {
    const changes = [...new Map(rows.map((row) => [this.results.questions[row], choose(this.verdict(row))]))];
    this.#undoable.push({ row: rows[0], before: changes.map(([question]) => [question, this.choices.get(question)]) });
    this.#set(changes);
  }

  /** The number that a spreadsheet shows beside a row. Results that an earlier release saved have only positions. */
  rowNumber(row) {
    return this.results.row_numbers?.[row] ?? row + 1;
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  /** Returns the row whose decision was taken back. */
  undo() {
    const { row, before } = this.#undoable.pop();
    this.#set(before);
    return row;
  }

  #set(changes) {
    for (const [question, choice] of changes)
      choice ? this.choices.set(question, choice) : this.choices.delete(question);
    this.about.unsaved = true;
    this.#save(this.#entries(changes.map(([question]) => question)));
  }

  query = (row) => this.results.cells[this.results.headers.indexOf(this.results.source.column)][row];
  verdict = (row) => this.results.verdicts[this.results.lookups[row]];
  choice = (row) => this.choices.get(this.results.questions[row]);

  /** The verdict after the person's choice: what the screen shows and the download holds. */
  outcome(row) {
    const verdict = this.verdict(row);
    const choice = this.choice(row);
    if (!choice) return verdict;
    const { accepted } = choice;
    const candidate = accepted ? { ...choice.candidate, confidence: 1 } : verdict.candidates[0];
    const proposed = isSameRecord(candidate, verdict.candidates[0]);
    return {
      status: !accepted ? "none" : proposed && verdict.status === "exact" ? "exact" : "matched",
      decision: !accepted ? "no" : proposed ? "yes" : "other",
      why: verdict.if_decided ?? "decided",
      candidates: candidate ? [candidate] : [],
    };
  }

  /** True for a row that still needs a person. */
  isOpen(row) {
    const verdict = this.verdict(row);
    return !isAccepted(verdict) && !verdict.decision && !verdict.blank && !this.choice(row);
  }

  count = (test) => this.results.questions.reduce((sum, _, row) => sum + test(row), 0);

  download(format) {
    const { source, kept, lookups } = this.results;
    const rowOfEach = new Map(lookups.map((lookup, row) => [lookup, row]));
    const stamps = {};
    const outcomes = [...rowOfEach.values()].map((row) => {
      const outcome = this.outcome(row);
      const { status, decision, why, candidates } = outcome;
      const hits = candidates.map(({ name, id, score, confidence }) => [name, id, score, confidence]);
      for (const { id, stamp } of candidates) if (stamp) stamps[id] = stamp;
      return { status, decision, why, hits, kept: isAccepted(outcome) ? candidates[0].kept : null };
    });
    return api.download({ file: { ...this.file, ...source }, format, kept, lookups, outcomes, stamps });
  }
}
