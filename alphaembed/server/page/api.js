// Talks to the server, and keeps track of whether it is there and which list it serves.

const HEALTH_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 10_000;
export const MAX_FILE_MIB = 32;

export class Away extends Error {}

/** Fires "change" when `away` or `health` does. */
export const server = Object.assign(new EventTarget(), { away: false, health: null });

function report(away, health = server.health) {
  if (away === server.away && JSON.stringify(health) === JSON.stringify(server.health)) return;
  Object.assign(server, { away, health });
  server.dispatchEvent(new Event("change"));
}

/** A lost connection looks the same whether it is lost before the answer or in the middle of it. */
async function call(url, options, read) {
  try {
    const response = await fetch(url, options);
    if (response.ok) return await read(response);
    const { detail } = await response.json().catch(() => ({}));
    if (!detail && response.status > 500) throw new Away(); // a proxy's answer
    throw new Error(detail ?? `HTTP ${response.status}`);
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof Away || error.name === "TimeoutError")) throw error;
    report(true);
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
    (health) => report(false, health),
    () => report(true),
  );
  setTimeout(watchServer, HEALTH_MILLISECONDS);
}

export const search = (q, signal) =>
  call(`search?${new URLSearchParams({ q, k: 8, prefix: true, explain: true, details: true })}`, { signal }, json);

export const preview = (file) => call("review/preview", posting(file), json);

export const download = (body) => call("review/download", posting(body), (response) => response.blob());

export const match = (body, signal, take) =>
  call("review/match", posting(body, signal), async (response) => {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let piece; (piece = (await reader.read()).value);) {
      const lines = piece.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop();
      for (const line of lines.map((text) => JSON.parse(text))) {
        if (line.detail) throw new Error(line.detail);
        take(line);
      }
    }
  });

/** A copy of the file as the server takes it, which stays the same if the file is later changed or moved. */
export function asUpload(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_FILE_MIB << 20)
      throw new Error(`${file.name}: the contents pass the limit of ${MAX_FILE_MIB} MiB; split the file`);
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`cannot read ${file.name}: ${reader.error.name}`));
    reader.readAsDataURL(file);
  });
}
