// Talks to the server, and keeps track of whether it is there and which list it serves.

import { say } from "./words.js";

const HEALTH_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 10_000;
const SEARCH_HITS = 8;
export const MAX_FILE_MIB = 32;

/** The server cannot be reached. */
export class Away extends Error {}

/** A file or request that cannot be used. `reason` is a message of the server's, or the page's own words. */
export class Refusal extends Error {
  constructor(reason) {
    super();
    this.reason = reason;
  }
}

/** Fires "change" when `away` or `health` does. */
export const server = Object.assign(new EventTarget(), { away: false, health: null });

function report({ away, health = server.health }) {
  if (away === server.away && JSON.stringify(health) === JSON.stringify(server.health)) return;
  Object.assign(server, { away, health });
  server.dispatchEvent(new Event("change"));
}

async function errorOf(response) {
  const { message, detail } = await response.json().catch(() => ({}));
  if (message?.en) return new Refusal(message);
  const isFromProxy = !detail && response.status > 500;
  return isFromProxy ? new Away() : new Error(detail ?? `HTTP ${response.status}`);
}

/** A lost connection looks the same whether it is lost before the answer or in the middle of it. */
async function call(url, options, read) {
  try {
    const response = await fetch(url, options);
    if (!response.ok) throw await errorOf(response);
    return await read(response);
  } catch (error) {
    // Browsers report a network failure as a TypeError.
    const isAway = error instanceof TypeError || error instanceof Away || error.name === "TimeoutError";
    if (!isAway) throw error;
    report({ away: true });
    throw new Away();
  }
}

const json = (response) => response.json();
const posting = (body, signal) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
  signal,
});

export async function watchServer() {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  await call("health", { signal, cache: "no-store" }, json).then(
    (health) => report({ away: false, health }),
    () => report({ away: true }),
  );
  setTimeout(watchServer, HEALTH_MILLISECONDS);
}

export function search(query, signal) {
  const parameters = new URLSearchParams({ q: query, k: SEARCH_HITS, prefix: true, explain: true, details: true });
  return call(`search?${parameters}`, { signal }, json);
}

export const preview = (file) => call("review/preview", posting(file), json);

export const download = (body) => call("review/download", posting(body), (response) => response.blob());

/** The answer is JSON Lines. `takeLine` gets each line as it arrives. */
export const match = (body, signal, takeLine) =>
  call("review/match", posting(body, signal), async (response) => {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      // Only the new piece is split, since one line may be many megabytes long.
      const lines = piece.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop();
      for (const line of lines.map((text) => JSON.parse(text))) {
        if (line.message) throw new Refusal(line.message);
        takeLine(line);
      }
    }
  });

/** A copy of the file as the server takes it, which stays the same if the file is later changed or moved. */
export function asUpload(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_FILE_MIB * 2 ** 20) throw new Refusal(say("fileTooLarge", file.name, MAX_FILE_MIB));
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Refusal(say("fileUnreadable", file.name, reader.error.name)));
    reader.readAsDataURL(file);
  });
}
