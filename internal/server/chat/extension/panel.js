// Frames the chat, and tells it which tab is active.

const SERVER = "http://127.0.0.1:27182";
const RETRY_MS = 2000;

const { tabs, runtime, declarativeNetRequest, debugger: devTools } = /** @type {any} */ (globalThis).chrome;
const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));

async function aim() {
  const [active] = await tabs.query({ active: true, currentWindow: true });
  // The list of targets is all that the debugger permission is for: it has the ID that awr uses.
  const targets = /** @type {{id: string, tabId?: number}[]} */ (await devTools.getTargets());
  frame.contentWindow?.postMessage({ activeTab: targets.find((target) => target.tabId === active?.id)?.id ?? "" }, SERVER);
}

const isUp = () => fetch(`${SERVER}/chat`).then((reply) => reply.ok, () => false);
while (!(await isUp())) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));

// The server refuses frames from other sites. This says that the user asked for this one.
const action = { type: "modifyHeaders", requestHeaders: [{ header: "Sec-Fetch-Site", operation: "set", value: "none" }] };
const condition = { urlFilter: `|${SERVER}/chat|`, resourceTypes: ["sub_frame"], initiatorDomains: [runtime.id] };
await declarativeNetRequest.updateSessionRules({ removeRuleIds: [1], addRules: [{ id: 1, action, condition }] });

document.getElementById("waiting")?.remove();
frame.addEventListener("load", aim);
Object.assign(frame, { src: `${SERVER}/chat`, hidden: false });
tabs.onActivated.addListener(aim);
tabs.onUpdated.addListener(aim);

export {};
