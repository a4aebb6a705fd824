// The dialog that imports an API, after a preview.

import { loadOptions } from "./choices.js";
import { byID } from "./dom.js";
import { make } from "./make.js";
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
    ...(report.removes.length > 0 ? [`${preview ? "Would remove" : "Removed"}: ${report.removes.join(", ")}`] : []),
    ...report.conflicts.map((/** @type {{name: string, renamed: string}} */ { name, renamed }) => `Conflict: ${name} is taken, so that tool is ${renamed}.`),
    ...report.blockers.map((/** @type {string} */ blocker) => `Blocker: ${blocker}`),
    ...report.warnings.map((/** @type {string} */ warning) => `Warning: ${warning}`),
  ];
  const headline = `${preview ? "Would import" : "Imported"} ${report.tools} ${report.tools === 1 ? "tool" : "tools"}: ${report.added} new, ${report.updated} updated, ${report.removed} removed.`;
  const names = make("p", { className: "tools", tabIndex: 0 }, make("code", {}, report.names.join(", ")));
  return [make("p", {}, headline, preview ? "" : ` The chat now uses ${report.collection}.`), names, make("ul", {}, ...notes.map((note) => make("li", {}, note)))];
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
    if (!preview) await loadOptions(report.collection);
  } catch (error) {
    byID("report").replaceChildren(make("p", { className: "error" }, /** @type {Error} */ (error).message));
  }
});
// Only one source is filled in at a time, so that what is shown is what is read.
url.addEventListener("input", () => (file.value = ""));
file.addEventListener("input", () => (url.value = ""));
form.addEventListener("input", () => (commit.disabled = true));
close.addEventListener("click", () => byID("import").close());
byID("open-import").addEventListener("click", () => {
  byID("settings").close();
  byID("import").showModal();
});
