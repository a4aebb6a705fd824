// The list of the conversations that the server keeps.

import { byID } from "./dom.js";
import { make } from "./make.js";
import { call } from "./server.js";

/**
 * @param {string} current
 * @param {(id: string) => void} open Is given "" for a new one.
 */
export async function showChats(current, open) {
  /** @type {{conversations: {id: string, title: string, updatedAt: string}[]}} */
  const { conversations } = await call("/api/ai-chat/conversations");
  const rows = conversations.map(({ id, title, updatedAt }) => {
    const when = make("time", { dateTime: updatedAt }, new Date(updatedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));
    const reopen = make("button", { className: "quiet open", ariaCurrent: String(id === current), onclick: () => open(id) }, title, when);
    const remove = make("button", { type: "button", className: "quiet", ariaLabel: `Delete ${title}` }, "Delete");
    remove.addEventListener("click", async (event) => {
      if (event.detail > 1) return;
      if (remove.textContent === "Delete") return void Object.assign(remove, { textContent: "Delete for good", ariaLabel: `Delete for good: ${title}`, className: "error" });
      await call(`/api/ai-chat/conversations/${id}`, undefined, { method: "DELETE" });
      if (id === current) open("");
      await showChats(current, open);
    });
    return make("li", { className: "row" }, reopen, remove);
  });
  byID("chat-list").replaceChildren(...(rows.length > 0 ? rows : [make("li", {}, "There are none yet.")]));
  if (!byID("chats").open) byID("chats").showModal();
}
