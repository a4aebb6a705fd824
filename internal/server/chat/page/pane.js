// The live page beside the conversation.

import { byID, say } from "./dom.js";
import { Screen } from "./screen.js";
import { eventsOf, request } from "./server.js";

const RETRY_MS = 2000;

/** The chosen tab as a query, or "", and the one that is being watched. */
let [chosen, watched] = ["", ""];
let watching = new AbortController();
/** What the agent is about: "", "works" or "asks". */
let agent = "";

const screen = new Screen(byID("live"), (inputs) => request(`/api/ai-chat/screen/input?${watched}`, inputs), byID("control"));

/** @param {any} scene */
function show(scene) {
  const wasYours = screen.scene.isYours;
  screen.show(scene);
  showOwner();
  if (wasYours && !scene.isYours) showPage(false);
}

function showOwner() {
  const { isYours, message, warning, url } = screen.scene;
  say("owner", isYours ? warning || message : { works: "awr is at work", asks: "awr is waiting for your answer in the chat" }[agent] ?? "Live page");
  Object.assign(byID("control"), { hidden: !url, disabled: !isYours && agent === "asks", className: isYours ? "primary" : "" });
  say("control", isYours ? "Hand back" : "Take over");
}

/** Watches the chosen tab for as long as it can be seen, or is the person's. */
async function watch() {
  const wanted = screen.scene.isYours && chosen === watched ? chosen : document.hidden || byID("live").offsetWidth === 0 ? "" : chosen;
  if (wanted === watched && chosen) return;
  watching.abort();
  const { signal } = (watching = new AbortController());
  watched = wanted;
  show({ veil: chosen ? "Waiting for the page…" : "The page shows here once awr has a tab to work in." });
  while (wanted && !signal.aborted) {
    try {
      for await (const scene of eventsOf(await request(`/api/ai-chat/screen?${wanted}`, undefined, { signal }))) show(scene);
    } catch (error) {
      if (signal.aborted) return;
      if (/** @type {any} */ (error).status) return show({ veil: "This tab has closed. Your next message opens a new one." });
    }
    show({ veil: "The connection is lost. Trying again…" });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** @param {string} tab A profile and a tab's ID, or "". */
export function showTab(tab) {
  const [profile, targetId] = tab.split(" ");
  chosen = targetId ? String(new URLSearchParams({ profile, targetId })) : "";
  watch();
}

/** @param {"" | "works" | "asks"} state */
export function showAgent(state) {
  agent = state;
  showOwner();
}

/** @param {boolean} isShown Chooses between the page and the chat on a narrow screen. */
export function showPage(isShown) {
  document.body.classList.toggle("shows-page", isShown);
  say("switch", isShown ? "Chat" : "Page");
}

export const handBack = () => request(`/api/ai-chat/screen/input?${chosen}`, [{ kind: "done" }]);

byID("switch").addEventListener("click", () => showPage(!document.body.classList.contains("shows-page")));
byID("control").addEventListener("click", (/** @type {MouseEvent} */ event) => {
  if (event.detail > 1) return;
  if (screen.scene.isYours) screen.send({ kind: "done" });
  else request(`/api/ai-chat/screen/take?${chosen}`, {}).catch((error) => say("owner", error.message));
});
new ResizeObserver(watch).observe(byID("live"));
document.addEventListener("visibilitychange", watch);
