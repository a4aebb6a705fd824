// The conversation.

import { Answer } from "./answer.js";
import { chosen, loadOptions, loadTabs } from "./choices.js";
import { byID, make } from "./dom.js";
import "./importer.js";
import { stream } from "./server.js";

// The latest messages are sent whole, and some before them as a line each.
const WHOLE_MESSAGES = 4;
const SUMMED_MESSAGES = 20;
const LONGEST_LINE = 140;

/** @type {{role: string, content: string}[]} */
let messages = [];
/** @type {AbortController | null} */
let running = null;

/** Sums up the older messages, and shows what the model will be told of them. */
function summarise() {
  const older = messages.slice(-WHOLE_MESSAGES - SUMMED_MESSAGES - 1, -WHOLE_MESSAGES - 1);
  const lines = older.map(({ role, content }) => `${role}: ${content.replace(/\s+/g, " ").slice(0, LONGEST_LINE)}`);
  const earlier = byID("earlier");
  earlier.hidden = lines.length === 0;
  earlier.firstElementChild.textContent = `The model gets ${lines.length} earlier messages as a summary`;
  earlier.lastElementChild.replaceChildren(...lines.map((line) => make("li", {}, line)));
  return lines.join("\n");
}

/** @param {AbortController | null} controller */
function setRunning(controller) {
  running = controller;
  byID("send").hidden = Boolean(running);
  byID("stop").hidden = !running;
  byID("log").ariaBusy = String(Boolean(running));
  byID("message").focus();
}

/** @param {() => void} change Keeps the end in view through it, unless the person has scrolled away. */
function following(change) {
  const scroller = byID("scroller");
  const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  change();
  if (isAtEnd) scroller.scrollTop = scroller.scrollHeight;
}

/** @param {string} content */
async function send(content) {
  const [answer, controller, conversation] = [new Answer(), new AbortController(), messages];
  conversation.push({ role: "user", content });
  byID("welcome").hidden = true;
  byID("log").append(make("p", { className: "user" }, content), answer.element);
  answer.element.scrollIntoView();
  setRunning(controller);
  let ending = "The server ended the answer early.";
  let failure = "";
  try {
    const body = { ...chosen(), interactive: true, messages: conversation.slice(-WHOLE_MESSAGES - 1), conversation_summary: summarise() };
    for await (const event of stream(body, controller.signal)) {
      following(() => answer.show(event));
      if (event.type === "error") failure = event.content;
      if (event.type === "done") ending = "";
    }
  } catch (error) {
    ending = controller.signal.aborted ? "Stopped." : /** @type {Error} */ (error).message;
  }
  if (ending) ending = `${ending} ${answer.sentNote()}`.trim();
  answer.finish(ending, false);
  if (ending) following(() => answer.show({ type: "error", content: ending }));
  conversation.push({ role: "assistant", content: [(ending || failure) && `(${ending || failure})`, answer.text].join(" ").trim() });
  setRunning(null);
  await loadTabs();
}

byID("composer").addEventListener("submit", (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const content = byID("message").value.trim();
  if (!content || running) return;
  byID("message").value = "";
  send(content);
});
byID("message").addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byID("composer").requestSubmit();
});
byID("stop").addEventListener("click", () => running?.abort());
addEventListener("keydown", (event) => event.key === "Escape" && !byID("import").open && running?.abort());
byID("new").addEventListener("click", () => {
  running?.abort();
  messages = [];
  summarise();
  byID("log").replaceChildren();
  byID("welcome").hidden = false;
  byID("message").focus();
});

Promise.all([loadOptions(), loadTabs()]).catch((error) => byID("log").append(make("p", { className: "error" }, error.message)));
