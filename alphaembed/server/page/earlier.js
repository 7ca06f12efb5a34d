// Workbooks reviewed earlier, whose decisions apply to every table that is matched.

import { asUpload, preview, Refusal } from "./api.js";
import { asOptions, button, el, fileZone, fill, select } from "./dom.js";
import { describeError } from "./messages.js";
import { readAll, write } from "./storage.js";
import { say } from "./words.js";

const changes = new EventTarget();
let reviews = [];

export const loadReviews = async () => (reviews = await readAll(["review"]));
export const reviewFiles = () => reviews.map(({ file }) => file);

/** Whether a file has a `decision` column, by its preview. `decided` counts the filled cells, and may be 0. */
export const isReview = ({ decided }) => Number.isInteger(decided);

/** Stores the review, or deletes it if it has been removed. */
async function save(review) {
  await write([{ key: ["review", review.id], value: reviews.includes(review) ? review : undefined }]);
  changes.dispatchEvent(new Event("change"));
}

export async function addReview(upload, { sheet, headers, names, decided }) {
  if (reviews.some(({ file }) => file.data === upload.data)) return;
  // Ids keep the order of adding, even for several files in one millisecond.
  const id = Math.max(Date.now(), (reviews.at(-1)?.id ?? 0) + 1);
  const review = {
    id,
    file: { ...upload, sheet, column: names[0] ?? headers[0] },
    headers,
    // Whether only one column could hold the names.
    sure: names.length === 1,
    decided,
  };
  reviews.push(review);
  await save(review);
}

/** The preview of the sheet that has the decisions. A person may have added sheets of their own. */
async function findDecisions(upload) {
  const first = await preview(upload);
  if (isReview(first)) return first;
  for (const sheet of first.sheets.filter((sheet) => sheet !== first.sheet)) {
    const other = await preview({ ...upload, sheet }).catch(() => ({}));
    if (isReview(other)) return other;
  }
  throw new Refusal(say("notReviewed", upload.name));
}

function item(review, nameColumn) {
  const { file, headers, sure, decided } = review;
  const choose = (header) => {
    file.column = header;
    save(review);
  };
  const remove = () => {
    reviews = reviews.filter((other) => other !== review);
    save(review);
  };
  const isColumnUnclear = nameColumn && !sure && !headers.includes(nameColumn);
  return el(
    "li",
    el("span.grow", file.name),
    isColumnUnclear && el("label", say("nameColumn"), " ", select("", asOptions(headers), file.column, choose)),
    el("span.soft", say("decisionCount", decided)),
    button(".quiet", remove, say("remove")),
  );
}

export function reviewsPanel(signal, nameColumn) {
  const list = el("ul.files#reviews");
  const note = el("p#review-note", { role: "status" });
  const draw = () =>
    fill(
      list,
      reviews.map((review) => item(review, nameColumn)),
    );

  async function take(files) {
    fill(note, el("span.working", say("reading")));
    const errors = [];
    for (const file of files) {
      try {
        const upload = await asUpload(file);
        await addReview(upload, await findDecisions(upload));
      } catch (error) {
        errors.push(el("span.error", describeError(error)));
      }
    }
    fill(note, errors);
  }

  changes.addEventListener("change", draw, { signal });
  draw();
  return el(
    "section",
    el("h3", say("earlier")),
    list,
    fileZone("#review-files", take, el("span", say("dropReviews")), el("span.soft", say("earlierHint"))),
    note,
  );
}
