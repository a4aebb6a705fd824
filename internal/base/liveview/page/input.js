// Turns a person's mouse, finger and keys on a screen into input for its page.

/** @typedef {import("./screen.js").Screen} Screen */

/** @param {Screen} screen */
export function passPointer(screen) {
  const { picture, keys, stage } = screen;
  const scale = () => screen.scene.width / picture.getBoundingClientRect().width;
  /** @param {{clientX: number, clientY: number}} event */
  function pointOf({ clientX, clientY }) {
    const box = picture.getBoundingClientRect();
    return { x: (clientX - box.left) * scale(), y: (clientY - box.top) * scale() };
  }

  let pressed = false;
  picture.addEventListener("mousedown", (event) => {
    if (!screen.scene.isYours) return;
    event.preventDefault();
    Object.assign(keys.style, { left: `${event.offsetX}px`, top: `${event.offsetY}px` }); // An input method lists its candidates there.
    keys.blur(); // After a dialog it has the focus but no caret, and would take no text.
    keys.focus({ preventScroll: true });
    pressed = true;
    screen.send({ kind: "down", ...pointOf(event), button: event.button, clicks: event.detail });
  });
  addEventListener("mouseup", (event) => {
    if (pressed) screen.send({ kind: "up", ...pointOf(event), button: event.button, clicks: event.detail });
    pressed = false;
  });
  addEventListener("mousemove", (event) => {
    if (screen.scene.isYours && (pressed || event.target === picture)) screen.send({ kind: "move", ...pointOf(event) });
  });
  picture.addEventListener("contextmenu", (event) => screen.scene.isYours && event.preventDefault());
  picture.addEventListener("wheel", (event) => {
    if (!screen.scene.isYours) return;
    event.preventDefault();
    const step = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    screen.send({ kind: "wheel", ...pointOf(event), deltaX: event.deltaX * step, deltaY: event.deltaY * step });
  });

  // A tap arrives as the mouse. A drag scrolls the page, unless the picture itself has to.
  let last = { clientX: 0, clientY: 0 };
  picture.addEventListener("touchstart", (event) => (last = event.touches[0]), { passive: true });
  picture.addEventListener("touchmove", (event) => {
    if (!screen.scene.isYours || event.touches.length > 1 || stage.scrollWidth > stage.clientWidth) return;
    event.preventDefault();
    const [now] = event.touches;
    screen.send({ kind: "wheel", ...pointOf(now), deltaX: (last.clientX - now.clientX) * scale(), deltaY: (last.clientY - now.clientY) * scale() });
    last = now;
  });
}

/** @type {(screen: Screen, exit: HTMLElement) => void} */
export function passKeys(screen, exit) {
  const { keys } = screen;
  keys.addEventListener("keydown", (event) => {
    event.stopPropagation();
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const isPaste = (isShortcut && event.key.toLowerCase() === "v") || (event.shiftKey && event.key === "Insert");
    // Pasted and composed text arrives as input.
    if (isPaste || event.isComposing || event.keyCode === 229 || /^(Process|Dead|Unidentified|Shift|Control|Alt|AltGraph|Meta|CapsLock)$/.test(event.key)) return;
    event.preventDefault();
    if (event.shiftKey && event.key === "Escape") return exit.focus();
    const modifiers = [isShortcut && "ControlOrMeta", event.shiftKey && "Shift", event.altKey && event.key.length > 1 && "Alt"];
    screen.send({ kind: "key", key: event.key, modifiers: modifiers.filter(Boolean) });
  });
  function sendText() {
    screen.send({ kind: keys.value ? "text" : "compose", text: keys.value });
    keys.value = "";
  }
  keys.addEventListener("input", (event) => (/** @type {InputEvent} */ (event).isComposing ? screen.send({ kind: "compose", text: keys.value }) : keys.value && sendText()));
  keys.addEventListener("compositionend", sendText);
}
