// The choices of tab, provider, model, tools and theme.

import { byID, offer } from "./dom.js";
import { showTab } from "./pane.js";
import { call } from "./server.js";

/** @type {string | null} The tab that the side panel says is active. */
let activeTab = null;

/** @type {string | null} The tab that the person or the conversation has chosen, or "" for a new one. */
let picked = null;
let loads = 0;

const UNKNOWN = "unknown";

export async function loadTabs() {
  const load = ++loads;
  const { profiles } = await call("/profiles");
  /** @type {[string, string][]} */
  const options = [];
  let current = "";
  for (const { name, running } of profiles) {
    const { tabs } = running ? await call(`/tabs?profile=${encodeURIComponent(name)}`) : { tabs: [] };
    for (const tab of tabs) {
      if (tab.url.startsWith(location.origin) || !/^(https?|about):/.test(tab.url)) continue;
      const value = `${name} ${tab.targetId}`;
      options.push([value, (profiles.length > 1 ? `${name}: ` : "") + (tab.title || tab.url)]);
      if (activeTab === null ? tab.current && !current : tab.targetId === activeTab) current = value;
    }
  }
  if (load !== loads) return;
  if (picked && !options.some(([value]) => value === picked)) options.push([picked, "The last tab, opened again"]);
  // An unknown active tab must not leave the chat aimed at another.
  if (!current && activeTab !== null) options.push([(current = UNKNOWN), "awr does not control the active tab"]);
  offer(byID("tab"), [...options, ["", "A new tab"]], picked ?? current);
  showChoice();
}

/**
 * Takes up the tab and the mode of a conversation. The side panel stays with the active tab.
 * @param {string} [tab]
 * @param {string} [mode]
 */
export function choose(tab, mode) {
  if (mode) byID("mode").value = mode;
  if (tab && (activeTab === null || !mode)) picked = tab;
  showChoice();
  loadTabs().catch(() => {}); // The next message tells of a server that is down.
}

function showChoice() {
  const researches = byID("mode").value === "research";
  byID("tab-label").hidden = researches;
  document.body.classList.toggle("researches", researches);
  showTab(picked ?? byID("tab").value);
}

/** @param {string} [collection] One to choose. */
export async function loadOptions(collection) {
  const { providers, provider, collections } = await call("/api/ai-chat/options");
  offer(byID("provider"), providers.map((/** @type {string} */ name) => [name, name]), byID("provider").value || provider);
  offer(byID("collection"), [["", "All collections"], ...collections.map((/** @type {string} */ name) => [name, name])], collection);
}

/** Returns what is chosen, as fields of a request. */
export function chosen() {
  const [profile, targetId] = (picked ?? byID("tab").value).split(" ");
  const mode = byID("mode").value;
  if (mode === "agent" && profile === UNKNOWN) throw new Error("awr does not control the active tab. Use a browser that awr serve started, or choose a tab.");
  return { mode, profile: targetId ? profile : "", targetId, newTab: !targetId, provider: byID("provider").value, model: byID("model").value.trim(), collection: byID("collection").value };
}

/** @param {string | null} theme */
function setTheme(theme) {
  if (theme) localStorage.setItem("awr-theme", (document.documentElement.dataset.theme = theme));
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  Object.assign(byID("theme"), { textContent: `${isDark ? "Light" : "Dark"} theme`, onclick: () => setTheme(isDark ? "light" : "dark") });
}

setTheme(localStorage.getItem("awr-theme"));
byID("mode").addEventListener("change", showChoice);
byID("tab").addEventListener("change", () => {
  picked = byID("tab").value;
  showChoice();
});
byID("open-settings").addEventListener("click", () => byID("settings").showModal());
addEventListener("focus", () => choose());
addEventListener("message", ({ source, origin, data }) => {
  if (source !== parent || !origin.startsWith("chrome-extension://") || typeof data?.activeTab !== "string") return;
  if (data.activeTab !== activeTab) picked = null;
  activeTab = data.activeTab;
  choose();
});
