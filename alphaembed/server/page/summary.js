// The top of the review: how much is left, the download, and what the person should know about this run.

import { server } from "./api.js";
import { button, el, fill, saveAs } from "./dom.js";
import { describeError, inLanguage } from "./messages.js";
import { say } from "./words.js";

const SHOWN_NOTICES = 200;
// An extension, and before it the suffix of an earlier download, so that suffixes do not pile up.
const NAME_ENDING = /(-(reviewed|已核对)-[-0-9]+)?\.\w+(\.gz)?$/i;

function fileName(job, format) {
  const today = new Date().toLocaleDateString("sv"); // Swedish writes the local date as 2024-01-31
  return `${job.about.name.replace(NAME_ENDING, "")}-${say("reviewedSuffix")}-${today}.${format}`;
}

/** `kind` is "problems" or "notices". */
function messageList(kind, messages, { open }) {
  if (!messages.length) return null;
  const items = messages.slice(0, SHOWN_NOTICES).map((message) => el("li", inLanguage(message)));
  return el(`details.banner#${kind}`, { open }, el("summary", say(kind, messages.length)), el("ul", items));
}

const notices = ({ problems, notices, lapsed }) => [
  lapsed > 0 && el("p.banner#lapsed", say("lapsed", lapsed)),
  messageList("problems", problems, { open: true }),
  messageList("notices", notices, { open: false }),
];

export function summary(job, signal) {
  const left = el("div.left#left", { role: "status" });
  const note = el("span#download-note", { role: "status" });
  const listChanged = el("div");
  const buttons = [
    button(".quiet#download-csv", () => download("csv"), "CSV"),
    button(".primary#download", () => download("xlsx"), say("download")),
  ];
  // A decision that is made while the file is being written is not in it.
  let changes = 0;
  let isWriting = false;

  function setWriting(writing) {
    isWriting = writing;
    for (const each of buttons) each.disabled = writing;
  }

  async function download(format) {
    if (isWriting) return;
    const changesBefore = changes;
    setWriting(true);
    fill(note, el("span.working", say("writing")));
    try {
      saveAs(await job.download(format), fileName(job, format));
      if (changes === changesBefore) job.update({ unsaved: false });
      fill(note, el("span.soft", say("downloaded")));
    } catch (error) {
      fill(note, el("span.error", describeError(error)));
    }
    setWriting(false);
  }

  async function matchAgain() {
    await job.update({ matching: true });
    location.hash = `#/columns/${job.about.id}`;
  }

  function showListChange() {
    const differs = server.health && server.health.revision !== job.results.revision;
    fill(
      listChanged,
      differs &&
        el(
          "p.banner#changed",
          { role: "status" },
          say("changed"),
          button("#match-again", matchAgain, say("matchAgain")),
        ),
    );
  }

  /** After each decision. */
  function update() {
    const open = job.count((row) => job.isOpen(row));
    const done = job.count((row) => Boolean(job.choice(row)));
    changes++;
    if (!isWriting) fill(note);
    left.classList.toggle("done", !open);
    fill(
      left,
      open > 0 && el("progress", { max: open + done, value: done }),
      open ? say("left", open) : say("nothingLeft"),
    );
  }

  server.addEventListener("change", showListChange, { signal });
  showListChange();
  const title = el("h2", job.about.name, el("span.soft", say("rowCount", job.results.questions.length)));
  return {
    node: [el("div.line.top", title, left, note, buttons), listChanged, notices(job.results)],
    update,
    download,
  };
}
