// The second screen: confirm the sheet and the columns, then match.

import { Away, preview, server } from "./api.js";
import { button, el, fill, select } from "./dom.js";
import { reviewFiles, reviewsPanel } from "./earlier.js";
import { describeError, translate } from "./messages.js";
import { say } from "./words.js";

const asOptions = (texts) => texts.map((text) => [text, text]);
const field = (name, control, hint) =>
  el("div.field", el("label", { htmlFor: control.id }, name), control, hint && el("small.soft", hint));

function previewTable({ headers, head }, columns) {
  const roleOf = (header) =>
    header === columns.name
      ? "name"
      : header === columns.key && server.health?.keys
        ? "key"
        : columns.places.includes(header)
          ? "place"
          : "";
  const cell = (tag, header, ...children) => el(roleOf(header) ? `${tag}.as-${roleOf(header)}` : tag, ...children);
  return el(
    "div.preview",
    el(
      "table",
      el(
        "thead",
        el(
          "tr",
          headers.map((header) =>
            cell("th", header, header, roleOf(header) && el("span.pill", say(`role_${roleOf(header)}`))),
          ),
        ),
      ),
      el(
        "tbody",
        head[0].map((_, row) =>
          el(
            "tr",
            headers.map((header, at) => cell("td", header, head[at][row])),
          ),
        ),
      ),
    ),
  );
}

export function columnsScreen(main, signal, job) {
  const { about } = job;
  const form = el("fieldset");
  const actions = el("div.line.actions");
  let running = null;

  function choose(changes) {
    job.update({ columns: { ...about.columns, ...changes } });
    draw();
  }

  async function chooseSheet(sheet) {
    fill(actions, el("span.working", say("reading")));
    try {
      await job.usePreview(await preview({ ...job.file, sheet }));
      draw();
    } catch (error) {
      draw(error);
    }
  }

  async function match() {
    if (running) return;
    running = new AbortController();
    job.update({ matching: true }); // so that a reload, or the server's return, starts it again
    const [bar, share] = [el("progress#progress", { ariaLabel: say("matching") }), el("span.soft", say("reading"))];
    form.disabled = true;
    fill(
      actions,
      bar,
      share,
      button("#cancel", () => running.abort(), say("cancel")),
    );
    try {
      await job.match(reviewFiles(), running.signal, (done) => {
        bar.value = done;
        share.textContent = `${say("matching")} ${Math.floor(100 * done)}%`;
      });
      if (!signal.aborted) location.hash = `#/review/${about.id}`;
    } catch (error) {
      const stillHere = location.hash === `#/columns/${about.id}`;
      if (!stillHere || !(signal.aborted || error instanceof Away)) job.update({ matching: false });
      running = null;
      draw(error.name === "AbortError" ? null : error);
    }
  }

  function columnFields() {
    const { preview, columns } = about;
    const others = preview.headers.filter((header) => header !== columns.name);
    const setName = (name) =>
      choose({
        name,
        key: columns.key === name ? null : columns.key,
        places: columns.places.filter((place) => place !== name),
      });
    const setPlace = (at, header) =>
      choose({ places: Object.assign([...columns.places], { [at]: header }).filter(Boolean) });
    const placeChoice = (place, at) => {
      const free = others.filter((header) => header === place || !columns.places.includes(header));
      const options = [["", say(at && !place ? "addPlace" : "noColumn")], ...asOptions(free)];
      return free.length > 0 && select(`#place-column-${at}`, options, place, (header) => setPlace(at, header));
    };
    const unchosen = columns.name ? [] : [["", say("choose")]];
    const keyOptions = [["", say("noColumn")], ...asOptions(others)];
    return [
      field(
        say("nameColumn"),
        select("#name-column", [...unchosen, ...asOptions(preview.headers)], columns.name, setName),
        !columns.name && say("whichNames"),
      ),
      others.length > 0 && [
        server.health?.keys &&
          field(
            say("keyColumn"),
            select("#key-column", keyOptions, columns.key, (key) => choose({ key: key || null })),
            say("keyHint"),
          ),
        el(
          "div.field",
          el("label", { htmlFor: "place-column-0" }, say("placeColumn")),
          el("div.line", [...columns.places, ""].map(placeChoice)),
          el("small.soft", say("placeHint")),
        ),
      ],
    ];
  }

  function draw(error) {
    if (signal.aborted) return;
    const { preview, columns } = about;
    const focused = document.activeElement.id;
    const sheets = [...(preview.sheet ? [] : [["", say("choose")]]), ...asOptions(preview.sheets)];
    form.disabled = false;
    fill(
      form,
      el("h2", about.name, preview.headers && el("span.soft", say("rowCount", preview.rows))),
      el(
        "div.fields",
        preview.sheets.length > 1 &&
          field(
            say("sheet"),
            select("#sheet", sheets, preview.sheet, chooseSheet),
            !preview.sheet && say("whichSheet"),
          ),
        preview.headers && columnFields(),
      ),
      preview.headers && [
        previewTable(preview, columns),
        preview.resumed && el("p.soft", say("resumed", preview.decided)),
        el(
          "ul.notices",
          preview.notices.map((notice) => el("li", translate(notice))),
        ),
      ],
      reviewsPanel(signal, columns.name),
    );
    const start = button(".primary#match", match, say(job.results ? "matchAgain" : "match"));
    start.disabled = !columns.name;
    fill(
      actions,
      start,
      error
        ? el("span.error", { role: "alert" }, describeError(error))
        : job.choices.size > 0 && el("span.soft", say("choicesKept")),
    );
    (document.getElementById(focused) ?? (columns.name ? start : form.querySelector("#name-column, #sheet")))?.focus({
      preventScroll: true,
    });
  }

  fill(main, el("section.card", form, actions));
  draw();
  const resume = () => about.matching && !server.away && match();
  signal.addEventListener("abort", () => running?.abort());
  server.addEventListener("change", resume, { signal });
  resume();
}
