// The second screen: confirm the sheet and the columns, then match.

import { Away, preview, server } from "./api.js";
import { asOptions, button, el, fill, select } from "./dom.js";
import { reviewFiles, reviewsPanel } from "./earlier.js";
import { describeError, inLanguage } from "./messages.js";
import { say } from "./words.js";

const field = (label, control, hint) =>
  el("div.field", el("label", { htmlFor: control.id }, label), control, hint && el("small.soft", hint));

/** A first option that asks for a choice, until one is made. */
const promptUnless = (chosen) => (chosen ? [] : [["", say("choose")]]);

function roleOf(header, columns) {
  if (header === columns.name) return "name";
  if (header === columns.key && server.health?.keys) return "key";
  return columns.places.includes(header) ? "place" : null;
}

/** `head` has the first cells of each column. */
function previewTable({ headers, head }, columns) {
  const roles = headers.map((header) => roleOf(header, columns));
  const cell = (tag, role, ...children) => el(role ? `${tag}.as-${role}` : tag, ...children);
  const headings = roles.map((role, column) =>
    cell("th", role, headers[column], role && el("span.pill", say(`role_${role}`))),
  );
  const cellsOf = (row) => roles.map((role, column) => cell("td", role, head[column][row]));
  const rows = head[0].map((_, row) => el("tr", cellsOf(row)));
  return el("div.preview", el("table", el("thead", el("tr", headings)), el("tbody", rows)));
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
    const bar = el("progress#progress", { ariaLabel: say("matching") });
    const percentage = el("span.soft", say("reading"));
    const cancel = button("#cancel", () => running.abort(), say("cancel"));
    form.disabled = true;
    fill(actions, bar, percentage, cancel);
    try {
      await job.match(reviewFiles(), running.signal, (done) => {
        bar.value = done;
        percentage.textContent = `${say("matching")} ${Math.floor(100 * done)}%`;
      });
      if (!signal.aborted) location.hash = `#/review/${about.id}`;
    } catch (error) {
      // It starts again by itself if the server was away, or if this screen is only being redrawn.
      const isStillHere = location.hash === `#/columns/${about.id}`;
      const willResume = isStillHere && (signal.aborted || error instanceof Away);
      if (!willResume) job.update({ matching: false });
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
    const setPlace = (position, header) => {
      const places = [...columns.places];
      places[position] = header;
      choose({ places: places.filter(Boolean) });
    };
    const placeChoice = (place, position) => {
      const free = others.filter((header) => header === place || !columns.places.includes(header));
      if (!free.length) return null;
      const isExtra = position > 0 && !place;
      const options = [["", say(isExtra ? "addPlace" : "noColumn")], ...asOptions(free)];
      return select(`#place-column-${position}`, options, place, (header) => setPlace(position, header));
    };
    const keyOptions = [["", say("noColumn")], ...asOptions(others)];
    return [
      field(
        say("nameColumn"),
        select("#name-column", [...promptUnless(columns.name), ...asOptions(preview.headers)], columns.name, setName),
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
    const focusedId = document.activeElement.id;
    const sheets = [...promptUnless(preview.sheet), ...asOptions(preview.sheets)];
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
          preview.notices.map((notice) => el("li", inLanguage(notice))),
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
    const nextStep = columns.name ? start : form.querySelector("#name-column, #sheet");
    (document.getElementById(focusedId) ?? nextStep)?.focus({ preventScroll: true });
  }

  fill(main, el("section.card", form, actions));
  draw();
  const resume = () => about.matching && !server.away && match();
  signal.addEventListener("abort", () => running?.abort());
  server.addEventListener("change", resume, { signal });
  resume();
}
