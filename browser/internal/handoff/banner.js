// Shows a person awr's message over the page. It runs in a world that the page cannot reach.

/* exported showBanner */

/**
 * @param {string} id
 * @param {string} message
 * @param {(payload: string) => void} done
 */
function showBanner(id, message, done) {
  if (window !== window.top) return;
  if (!document.body) return addEventListener("DOMContentLoaded", () => showBanner(id, message, done));
  const host = Object.assign(document.createElement("div"), { id, popover: "manual" });
  host.style.cssText = `all: initial; position: fixed; inset: auto 12px 12px auto; max-width: 360px; padding: 12px;
    border-radius: 8px; background: #1c2430; color: #fff; font: 14px/1.4 system-ui; box-shadow: 0 2px 12px #0006`;
  const button = (/** @type {string} */ textContent, /** @type {() => void} */ press) => {
    const made = Object.assign(document.createElement("button"), { textContent });
    made.style.cssText = "font: inherit; margin: 8px 8px 0 0; padding: 4px 14px; cursor: pointer";
    made.addEventListener("click", (event) => event.isTrusted && press());
    return made;
  };
  const move = () => (host.style.inset = host.style.top === "auto" ? "12px auto auto 12px" : "auto 12px 12px auto");
  const words = Object.assign(document.createElement("div"), { textContent: `awr: ${message}` });
  const finish = button("Done", () => done(""));
  const awrWarn = (/** @type {string} */ warning) => ([words.textContent, finish.textContent] = [`awr: ${warning}`, "Leave anyway"]);
  Object.assign(globalThis, { awrWarn });
  host.attachShadow({ mode: "closed" }).append(words, button("Move", move), finish);
  document.documentElement.append(host);
  host.showPopover();
}
