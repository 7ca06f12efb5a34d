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
let screenLifetime = new AbortController();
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
    steps.map(([step, href], position) =>
      el(
        "a",
        { ...(href && { href }), ariaCurrent: step === current ? "step" : null },
        el("b", `${position + 1}`),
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

/** The step in the address, or else the furthest that the job has reached. */
function reachableStep(wanted, id) {
  if (!id || !job) return "file";
  return wanted === "review" && job.results ? "review" : "columns";
}

/** A screen's listeners and requests end with its signal. */
async function show() {
  screenLifetime.abort();
  screenLifetime = new AbortController();
  const { signal } = screenLifetime;
  const [, wanted, id] = location.hash.split("/");
  if (id && job?.about.id !== id) job = await Job.open(id);
  if (signal.aborted) return;
  const step = reachableStep(wanted, id);
  document.documentElement.lang = language.tag;
  document.body.className = `on-${step}`;
  byId("language").textContent = say("otherLanguage");
  showServer();
  showSteps(step);
  const main = document.querySelector("main");
  if (step === "file") homeScreen(main, signal, openJob);
  else if (step === "columns") columnsScreen(main, signal, job);
  else reviewScreen(main, signal, job);
}

/** Takes up what another tab has saved, once the person is back in this one. */
async function catchUp() {
  if (!savedElsewhere || !document.hasFocus()) return;
  savedElsewhere = false;
  job = null;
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
// This makes the browser ask before it closes a page whose work is only in memory.
addEventListener("beforeunload", (event) => storage.failed && job?.about.unsaved && event.preventDefault());
server.addEventListener("change", showServer);
storage.addEventListener("change", showServer);
storage.addEventListener("elsewhere", () => {
  savedElsewhere = true;
  catchUp();
});

await Promise.all([watchServer(), loadReviews()]);
show();
