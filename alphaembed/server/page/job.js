// One table's way through the page: its file, its columns, its verdicts and a person's choices.
//
// Rows that ask the same question (name, key and place, however they are spelt) share one choice.
// A choice is { accepted, candidate }: the record that was accepted, or the one that was proposed and turned down.
// `results` is the server's overview of the table (see table_job.py), with its verdicts.

import * as api from "./api.js";
import { readAll, write } from "./storage.js";

// A job is stored in parts, each under the key [part, id]. A choice's key also has its question.
const PARTS = ["about", "file", "results", "choice"];

export const isAccepted = ({ status }) => status === "exact" || status === "matched";
export const isSameRecord = (one, other) => one?.id === other?.id && one?.name === other?.name;
// A rebuild may renumber the rows, so a record with a stamp is known by that.
const isUnchanged = (one, other) => one?.name === other?.name && one?.stamp === other?.stamp;

/** Sends a verdict back to review. `reasons` has the fields that say why. */
function reopen(verdict, reasons) {
  const status = isAccepted(verdict) ? "ambiguous" : verdict.status;
  Object.assign(verdict, reasons, { status, decision: "", reopened: true });
}

/**
 * A choice from before the table was matched again, as it stands against the new verdict, or null if it has lapsed.
 * A yes holds while its record is listed, and a no unless another record is proposed in earnest.
 */
function renewed({ accepted, candidate, listedNow }, { status, candidates: [proposed] }) {
  if (accepted) return listedNow ? { accepted, candidate: { ...candidate, ...listedNow } } : null;
  return status === "none" || isUnchanged(proposed, candidate) ? { accepted, candidate: proposed } : null;
}

export class Job {
  // By question.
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
    const [[about], [file], [results], choices] = await Promise.all(PARTS.map((part) => readAll([part, id])));
    if (!about) return null;
    const job = new Job(about, file, results);
    for (const { question, ...choice } of choices) job.choices.set(question, choice);
    return job;
  }

  /** The `about` of each saved job, newest first. */
  static list = async () => (await readAll(["about"])).reverse();
  static forget = (id) => write(PARTS.map((part) => ({ key: [part, id] })));

  /** A file that was chosen but never matched holds no work. */
  static async forgetUnmatched() {
    for (const { id, counts } of await Job.list()) if (!counts) await Job.forget(id);
  }

  /** Saves `about`, and these entries with it. */
  #save(entries = []) {
    const { about, results } = this;
    if (results) about.counts = { rows: results.questions.length, open: this.count((row) => this.isOpen(row)) };
    return write([{ key: ["about", about.id], value: about }, ...entries]);
  }

  #choiceEntry(question) {
    const choice = this.choices.get(question);
    return { key: ["choice", this.about.id, question], value: choice && { question, ...choice } };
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
    return this.#save([{ key: ["file", this.about.id], value: this.file }]);
  }

  /** Nothing changes until every verdict has arrived. Choices that still apply are carried over. */
  async match(reviews, signal, showProgress) {
    const { preview, columns, id } = this.about;
    const source = { sheet: preview.sheet, column: columns.name };
    const hasSameRows = JSON.stringify(source) === JSON.stringify(this.results?.source);
    const earlier = hasSameRows ? [...this.choices] : [];
    const chosen = earlier.filter(([, { accepted }]) => accepted).map(([, { candidate }]) => candidate);
    const request = {
      file: { ...this.file, ...source },
      key: api.server.health?.keys === false ? null : columns.key,
      places: columns.places,
      reviews,
      chosen: chosen.map(({ name, id, stamp = "" }) => [name, id, stamp]),
    };
    let results;
    await api.match(request, signal, (line) => {
      if (results) results.verdicts.push(...line.verdicts);
      else results = { ...line, source, verdicts: [] };
      showProgress(results.verdicts.length / results.count);
    });
    if (!results || results.verdicts.length < results.count) throw new api.Away();

    const choices = hasSameRows ? this.#carryOver(earlier, results) : new Map();
    const hasLapsed = (question, row) => this.choices.has(question) && !choices.has(results.questions[row]);
    results.lapsed = this.results?.questions.filter(hasLapsed).length ?? 0;
    Object.assign(this, { results, choices, view: null });
    this.about.matching = false;
    this.#undoable = [];
    await this.#save([
      { key: ["results", id], value: results },
      { key: ["choice", id] }, // deletes the old choices, whose questions were numbered differently
      ...[...choices.keys()].map((question) => this.#choiceEntry(question)),
    ]);
  }

  /**
   * The `earlier` choices that still hold, by their questions in the new results.
   * A row whose choice does not hold goes back to review, and stays there until it is decided again.
   */
  #carryOver(earlier, results) {
    // The server says how each accepted record is listed today, in the order in which they were sent.
    const listed = results.chosen.values();
    const byOldQuestion = new Map(
      earlier.map(([question, choice]) => [question, { ...choice, listedNow: choice.accepted && listed.next().value }]),
    );
    const choices = new Map();
    results.questions.forEach((question, row) => {
      const verdict = results.verdicts[results.lookups[row]];
      const before = byOldQuestion.get(this.results.questions[row]);
      const choice = before && renewed(before, verdict);
      if (choice) choices.set(question, choice);
      const neededPerson = before || this.verdict(row).reopened;
      if (neededPerson && !choices.has(question)) reopen(verdict, results.if_lapsed);
    });
    return choices;
  }

  /** Gives each row the choice that `choose(verdict)` returns, or takes its choice back if that is null. */
  decide(rows, choose) {
    const changes = new Map(rows.map((row) => [this.results.questions[row], choose(this.verdict(row))]));
    const before = new Map([...changes.keys()].map((question) => [question, this.choices.get(question)]));
    this.#undoable.push({ row: rows[0], before });
    this.#setChoices(changes);
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  /** Returns the row whose decision was taken back. */
  undo() {
    const { row, before } = this.#undoable.pop();
    this.#setChoices(before);
    return row;
  }

  #setChoices(changes) {
    for (const [question, choice] of changes) {
      if (choice) this.choices.set(question, choice);
      else this.choices.delete(question);
    }
    this.about.unsaved = true;
    this.#save([...changes.keys()].map((question) => this.#choiceEntry(question)));
  }

  /** The number that a spreadsheet shows beside a row. Results that an earlier release saved have only positions. */
  rowNumber = (row) => this.results.row_numbers?.[row] ?? row + 1;
  query = (row) => this.results.cells[this.results.headers.indexOf(this.results.source.column)][row];
  verdict = (row) => this.results.verdicts[this.results.lookups[row]];
  choice = (row) => this.choices.get(this.results.questions[row]);

  /** The verdict after the person's choice: what the screen shows and the download holds. */
  outcome(row) {
    const verdict = this.verdict(row);
    const choice = this.choice(row);
    if (!choice) return verdict;
    const why = verdict.if_decided;
    if (!choice.accepted) return { status: "none", decision: "no", why, candidates: verdict.candidates.slice(0, 1) };
    const wasProposed = isSameRecord(choice.candidate, verdict.candidates[0]);
    return {
      status: wasProposed && verdict.status === "exact" ? "exact" : "matched",
      decision: wasProposed ? "yes" : "other",
      why,
      candidates: [{ ...choice.candidate, confidence: 1 }],
    };
  }

  /** True for a row that still needs a person. */
  isOpen(row) {
    const verdict = this.verdict(row);
    return !isAccepted(verdict) && !verdict.decision && !verdict.blank && !this.choice(row);
  }

  /** How many rows pass the test. */
  count = (test) => this.results.questions.reduce((sum, _, row) => (test(row) ? sum + 1 : sum), 0);

  /** Identical rows share an outcome, so each is sent once. */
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
