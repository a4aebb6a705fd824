// Shows the live page, and sends the person's mouse, keys and pasted text back in order.

(() => {
  const byID = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const picture = /** @type {HTMLImageElement} */ (byID("screen"));
  const keys = /** @type {HTMLTextAreaElement} */ (byID("keys"));
  const question = /** @type {HTMLDialogElement} */ (byID("question"));
  const reply = /** @type {HTMLInputElement} */ (byID("reply"));
  const size = { width: 0, height: 0 };

  /** @type {{kind: string}[]} */
  let queue = [];
  let sending = false;

  /** @param {{kind: string} & Record<string, unknown>} input */
  async function send(input) {
    if (input.kind === "move" && queue.at(-1)?.kind === "move") queue.pop();
    queue.push(input);
    if (sending) return;
    for (sending = true; queue.length > 0; ) {
      const body = JSON.stringify(queue);
      queue = [];
      await fetch("input", { method: "POST", body }).catch(() => {}); // The stream tells of a lost link.
    }
    sending = false;
  }

  /** @param {MouseEvent} event */
  function pointOf(event) {
    const box = picture.getBoundingClientRect();
    return { x: ((event.clientX - box.left) * size.width) / box.width, y: ((event.clientY - box.top) * size.height) / box.height };
  }

  let pressed = false;
  picture.addEventListener("mousedown", (event) => {
    event.preventDefault();
    keys.focus();
    pressed = true;
    send({ kind: "down", ...pointOf(event), button: event.button, clicks: event.detail });
  });
  addEventListener("mouseup", (event) => {
    if (pressed) send({ kind: "up", ...pointOf(event), button: event.button, clicks: event.detail });
    pressed = false;
  });
  addEventListener("mousemove", (event) => {
    if (pressed || event.target === picture) send({ kind: "move", ...pointOf(event) });
  });
  picture.addEventListener("contextmenu", (event) => event.preventDefault());
  picture.addEventListener("wheel", (event) => {
    event.preventDefault();
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    send({ kind: "wheel", ...pointOf(event), deltaX: event.deltaX * scale, deltaY: event.deltaY * scale });
  });

  keys.addEventListener("keydown", (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const isPaste = (isShortcut && event.key.toLowerCase() === "v") || (event.shiftKey && event.key === "Insert");
    // Pasted and composed text arrives as input.
    if (isPaste || event.isComposing || /^(Process|Dead|Unidentified|Shift|Control|Alt|AltGraph|Meta|CapsLock)$/.test(event.key)) return;
    event.preventDefault();
    if (event.shiftKey && event.key === "Escape") return byID("done").focus();
    const modifiers = [isShortcut && "ControlOrMeta", event.shiftKey && "Shift", event.altKey && event.key.length > 1 && "Alt"];
    send({ kind: "key", key: event.key, modifiers: modifiers.filter(Boolean) });
  });
  function sendText() {
    if (keys.value) send({ kind: "text", text: keys.value });
    keys.value = "";
  }
  keys.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || sendText());
  keys.addEventListener("compositionend", sendText);
  addEventListener("paste", (event) => {
    if (question.open) return;
    event.preventDefault();
    send({ kind: "text", text: event.clipboardData?.getData("text/plain") ?? "" });
  });

  byID("done").addEventListener("click", () => send({ kind: "done" }));
  question.addEventListener("close", () => {
    // It goes ahead of the queue, which the page's question may be holding up.
    fetch("input", { method: "POST", body: JSON.stringify([{ kind: question.returnValue || "dismiss", text: reply.value }]) });
    question.returnValue = reply.value = "";
  });

  const scenes = new EventSource("scenes");
  let asking = false;
  scenes.addEventListener("message", (event) => {
    const scene = JSON.parse(event.data);
    byID("message").textContent = scene.message;
    byID("address").textContent = scene.url;
    if (scene.picture) picture.src = `data:image/jpeg;base64,${scene.picture}`;
    Object.assign(size, { width: scene.width, height: scene.height });
    if (scene.dialog && !asking) {
      byID("asked").textContent = scene.dialog.message || "Leave this page?";
      reply.hidden = scene.dialog.type !== "prompt";
      question.showModal();
    }
    asking = Boolean(scene.dialog);
  });
  scenes.addEventListener("error", () => (byID("message").textContent = "The connection is lost. Trying again…"));
  scenes.addEventListener("end", () => {
    scenes.close();
    byID("message").textContent = "awr has the browser again. You can close this page.";
    for (const id of ["address", "screen", "done"]) byID(id).remove();
  });
})();
