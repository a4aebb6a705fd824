// Stands in for the clipboard, so that a page neither writes nor reads the user's. A person who
// uses the page gets the real one, until the next action.

/* exported createClipboard */

/**
 * @param {ReturnType<typeof watchActivity>} activity
 * @param {(element: Element) => boolean} isSecret
 */
function createClipboard(activity, isSecret) {
  // An action that fails is never told to have ended.
  const LONGEST_ACTION_MS = 30_000;

  const now = performance.now.bind(performance);
  const execCommand = Document.prototype.execCommand.bind(document);
  let actsUntil = -Infinity;
  let hasPerson = false;
  /** What this document has copied. It is all that its scripts can read back. */
  let own = "";
  /** @type {string | null} */
  let untold = null;
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, (event) => (hasPerson ||= event.isTrusted && now() > actsUntil), true);
  const keep = (/** @type {string} */ text) => void (own = untold = text);

  function focused() {
    let active = document.activeElement ?? document.documentElement;
    while (active.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
    return active;
  }

  /**
   * Sends the focused element a clipboard event. It returns what the page made of it, if it handled it.
   * @type {(type: string, text?: string) => string | null}
   */
  function send(type, text) {
    const clipboardData = new DataTransfer();
    if (text !== undefined) clipboardData.setData("text/plain", text);
    const [target, event] = [focused(), new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true })];
    let isStopped = true;
    const notice = () => (isStopped = false);
    addEventListener(type, notice);
    target.dispatchEvent(event);
    removeEventListener(type, notice);
    // A terminal only stops the event, since what lands in its unseen field does no harm.
    return event.defaultPrevented || (isStopped && getComputedStyle(target).opacity === "0") ? clipboardData.getData("text/plain") : null;
  }

  /** @param {string} type */
  function copy(type) {
    const field = focused();
    if (isSecret(field)) return;
    const handled = send(type);
    const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
    const text = handled ?? ((isField && field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0)) || String(getSelection()));
    if (text) keep(text);
    if (text && type === "cut" && handled === null) execCommand("delete");
  }

  for (const type of ["copy", "cut", "paste"]) {
    /** @param {Event} event */
    const replace = (event) => {
      if (!event.isTrusted || hasPerson || (type === "paste" && now() > actsUntil)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (type !== "paste") copy(type);
    };
    addEventListener(type, replace, true);
  }
  activity.intercept(Document.prototype, "execCommand", {
    apply(original, self, args) {
      if (hasPerson || !/^(copy|cut)$/i.test(args[0])) return Reflect.apply(original, self, args);
      copy(args[0].toLowerCase());
      return true;
    },
  });

  /** @type {Record<string, (argument: any) => Promise<unknown>>} */
  const methods = {
    writeText: async (text) => keep(String(text)),
    write: async (/** @type {ClipboardItem[]} */ [item]) => keep(item?.types.includes("text/plain") ? await (await item.getType("text/plain")).text() : ""),
    readText: async () => own,
    read: async () => [new ClipboardItem({ "text/plain": new Blob([own], { type: "text/plain" }) })],
  };
  for (const [name, method] of Object.entries(methods)) {
    activity.intercept(window.Clipboard?.prototype ?? {}, name, { apply: (original, self, args) => (hasPerson ? Reflect.apply(original, self, args) : method(args[0])) });
  }

  return {
    send,

    /**
     * Does what a key that copies, cuts or pastes would. The real key would reach the real clipboard.
     * @param {{command: string, text: string, event: KeyboardEventInit}} request
     */
    press({ command, text, event }) {
      const dispatch = (/** @type {string} */ type) => focused().dispatchEvent(new KeyboardEvent(type, { ...event, bubbles: true, cancelable: true, composed: true }));
      const isLeftToBrowser = dispatch("keydown");
      if (isLeftToBrowser && command !== "paste") copy(command);
      else if (isLeftToBrowser && text && send(command, text) === null) execCommand("insertText", false, text);
      dispatch("keyup");
    },

    begin() {
      [actsUntil, hasPerson] = [now() + LONGEST_ACTION_MS, false];
    },

    /** Returns what was copied since the last call. */
    end() {
      const copied = untold;
      [untold, actsUntil] = [null, now()];
      return copied;
    },
  };
}
