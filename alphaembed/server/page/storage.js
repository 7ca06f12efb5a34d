// Keeps the work in this browser, so that it survives a reload.
// Keys are arrays, and a shorter one stands for all that begin with it.

const STORE = "work";
const otherTabs = new BroadcastChannel("alphaembed");

/** Fires "change" once saving has failed, and "elsewhere" when another tab has saved something. */
export const storage = Object.assign(new EventTarget(), { failed: false });
otherTabs.onmessage = () => storage.dispatchEvent(new Event("elsewhere"));

const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("alphaembed");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

// IndexedDB sorts an array after every number and string, so this range ends after the last longer key.
const under = (key) => IDBKeyRange.bound(key, [...key, []]);

async function transact(mode, act) {
  try {
    const transaction = (await database).transaction(STORE, mode);
    const request = act(transaction.objectStore(STORE));
    transaction.commit();
    await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
    return request?.result;
  } catch {
    storage.failed = true; // the work goes on in memory
    storage.dispatchEvent(new Event("change"));
  }
}

export const readAll = async (key) => (await transact("readonly", (store) => store.getAll(under(key)))) ?? [];

/** Writes each { key, value }, all or none. An entry without a value deletes what is under its key. */
export async function write(entries) {
  if (storage.failed) return; // later writes might not fit what the failed one left
  await transact("readwrite", (store) => {
    for (const { key, value } of entries) {
      if (value === undefined) store.delete(under(key));
      else store.put(value, key);
    }
  });
  otherTabs.postMessage("saved");
}
