// Finds the text that changes by itself, such as a clock or a countdown.

/* exported watchTicks */

function watchTicks() {
  const LONGEST_TEXT = 200;
  const LONGEST_GAP_MS = 2500;
  const TIME = /\d:\d\d|\d ?(s|secs?|seconds?) ago/;

  const now = performance.now.bind(performance);
  /** @type {WeakMap<Node, {shape: string, at: number, inputs: number, run: number, ticking: boolean}>} */
  const counters = new WeakMap();
  let inputs = 0;
  for (const type of ["pointerdown", "keydown", "input"]) window.addEventListener(type, () => inputs++, true);

  return {
    /**
     * Takes in a change, and reports whether it is the tick of a clock.
     * @param {MutationRecord} record
     */
    notice({ type, target, addedNodes }) {
      const isText = type === "characterData" || (addedNodes.length === 1 && addedNodes[0].nodeType === Node.TEXT_NODE);
      const holder = type === "characterData" ? target.parentNode : target;
      if (!isText || !holder || holder.childNodes.length > 8 || /** @type {Element} */ (holder).childElementCount > 0) return false;
      const text = holder.textContent ?? "";
      if (text.length > LONGEST_TEXT || !/\d/.test(text)) return false;
      const shape = text.replace(/\d+/g, "0");
      const last = counters.get(holder);
      const goesOn = last?.shape === shape && now() - last.at < LONGEST_GAP_MS;
      // Only changes with no input between them show that nobody causes them.
      const run = goesOn && last.inputs === inputs ? last.run + Number(now() - last.at > 10) : 1;
      const ticking = (goesOn && last.ticking) || run >= (TIME.test(text) ? 2 : 4);
      counters.set(holder, { shape, at: now(), inputs, run, ticking });
      return ticking && TIME.test(text);
    },

    /** @param {Node} holder */
    isTicking(holder) {
      const last = counters.get(holder);
      return last !== undefined && last.ticking && now() - last.at < LONGEST_GAP_MS;
    },
  };
}
