// The third screen: the rows on one side, the current row on the other, all within reach of the keyboard.

import { candidatesOf, rowDetail, statusPill } from "./detail.js";
import { button, el, fill, onTyped } from "./dom.js";
import { FILTERS, rowsOf } from "./filters.js";
import { isAccepted } from "./job.js";
import { keyHelp, listenForKeys } from "./keys.js";
import { rowList } from "./rows.js";
import { searchBox } from "./search.js";
import { summary } from "./summary.js";
import { say } from "./words.js";

const refusal = ({ candidates }) => ({ accepted: false, candidate: candidates[0] });

export function reviewScreen(main, signal, job) {
  // `view.row` is a row of the table, and `position` is its place among the `rows` that the tab shows.
  const view = job.view ?? { filter: job.count((row) => job.isOpen(row)) ? "open" : "all", text: "", row: null };
  // A row that is decided stays in the list until the tab is chosen again, so that nothing jumps.
  let rows = [];
  let position = 0;

  const top = summary(job, signal);
  const tabs = el("div.tabs", { role: "tablist" });
  const current = el("div");
  const bulkActions = el("span");
  const search = searchBox("#other", signal, { pick: accept });
  const list = rowList(signal, rowItem, () =>
    el("p.empty", say(view.filter === "open" && !view.text ? "nothingLeft" : "noRows")),
  );
  const detail = el("section.card#detail", current, search.node);
  const find = el("input#find", {
    type: "search",
    value: view.text,
    placeholder: say("findRows"),
    ariaLabel: say("findRows"),
  });

  function rowItem(at) {
    const outcome = job.outcome(rows[at]);
    const found = isAccepted(outcome)
      ? outcome.candidates[0].name
      : outcome.status === "ambiguous" && el("span.soft", say("candidateCount", outcome.candidates.length));
    return el(
      "div.row",
      { id: `row-${at}`, role: "option", ariaSelected: at === position, onclick: () => move(at) },
      el("span.number", `${job.rowNumber(rows[at])}`),
      el("span.query", job.query(rows[at])),
      el("span.match", found),
      statusPill(job, rows[at]),
    );
  }

  function move(to) {
    position = Math.max(0, Math.min(to, rows.length - 1));
    view.row = rows[position];
    job.view = view;
    list.show(rows.length, position);
    list.node.setAttribute("aria-activedescendant", `row-${position}`);
    search.lookUp("");
    detail.hidden = !rows.length;
    if (rows.length) fill(current, rowDetail(job, view.row, { accept, reject, clear }));
    detail.scrollTop = 0;
  }

  function showCounts() {
    const tab = ([filter, test]) => {
      const count = el("b", job.count((row) => test(job, row)).toLocaleString("en"));
      return Object.assign(
        button(`#tab-${filter}`, () => showTab(filter), say(filter), count),
        { role: "tab", ariaSelected: filter === view.filter },
      );
    };
    const offersRejectAll = view.filter === "open" || view.filter === "none";
    const unmatched = offersRejectAll
      ? rows.filter((row) => job.isOpen(row) && job.verdict(row).status === "none")
      : [];
    const rejectAll = () => {
      job.decide(unmatched, refusal);
      afterChange(position);
    };
    fill(tabs, Object.entries(FILTERS).map(tab));
    fill(
      bulkActions,
      job.canUndo && button(".quiet#undo", undo, say("key_undo")),
      unmatched.length > 1 && button(".quiet#reject-all", rejectAll, say("rejectAll", unmatched.length)),
    );
  }

  function showRows(row) {
    rows = rowsOf(job, view.filter, view.text);
    showCounts();
    move(rows.indexOf(row));
  }

  function showTab(filter) {
    view.filter = filter;
    showRows();
    list.node.focus();
  }

  function afterChange(to) {
    top.update();
    showCounts();
    move(to);
    list.node.focus({ preventScroll: true });
  }

  /** The position of the next row that waits for a decision. The tab of open rows goes round to its start. */
  function nextUndecided() {
    const waits = (row) => (view.filter === "open" ? job.isOpen(row) : !job.choice(row));
    let next = rows.findIndex((row, at) => at > position && waits(row));
    if (next < 0 && view.filter === "open") next = rows.findIndex(waits);
    return next < 0 ? position : next;
  }

  function decide(choose, { advance = true } = {}) {
    if (!rows.length || job.verdict(view.row).blank) return;
    job.decide([view.row], choose);
    afterChange(advance ? nextUndecided() : position);
  }

  function accept(candidate) {
    if (candidate) decide(() => ({ accepted: true, candidate }));
  }

  function reject() {
    decide(refusal);
  }

  function clear() {
    decide(() => null, { advance: false });
  }

  /** On a row with no match, Y could be meant as "I agree", so it must not accept the rejected name. */
  function acceptProposed() {
    if (!rows.length) return;
    const { status, candidates } = job.outcome(view.row);
    if (status !== "none") accept(candidates[0]);
  }

  function undo() {
    if (!job.canUndo) return;
    const row = job.undo();
    if (!rows.includes(row)) {
      view.filter = job.isOpen(row) ? "open" : "all";
      view.text = find.value = "";
      rows = rowsOf(job, view.filter, "");
    }
    afterChange(rows.indexOf(row));
  }

  function searchOther() {
    if (!rows.length) return;
    if (!search.input.value && !job.verdict(view.row).overlong) search.lookUp(job.query(view.row));
    search.input.select();
  }

  const filters = Object.keys(FILTERS);
  const switchTab = (step) => showTab(filters.at((filters.indexOf(view.filter) + step) % filters.length));
  listenForKeys(signal, {
    step: (count) => move(position + count),
    page: (count) => move(position + count * list.pageSize()),
    switchTab,
    accept: acceptProposed,
    pick: (at) => rows.length && accept(candidatesOf(job, view.row)[at]),
    reject,
    undo,
    search: searchOther,
    download: () => top.download("xlsx"),
    leaveBox: () => list.node.focus(),
  });
  onTyped(find, (text) => {
    view.text = text;
    showRows();
  });
  const heading = el(
    "div.row.heading",
    el("span.number", "#"),
    el("span", say("yourName")),
    el("span.match", say("listedName")),
    el("span"),
  );
  fill(
    main,
    top.node,
    el("div.line.filters", tabs, find),
    el("div.panes", el("section.card.table", heading, list.node), detail),
    el("footer.line", keyHelp(), bulkActions),
  );
  list.node.ariaLabel = say("step_review");
  top.update();
  showRows(view.row);
  list.node.focus();
}
