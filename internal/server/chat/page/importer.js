// The dialog that imports an API, after a preview.

import { loadOptions } from "./choices.js";
import { byID, make } from "./dom.js";
import { call } from "./server.js";

const LARGEST_FILE = 800_000;

const form = byID("import-form");
const { url, file, collection, baseUrl, commit, close } = form.elements;

/**
 * @param {any} report
 * @param {boolean} preview
 */
function describe(report, preview) {
  const notes = [
    ...report.conflicts.map((/** @type {{name: string, renamed: string}} */ { name, renamed }) => `Conflict: ${name} is taken, so that tool is ${renamed}.`),
    ...report.blockers.map((/** @type {string} */ blocker) => `Blocker: ${blocker}`),
    ...report.warnings.map((/** @type {string} */ warning) => `Warning: ${warning}`),
  ];
  const headline = `${preview ? "Would import" : "Imported"} ${report.tools} tools: ${report.added} new, ${report.updated} updated, ${report.removed} removed.`;
  return [make("p", {}, headline), make("ul", {}, ...notes.map((note) => make("li", {}, note)))];
}

form.addEventListener("submit", async (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const preview = event.submitter !== commit;
  const [picked] = file.files;
  byID("report").replaceChildren("Reading…");
  commit.disabled = true;
  try {
    if (picked?.size > LARGEST_FILE) throw new Error("This file is too large to send from here. Give its address, or run awr api import.");
    const source = { url: url.value, name: picked?.name, content: await picked?.text() };
    const report = await call("/api/ai-chat/import", { ...source, collection: collection.value, baseUrl: baseUrl.value, preview });
    byID("report").replaceChildren(...describe(report, preview));
    commit.disabled = !preview || !report.ready;
    await loadOptions();
  } catch (error) {
    byID("report").replaceChildren(make("p", { className: "error" }, /** @type {Error} */ (error).message));
  }
});
form.addEventListener("input", () => (commit.disabled = true));
close.addEventListener("click", () => byID("import").close());
byID("open-import").addEventListener("click", () => byID("import").showModal());
