// Stands in for what a browser draws outside a page: its questions, lists, pickers and file chooser.

import { make } from "./make.js";

/** @typedef {import("./screen.js").Input} Input */

const LARGEST_FILES = 50 << 20;
/** In base64, a part stays under the limit of a request. */
const PART = 600_000;

/** @param {any} dialog */
function controlFor({ type, value = "", options, multiple }) {
  if (type === "select") {
    const select = make("select", { size: Math.min(Math.max(options.length, 2), 8) });
    select.append(...options.map((/** @type {any} */ { label, disabled }, /** @type {number} */ i) => make("option", { value: i, disabled }, label)));
    return Object.assign(select, { value });
  }
  if (["alert", "confirm", "beforeunload"].includes(type)) return null;
  return make("input", type === "file" ? { type, multiple } : { type: type === "prompt" ? "text" : type, value });
}

/** @type {(file: File, post: (inputs: Input[]) => Promise<unknown>) => Promise<void>} */
async function upload(file, post) {
  for (let at = 0; at === 0 || at < file.size; at += PART) {
    const bytes = new Uint8Array(await file.slice(at, at + PART).arrayBuffer());
    await post([{ kind: "file", text: file.name, data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) }]);
  }
}

/**
 * Shows a dialog, and returns what takes it away unanswered. Its answer goes ahead of other input,
 * which a page's question may be holding up.
 * @param {any} dialog
 * @param {(inputs: Input[]) => Promise<unknown>} post
 */
export function ask(dialog, post) {
  const control = controlFor(dialog);
  const words = make("p", { id: "asked" }, dialog.message || (dialog.type === "beforeunload" ? "Leave this page?" : "Choose"));
  const buttons = [make("button", { className: "primary", value: "accept" }, "OK"), make("button", { value: "dismiss", formNoValidate: true, hidden: dialog.type === "alert" }, "Cancel")];
  const form = make("form", { method: "dialog", className: "fields" }, words, control ?? "", make("div", { className: "row" }, ...buttons));
  const box = make("dialog", { id: "question" }, form);
  for (const named of [box, control]) named?.setAttribute("aria-labelledby", "asked");
  const files = () => [...((control instanceof HTMLInputElement && control.files) || [])];
  control?.addEventListener("change", () => control.setCustomValidity(files().reduce((sum, { size }) => sum + size, 0) > LARGEST_FILES ? "Choose up to 50 MB." : ""));
  box.addEventListener("close", async () => {
    box.remove();
    let kind = box.returnValue || "dismiss";
    for (const file of kind === "accept" ? files() : []) await upload(file, post).catch(() => (kind = "dismiss"));
    await post([{ kind, text: control?.value ?? "" }]).catch(() => {}); // The stream tells of a lost link.
  });
  document.body.append(box);
  box.showModal();
  return () => box.remove();
}
