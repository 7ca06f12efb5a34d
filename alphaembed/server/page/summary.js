// The top of the review: how much is left, the download, and what the person should know about this run.

import { server } from "./api.js";
import { button, el, fill, saveAs } from "./dom.js";
import { describeError, translate } from "./messages.js";
import { say } from "./words.js";

const SHOWN_NOTICES = 200;

function fileName(job, format) {
  const stem = job.about.name.replace(/(-(reviewed|已核对)-[-0-9]+)?\.\w+(\.gz)?$/i, "");
  return `${stem}-${say("reviewedSuffix")}-${new Date().toLocaleDateString("sv")}.${format}`;
}

function notices({ problems, notices, lapsed }) {
  const list = (id, title, texts, open) =>
    texts.length > 0 &&
    el(
      `details.banner#${id}`,
      { open },
      el("summary", say(title, texts.length)),
      el(
        "ul",
        texts.slice(0, SHOWN_NOTICES).map((text) => el("li", translate(text))),
      ),
    );
  return [
    lapsed > 0 && el("p.banner#lapsed", say("lapsed", lapsed)),
    list("problems", "problems", problems, true),
    list("notices", "notices", notices, false),
  ];
}

export function summary(job, signal) {
  const left = el("div.left#left", { role: "status" });
  const note = el("span#download-note", { role: "status" });
  const changed = el("div");
  const buttons = [
    button(".quiet#download-csv", () => download("csv"), "CSV"),
    button(".primary#download", () => download("xlsx"), say("download")),
  ];
  let decisions = 0;

  async function download(format) {
    if (buttons[0].disabled) return;
    const asOf = decisions;
    for (const each of buttons) each.disabled = true;
    fill(note, el("span.working", say("writing")));
    try {
      saveAs(await job.download(format), fileName(job, format));
      if (asOf === decisions) job.update({ unsaved: false });
      fill(note, el("span.soft", say("downloaded")));
    } catch (error) {
      fill(note, el("span.error", describeError(error)));
    }
    for (const each of buttons) each.disabled = false;
  }

  async function matchAgain() {
    await job.update({ matching: true });
    location.hash = `#/columns/${job.about.id}`;
  }

  function showChange() {
    const differs = server.health && server.health.revision !== job.results.revision;
    fill(
      changed,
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
    decisions++;
    if (!buttons[0].disabled) fill(note);
    left.classList.toggle("done", !open);
    fill(
      left,
      open > 0 && el("progress", { max: open + done, value: done }),
      open ? say("left", open) : say("nothingLeft"),
    );
  }

  server.addEventListener("change", showChange, { signal });
  showChange();
  const title = el("h2", job.about.name, el("span.soft", say("rowCount", job.results.questions.length)));
  return { node: [el("div.line.top", title, left, note, buttons), changed, notices(job.results)], update, download };
}
