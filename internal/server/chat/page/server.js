// Talks to the server that served the page.

/**
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 */
async function request(path, body, signal) {
  const reply = await fetch(path, body === undefined ? {} : { method: "POST", body: JSON.stringify(body), signal });
  if (!reply.ok) throw new Error((await reply.json().catch(() => ({}))).error ?? `HTTP ${reply.status}`);
  return reply;
}

/**
 * @param {string} path
 * @param {unknown} [body] With one, the request is a POST.
 * @returns {Promise<any>}
 */
export const call = async (path, body) => (await request(path, body)).json();

/**
 * Yields the events of a chat's turn.
 * @param {unknown} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* stream(body, signal) {
  const reply = await request("/api/ai-chat/stream", body, signal);
  const reader = /** @type {NonNullable<Response["body"]>} */ (reply.body).pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (pending + chunk.value).split("\n\n");
    pending = events.pop() ?? "";
    for (const event of events) yield JSON.parse(event.slice("data: ".length));
  }
}
