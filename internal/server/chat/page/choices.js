// The choices of tab, provider, model, tools and theme.

import { byID, offer } from "./dom.js";
import { call } from "./server.js";

/** @type {string | null} The tab that the side panel says is active. */
let activeTab = null;

export async function loadTabs() {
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
  const isKept = activeTab === null && options.some(([value]) => value === byID("tab").value);
  // An unknown active tab must not leave the chat aimed at another.
  if (!current) options.unshift(["", activeTab === null ? "A new tab: put its address in your message" : "awr does not control the active tab"]);
  offer(byID("tab"), options, isKept ? byID("tab").value : current);
}

export async function loadOptions() {
  const { providers, provider, collections } = await call("/api/ai-chat/options");
  offer(byID("provider"), providers.map((/** @type {string} */ name) => [name, name]), byID("provider").value || provider);
  offer(byID("collection"), [["", "All collections"], ...collections.map((/** @type {string} */ name) => [name, name])]);
}

/** Returns what is chosen, as fields of a request. */
export function chosen() {
  const [profile, targetId] = byID("tab").value.split(" ");
  const mode = byID("mode").value;
  if (mode === "agent" && !targetId && activeTab !== null) throw new Error("awr does not control the active tab. Use a browser that awr serve started, or choose a tab.");
  return { mode, profile, targetId, newTab: !targetId, provider: byID("provider").value, model: byID("model").value.trim(), collection: byID("collection").value };
}

/** @param {string | null} theme */
function setTheme(theme) {
  if (theme) localStorage.setItem("awr-theme", (document.documentElement.dataset.theme = theme));
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  Object.assign(byID("theme"), { textContent: isDark ? "Light" : "Dark", ariaLabel: `${isDark ? "Light" : "Dark"} theme`, onclick: () => setTheme(isDark ? "light" : "dark") });
}

setTheme(localStorage.getItem("awr-theme"));
byID("mode").addEventListener("change", () => (byID("tab-label").hidden = byID("mode").value === "research"));
addEventListener("focus", loadTabs);
addEventListener("message", ({ source, origin, data }) => {
  if (source !== parent || !origin.startsWith("chrome-extension://") || typeof data?.activeTab !== "string") return;
  activeTab = data.activeTab;
  loadTabs();
});
