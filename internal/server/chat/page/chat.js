// The conversation.

import { Answer } from "./answer.js";
import { showChats } from "./chats.js";
import { choose, chosen, loadOptions, loadTabs } from "./choices.js";
import { byID, say } from "./dom.js";
import "./importer.js";
import { make } from "./make.js";
import { showAgent, showPage } from "./pane.js";
import { call, eventsOf, request } from "./server.js";

// The latest messages are sent whole, and some before them as a line each.
const WHOLE_MESSAGES = 4;
const SUMMED_MESSAGES = 20;
const LONGEST_LINE = 140;

const box = byID("message");
/** @type {{id: string, messages: {role: string, content: string}[]}} */
let conversation = { id: "", messages: [] };
/** @type {AbortController | null} */
let running = null;
/** @type {Promise<unknown>} Settles once the conversation that a message would go to is shown. */
let ready;

const complain = (/** @type {any} */ error) => say("problem", error.message);

/** Sums up the older messages, and shows what the model will be told of them. */
function summarise() {
  const older = conversation.messages.slice(-WHOLE_MESSAGES - SUMMED_MESSAGES - 1, -WHOLE_MESSAGES - 1);
  const lines = older.map(({ role, content }) => `${role}: ${content.replace(/\s+/g, " ").slice(0, LONGEST_LINE)}`);
  const earlier = byID("earlier");
  earlier.hidden = lines.length === 0;
  earlier.firstElementChild.textContent = `The model gets ${lines.length} earlier messages as a summary`;
  earlier.lastElementChild.replaceChildren(...lines.map((line) => make("li", {}, line)));
  return lines.join("\n");
}

/** @param {Answer | null} answer The one under way. */
function showState(answer) {
  if (!answer && document.activeElement === byID("stop")) box.focus();
  byID("send").disabled = Boolean(answer);
  byID("stop").hidden = !answer;
  byID("welcome").hidden = byID("log").hasChildNodes();
  say("thinking", answer && !answer.badge && !answer.text ? "Thinking…" : "");
  showAgent(answer ? (answer.isAsking ? "asks" : "works") : "");
}

/** @param {() => void} change Keeps the end in view through it, unless the person has scrolled away. */
function following(change) {
  const scroller = byID("scroller");
  const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  change();
  if (isAtEnd) scroller.scrollTop = scroller.scrollHeight;
}

/** @param {string} content */
function addTurn(content) {
  const answer = new Answer();
  conversation.messages.push({ role: "user", content });
  byID("log").append(make("p", { className: "user" }, content), answer.element);
  return answer;
}

/** @type {(answer: Answer, event: any) => void} */
function receive(answer, event) {
  if (event.type === "tab") choose(`${event.profile} ${event.targetId}`);
  if (event.type === "tool_end") choose(); // The step may have changed the tab's title.
  if (event.type === "confirm" || event.type === "handoff") showPage(event.type === "handoff");
  following(() => {
    answer.show(event);
    showState(answer);
  });
  if (event.type === "confirm") answer.steps.lastElementChild?.scrollIntoView({ block: "nearest" });
}

/** @param {string} content */
async function send(content) {
  const [own, controller, answer] = [conversation, (running = new AbortController()), addTurn(content)];
  answer.onAnswer = () => showState(answer);
  say("problem", "");
  showState(answer);
  byID("scroller").scrollTop = byID("scroller").scrollHeight;
  let reply;
  try {
    const body = { ...chosen(), conversation: own.id, interactive: true, messages: own.messages.slice(-WHOLE_MESSAGES - 1), conversation_summary: summarise() };
    reply = await request("/api/ai-chat/stream", body, { signal: controller.signal });
    for await (const event of eventsOf(reply)) receive(answer, event);
  } catch (error) {
    if (!reply && !controller.signal.aborted) complain(error);
  }
  if (!reply && !controller.signal.aborted) {
    own.messages.pop();
    answer.element.previousElementSibling?.remove();
    answer.element.remove();
    setDraft([content, box.value].join("\n").trim());
  } else {
    if (!answer.isDone) following(() => answer.breakOff(controller.signal.aborted ? "Stopped." : "The connection to awr serve was lost."));
    own.messages.push({ role: "assistant", content: answer.content });
  }
  if (running !== controller) return;
  running = null;
  showState(null);
  await loadTabs().catch(() => {}); // The answer has told of a server that is down.
}

/** @param {string} id A kept conversation's, or "" for a new one. */
async function open(id) {
  running?.abort();
  running = null;
  const kept = id ? await call(`/api/ai-chat/conversations/${id}`).catch((error) => (error.status === 404 ? null : Promise.reject(error))) : null;
  conversation = { id: kept ? id : Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join(""), messages: [] };
  for (const storage of [sessionStorage, localStorage]) storage.setItem("awr-chat", conversation.id);
  byID("log").replaceChildren();
  for (const { message, events } of kept?.turns ?? []) {
    const answer = addTurn(message);
    for (const event of events) answer.show(event);
    if (!answer.isDone) answer.breakOff("This answer did not finish.");
    conversation.messages.push({ role: "assistant", content: answer.content });
  }
  if (kept) choose(kept.tab, kept.turns.at(-1).mode);
  summarise();
  showState(null);
  showPage(false);
  byID("scroller").scrollTop = byID("scroller").scrollHeight;
}

/** @param {string} id Opens it after any that is on its way, and before the next message. */
const turnTo = (id) => (ready = ready.then(() => open(id)).catch(complain));

/** @param {string} words */
const setDraft = (words) => sessionStorage.setItem("awr-draft", (box.value = words));

/** @param {KeyboardEvent} event Safari ends a composition before the key that ended it, and marks that key so. */
const isComposing = (event) => event.isComposing || event.keyCode === 229;

box.value = sessionStorage.getItem("awr-draft") ?? "";
ready = Promise.all([loadOptions(), loadTabs()])
  .then(() => open(sessionStorage.getItem("awr-chat") ?? localStorage.getItem("awr-chat") ?? ""))
  .catch((error) => (complain(error), open("")));

box.addEventListener("input", () => sessionStorage.setItem("awr-draft", box.value));
byID("composer").addEventListener("submit", async (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  await ready;
  const content = box.value.trim();
  if (!content || running) return;
  setDraft("");
  box.focus();
  send(content);
});
box.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
  event.preventDefault();
  byID("composer").requestSubmit();
});
byID("stop").addEventListener("click", () => running?.abort());
addEventListener("keydown", (event) => {
  const isForPage = document.activeElement?.matches(".address:read-write");
  if (event.key === "Escape" && !isComposing(event) && !isForPage && !document.querySelector("dialog[open]")) running?.abort();
});
byID("new").addEventListener("click", () => turnTo("").then(() => box.focus()));
byID("open-chats").addEventListener("click", () => showChats(conversation.id, turnTo).catch(complain));
