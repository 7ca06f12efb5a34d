// Chooses the screen from the address, and draws what every screen shares.

import { server, watchServer } from "./api.js";
import { columnsScreen } from "./columns.js";
import { el, fill } from "./dom.js";
import { loadReviews } from "./earlier.js";
import { homeScreen } from "./home.js";
import { Job } from "./job.js";
import { reviewScreen } from "./review.js";
import { storage } from "./storage.js";
import { language, say } from "./words.js";

const byId = (id) => document.getElementById(id);
let job = null;
let leaving = new AbortController();
let savedElsewhere = false;

function showServer() {
  const { away, health } = server;
  fill(byId("size"), health && say("listSize", health.names));
  fill(
    byId("banners"),
    away && el("p.banner.bad#away", say("away")),
    !away && health?.stale && el("p.banner#stale", say("stale")),
    storage.failed && el("p.banner.bad#unstored", say("unstored")),
  );
}

function showSteps(current) {
  const steps = [
    ["file", "#/"],
    ["columns", job && `#/columns/${job.about.id}`],
    ["review", job?.results && `#/review/${job.about.id}`],
  ];
  fill(
    byId("steps"),
    steps.map(([step, href], at) =>
      el(
        "a",
        { ...(href && { href }), ariaCurrent: step === current ? "step" : null },
        el("b", `${at + 1}`),
        say(`step_${step}`),
      ),
    ),
  );
}

function openJob(opened) {
  job = opened;
  if (job) location.hash = `#/columns/${job.about.id}`;
  else show();
}

/** A screen's listeners and requests end with its signal. */
async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [, asked, id] = location.hash.split("/");
  if (id && job?.about.id !== id) job = await Job.open(id);
  if (signal.aborted) return;
  const step = !id || !job ? "file" : asked === "review" && job.results ? "review" : "columns";
  document.documentElement.lang = language.tag;
  document.body.className = `on-${step}`;
  byId("language").textContent = say("otherLanguage");
  showServer();
  showSteps(step);
  const main = document.querySelector("main");
  if (step === "file") homeScreen(main, signal, openJob);
  else (step === "review" ? reviewScreen : columnsScreen)(main, signal, job);
}

async function catchUp() {
  if (!savedElsewhere || !document.hasFocus()) return;
  [savedElsewhere, job] = [false, null];
  await loadReviews();
  show();
}

byId("language").onclick = () => {
  language.toggle();
  show();
};
addEventListener("hashchange", show);
addEventListener("focus", catchUp);
// A file that misses its zone must not take the browser away from the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
addEventListener("beforeunload", (event) => storage.failed && job?.about.unsaved && event.preventDefault());
server.addEventListener("change", showServer);
storage.addEventListener("change", showServer);
storage.addEventListener("elsewhere", () => {
  savedElsewhere = true;
  catchUp();
});

await Promise.all([watchServer(), loadReviews()]);
show();
