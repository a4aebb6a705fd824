// Reads and changes a document's local or session storage.

/* exported useStorage */

/** @param {{kind: string, set: Record<string, string> | null, clear: boolean}} request */
function useStorage({ kind, set, clear }) {
  try {
    const storage = kind === "local" ? localStorage : sessionStorage;
    if (clear) storage.clear();
    for (const [key, value] of Object.entries(set ?? {})) storage.setItem(key, value);
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
    return { values: Object.fromEntries(keys.map((key) => [key, storage.getItem(key)])) };
  } catch (error) {
    return { refusal: /** @type {Error} */ (error).name };
  }
}
