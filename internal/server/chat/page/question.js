// What an answer asks of the person. None takes the focus, which may be in the middle of a word.

import { make, place } from "./make.js";
import { handBack, showPage } from "./pane.js";
import { call } from "./server.js";

/** A picture of a target shows at least this much of the page around it. */
const LEAST_WIDTH = 600;

/** @type {(...parts: (Node | string)[]) => HTMLElement} */
const card = (...parts) => make("div", { className: "question", role: "group", ariaLabel: "Your turn" }, ...parts);

/** @param {{picture: string, width: number, height: number, mark: import("./make.js").Box}} scene */
function pictureOf({ picture, width, height, mark }) {
  const size = { width: Math.min(Math.max(LEAST_WIDTH, mark.width + 80), width), height: 0 };
  size.height = Math.min(Math.max(0.35 * size.width, mark.height + 60), size.width, height);
  const start = (/** @type {number} */ middle, /** @type {number} */ own, /** @type {number} */ whole) => Math.min(Math.max(middle - own / 2, 0), whole - own);
  // What names a target is mostly before it.
  const area = { ...size, x: start(mark.x + mark.width + 50 - size.width / 2, size.width, width), y: start(mark.y + mark.height / 2, size.height, height) };
  const [image, outline] = [make("img", { src: `data:image/jpeg;base64,${picture}`, alt: "The page, with the step's target marked" }), make("div", { className: "mark" })];
  place(image, { x: 0, y: 0, width, height }, area);
  place(outline, mark, area);
  const frame = make("div", { className: "target" }, image, outline);
  frame.style.aspectRatio = `${size.width} / ${size.height}`;
  return frame;
}

/**
 * @param {any} event The first line of its content is the step, and the others say what would be sent.
 * @param {(agreed: boolean) => void} onAnswer
 * @param {(error: Error) => void} onError
 */
export function confirmation({ content, requestId, site, target }, onAnswer, onError) {
  const [action, ...details] = content.replaceAll(/ \[[A-Z]\d+\]/g, "").split("\n");
  /** @param {boolean} success */
  const reply = (success) => (/** @type {MouseEvent} */ event) => {
    if (event.detail > 1) return; // The first click answered the question that was here before.
    if (element.contains(document.activeElement)) document.getElementById("message")?.focus();
    element.remove();
    onAnswer(success);
    call(`/api/ai-chat/command-result/${requestId}`, { success }).catch(onError);
  };
  const buttons = [make("button", { className: "primary", onclick: reply(true) }, site ? "Allow this site" : "Allow"), make("button", { onclick: reply(false) }, site ? "Stay" : "Decline")];
  const element = card(
    make("p", { role: "alert" }, make("strong", {}, `Go ahead and ${action}?`)),
    target ? pictureOf(target) : "",
    details.length > 0 ? make("p", { className: "details" }, details.join("\n")) : "",
    make("div", { className: "row" }, ...buttons),
  );
  return element;
}

/** @param {string} message */
export const handOff = (message) =>
  card(make("p", { role: "alert" }, message), make("div", { className: "row" }, make("button", { className: "primary", onclick: handBack }, "Hand back"), make("button", { className: "narrow", onclick: () => showPage(true) }, "Show the page")));
