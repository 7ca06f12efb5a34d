// The first screen: take a table, go on with an earlier one, or look one name up.

import { asUpload, MAX_FILE_MIB, preview } from "./api.js";
import { button, el, fileZone, fill } from "./dom.js";
import { addReview, isReview, reviewsPanel } from "./earlier.js";
import { Job } from "./job.js";
import { describeError } from "./messages.js";
import { searchBox } from "./search.js";
import { language, say } from "./words.js";

// A text box is slow to take more than this.
const LONG_PASTE = 20_000;
// What is in the two boxes outlives the screen, which is drawn again when the language changes.
const typed = { cells: "", query: "" };
const QUOTED_CELL_OR_EMPTY_LINE = /(?<=^|\t)"(?:[^"]|"")*"(?=\t|$)|^$/gm;

/** Only tabs separate pasted cells. An empty line outside quotes is an empty cell, so that the rows still line up. */
function pastedFile(text) {
  const cells = text
    .replaceAll("\r\n", "\n")
    .replace(/\n+$/, "")
    .replace(QUOTED_CELL_OR_EMPTY_LINE, (quoted) => quoted || '""');
  return new File([`sep=\t\n${cells}\n`], `${say("pasted")}.tsv`);
}

export function homeScreen(main, signal, openJob) {
  const note = el("p#file-note", { role: "status" });
  const saved = el("section#saved");

  /** Of several files, those that hold decisions are earlier reviews. */
  async function take(files) {
    if (!files.length) return;
    fill(note, el("span.working", say("reading")));
    try {
      const read = [];
      for (const upload of await Promise.all(files.map(asUpload)))
        read.push({ upload, preview: await preview(upload) });
      const reviews = read.length > 1 ? read.filter((file) => isReview(file.preview)) : [];
      const tables = read.filter((file) => !reviews.includes(file));
      if (tables.length > 1) return fill(note, el("span.error", say("oneTable")));
      for (const review of reviews) await addReview(review.upload, review.preview);
      fill(note);
      if (!tables.length || signal.aborted) return;
      await Job.forgetUnmatched();
      openJob(await Job.create(tables[0].upload, tables[0].preview));
    } catch (error) {
      fill(note, el("span.error", describeError(error)));
    }
  }

  async function forget({ id, unsaved }) {
    if (unsaved && !confirm(say("confirmForget"))) return;
    await Job.forget(id);
    openJob(null);
  }

  function savedItem(about) {
    const begun = new Date(Number(about.id)).toLocaleDateString(language.tag); // a job's id is when it was begun
    return el(
      "li",
      el("a.grow", { href: `#/review/${about.id}` }, about.name),
      el("span.soft", `${begun} · ${say("savedCounts", about.counts.rows, about.counts.open)}`),
      about.unsaved && el("span.pill.ambiguous", say("notDownloaded")),
      button(".quiet", () => forget(about), say("delete")),
    );
  }

  Job.list().then((all) => {
    const items = all.filter(({ counts }) => counts).map(savedItem);
    if (items.length) fill(saved, el("h3", say("saved")), el("ul.files", items));
  });

  const cells = el("textarea#names", {
    rows: 2,
    spellcheck: false,
    value: typed.cells,
    placeholder: say("pasteHint"),
    ariaLabel: say("pasteHint"),
  });
  const takeText = (text) => text.trim() && take([pastedFile(text)]);
  cells.oninput = () => (typed.cells = cells.value);
  cells.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) takeText(cells.value);
  };

  function onPaste(event) {
    const text = event.clipboardData.getData("text/plain");
    const staysInItsBox = event.target.type === "search" || (event.target === cells && text.length < LONG_PASTE);
    if (staysInItsBox) return;
    event.preventDefault();
    // Excel puts a picture of the cells beside their text, so text comes before files.
    if (text) takeText(text);
    else take([...event.clipboardData.files]);
  }

  /** A file may be dropped anywhere. A zone takes its own. */
  function onDrop(event) {
    if (!event.target.closest?.(".zone")) take([...event.dataTransfer.files]);
  }

  addEventListener("paste", onPaste, { signal });
  addEventListener("drop", onDrop, { signal });

  const search = searchBox("#query", signal, { text: typed.query, typed: (text) => (typed.query = text) });
  fill(
    main,
    el(
      "section.card",
      el("h2", say("matchTable")),
      el("p.soft", say("matchTableHint")),
      fileZone(
        ".large#table-file",
        take,
        el("strong", say("dropTable")),
        el("span.soft", say("dropLimits", MAX_FILE_MIB)),
      ),
      note,
      el(
        "div.line",
        cells,
        button("#use-pasted", () => takeText(cells.value), say("next")),
      ),
      reviewsPanel(signal),
      saved,
    ),
    el(
      "section.card",
      el("h2", el("label", { htmlFor: "query" }, say("findCompany"))),
      el("p.soft", say("findCompanyHint")),
      search.node,
    ),
  );
}
