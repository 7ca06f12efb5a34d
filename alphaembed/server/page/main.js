import { label, language, term, translateWhy } from "./words.js";

const SHOWN_ROWS = 500;
const DOUBT_ORDER = ["ambiguous", "none", "matched", "exact"];
const byId = (id) => document.getElementById(id);
const state = { size: null, hits: null, searchError: null, batch: null, batchError: null, working: false };

// Strings become text nodes, so a name can never be read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

async function request(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

const post = (url, body) =>
  request(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
const message = (error) => (error instanceof TypeError ? label("offline") : error.message);

function markedName({ name, differences }) {
  const parts = [...name].map((char, at) => {
    const difference = differences.find(({ name_span: [begin, end] }) => begin <= at && at < end);
    if (!difference) return char;
    const mark = element("mark", difference.typed && difference.field !== "legal_form" ? "changed" : "omitted", char);
    mark.title = term(difference.reason);
    return mark;
  });
  return element("div", "name", ...parts);
}

function figures({ score, confidence }) {
  const meter = element("meter", "");
  meter.value = confidence;
  const sure = element("strong", "", `${label("confidence")} ${Math.round(100 * confidence)}%`);
  return element("div", "figures", sure, meter, `${label("score")} ${score.toFixed(2)}`);
}

const reasons = (texts) => element("ul", "reasons", ...texts.map((text) => element("li", "", text)));

function hitItem(hit) {
  const texts = hit.differences.map(({ field, typed, listed, reason }) => {
    const change = [...new Set([typed, listed].filter(Boolean))].join("→");
    return `${term(field.replace("_", " "))} ${change}: ${term(reason)}`;
  });
  const about = element("div", "about", markedName(hit), reasons([`#${hit.id}`, ...(texts.length ? texts : [term("same name")])]));
  return element("li", "", about, figures(hit));
}

function matchItem(row) {
  const asked = element("div", "asked", element("span", `status ${row.status}`, label(row.status)), row.query);
  const about = element("div", "about", asked);
  if (row.score === null) return element("li", "", about);
  about.append(element("div", row.match ? "name" : "name rejected", row.match ?? row.nearest), reasons(translateWhy(row.why)));
  return element("li", "", about, figures(row));
}

function showSearch() {
  const { hits, searchError } = state;
  const note = !hits ? "" : !hits.length ? label("nothing") : hits[0].confidence < 0.5 ? label("unlikely") : "";
  byId("search-note").textContent = searchError ? message(searchError) : note;
  byId("hits").replaceChildren(...(hits ?? []).map(hitItem));
}

function showBatch() {
  const rows = (state.batch?.matches ?? []).filter((row) => row.query.trim());
  const rank = (row) => DOUBT_ORDER.indexOf(row.status);
  // Among rejected rows the near misses matter most; among accepted ones, the least certain.
  rows.sort((a, b) => rank(a) - rank(b) || (a.match ? 1 : -1) * (a.confidence - b.confidence));
  const counts = DOUBT_ORDER.map((status) => `${label(status)} ${rows.filter((row) => row.status === status).length}`);
  if (rows.length > SHOWN_ROWS) counts.push(`${rows.length - SHOWN_ROWS} ${label("more")}`);
  const summary = state.working ? label("working") : state.batch ? counts.join(" · ") : "";
  byId("batch-note").textContent = state.batchError ? message(state.batchError) : summary;
  byId("matches").replaceChildren(...rows.slice(0, SHOWN_ROWS).map(matchItem));
  byId("match").disabled = state.working;
  byId("download").disabled = !state.batch;
}

function show() {
  document.documentElement.lang = language.english ? "en" : "zh-CN";
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = label(node.dataset.text);
  byId("size").textContent = state.size === null ? "" : `${state.size.toLocaleString()} ${label("names")}`;
  showSearch();
  showBatch();
}

let pending = new AbortController();

async function search() {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const q = byId("query").value.trim();
  try {
    const found = q && (await (await request(`search?${new URLSearchParams({ q, k: 8, explain: true })}`, { signal })).json());
    Object.assign(state, { hits: found ? found.hits : null, searchError: null });
  } catch (error) {
    if (signal.aborted) return;
    Object.assign(state, { hits: null, searchError: error });
  }
  showSearch();
}

async function reportingErrors(work) {
  state.batchError = null;
  try {
    await work();
  } catch (error) {
    state.batchError = error;
  }
  state.working = false;
  showBatch();
}

async function matchColumn() {
  // Blank lines keep their row, so that the download lines up with the column it came from.
  const body = { queries: byId("names").value.trimEnd().split("\n"), explain: true };
  Object.assign(state, { working: true, batch: null });
  showBatch();
  state.batch = { body, ...(await (await post("match", body)).json()) };
}

async function download() {
  const link = element("a", "");
  link.href = URL.createObjectURL(await (await post("match?format=csv", state.batch.body)).blob());
  link.download = "matches.csv";
  link.click();
  URL.revokeObjectURL(link.href);
}

// While an input method is composing, the box holds keystrokes rather than the name.
byId("query").addEventListener("input", (event) => event.isComposing || search());
byId("query").addEventListener("compositionend", search);
byId("match").addEventListener("click", () => reportingErrors(matchColumn));
byId("download").addEventListener("click", () => reportingErrors(download));
byId("language").addEventListener("click", () => {
  language.english = !language.english;
  show();
});

show();
state.size = (await (await request("health")).json()).names;
show();
