// Sends a command to a page that offers its own, and waits for its result.

/* exported command */

/**
 * @param {Element} _
 * @param {{action: string, params: unknown, timeoutMs: number}} request
 */
function command(_, { action, params, timeoutMs }) {
  const requestId = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const waiting = AbortSignal.timeout(timeoutMs);
  return new Promise((resolve) => {
    /** @param {MessageEvent} event */
    function receive({ source, data }) {
      if (source !== window || data?.type !== "xgen:canvas-result" || data.requestId !== requestId) return;
      const error = data.error ?? data.result?.error ?? (data.success === false || data.result?.success === false ? "it failed" : "");
      resolve({ json: JSON.stringify(data.result ?? null), error: typeof error === "string" ? error : JSON.stringify(error) });
    }
    addEventListener("message", receive, { signal: waiting });
    postMessage({ type: "xgen:canvas-command", requestId, action, params }, "*");
  });
}
