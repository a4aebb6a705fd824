// Talks to the server that served the page, with its token if it wants one.

import { byID } from "./dom.js";

/** @type {Promise<void> | null} */
let asking = null;

function askForToken() {
  return (asking ??= new Promise((resolve) => {
    byID("wrong").textContent = localStorage.getItem("awr-token") === null ? "" : "That token is not the right one.";
    byID("lock").showModal();
    byID("lock").addEventListener("close", () => {
      // A header takes nothing but printable ASCII.
      localStorage.setItem("awr-token", byID("token").value.trim().replace(/[^ -~]/g, "?"));
      [byID("token").value, asking] = ["", null];
      resolve();
    }, { once: true });
  }));
}

/**
 * @param {string} path
 * @param {unknown} [body] With one, the request is a POST.
 * @param {RequestInit} [more]
 * @returns {Promise<Response>}
 */
export async function request(path, body, more) {
  const token = localStorage.getItem("awr-token");
  const reply = await fetch(path, { headers: token ? { Authorization: `Bearer ${token}` } : {}, ...(body === undefined ? {} : { method: "POST", body: JSON.stringify(body) }), ...more }).catch((error) => {
    throw more?.signal?.aborted ? error : new Error("awr serve does not answer. Check that it is running, and try again.");
  });
  if (reply.status === 401) {
    if (token === localStorage.getItem("awr-token")) await askForToken();
    return request(path, body, more);
  }
  if (!reply.ok) throw Object.assign(new Error((await reply.json().catch(() => ({}))).error ?? `HTTP ${reply.status}`), { status: reply.status });
  return reply;
}

/** @type {(path: string, body?: unknown, more?: RequestInit) => Promise<any>} */
export const call = async (path, body, more) => (await request(path, body, more)).json();

/**
 * Yields the events of a reply.
 * @param {Response} reply
 * @returns {AsyncGenerator<any>}
 */
export async function* eventsOf(reply) {
  const reader = /** @type {NonNullable<Response["body"]>} */ (reply.body).pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (pending + chunk.value).split("\n\n");
    pending = events.pop() ?? "";
    for (const event of events) yield JSON.parse(event.slice("data: ".length));
  }
}
