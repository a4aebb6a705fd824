// Remembers the rows of virtualised lists, which keep only those on screen in the DOM.

/* exported createRowRecorder */

/**
 * @typedef {object} Row
 * @property {number} top Position within the scrolled content.
 * @property {number} left
 * @property {string} text
 * @property {string} html
 * @property {number} seen The last recording at which the row was in the DOM.
 */

/**
 * @param {ReturnType<typeof createCapture>} capture
 * @param {Element} pane The element that is being scrolled.
 */
function createRowRecorder(capture, pane) {
  const MAX_LISTS = 8;
  /** @type {Map<Element, {rows: Map<string, Row>, byNode: WeakMap<Element, Row>}>} */
  const lists = new Map();
  /** @type {Set<Element>} Elements that lost text since the last recording. */
  const suspects = new Set();
  const isDocument = pane === document.scrollingElement;
  let recording = 0;

  const keyOf = (/** @type {{top: number, left: number}} */ row) => `${Math.round(row.top)} ${Math.round(row.left)}`;

  /**
   * Looks through wrappers that are redrawn together with their rows.
   * @param {Element} list
   */
  function holderOf(list) {
    for (;;) {
      const inner = list instanceof HTMLTableElement ? list.tBodies[0] : list.childElementCount === 1 && list.firstElementChild;
      if (!inner) return list;
      list = inner;
    }
  }

  // A list either drops whole rows or, if it recycles them, rewrites text within several.
  function findLists() {
    /** @type {Map<Element, Set<Element>>} */
    const rewritten = new Map();
    for (const suspect of suspects) {
      for (let row = suspect, up = 0; row.parentElement && up < 5; row = row.parentElement, up++) {
        rewritten.set(row.parentElement, (rewritten.get(row.parentElement) ?? new Set()).add(row));
      }
    }
    const recyclers = [...rewritten].filter(([, rows]) => rows.size >= 3).map(([list]) => list);
    const found = [...recyclers, ...suspects].filter(
      (list) => list.isConnected && list !== document.body && !lists.has(list) && stacksRows(holderOf(list)) && scrollsWithPane(list),
    );
    suspects.clear();
    return found.filter((list) => ![...found, ...lists.keys()].some((outer) => outer !== list && holderOf(outer).contains(list.parentNode)));
  }

  /** @param {Element} holder */
  function stacksRows({ firstElementChild: first, lastElementChild: last, childElementCount }) {
    return childElementCount > 1 && first?.getBoundingClientRect().top !== last?.getBoundingClientRect().top;
  }

  /** @param {Element} list */
  function scrollsWithPane(list) {
    for (let /** @type {Element | null} */ node = list; node && node !== pane; node = node.parentElement) {
      if (getComputedStyle(node).position === "fixed") return false;
    }
    return pane.contains(list) || list.getRootNode() !== document;
  }

  /**
   * @param {Element} list
   * @param {{rows: Map<string, Row>, byNode: WeakMap<Element, Row>}} known
   */
  function recordList(list, { rows, byNode }) {
    const holder = holderOf(list);
    const offset = pane.scrollTop - (isDocument ? 0 : pane.getBoundingClientRect().top);
    for (const element of holder.children) {
      const box = element.getBoundingClientRect();
      const text = element.textContent?.trim() ?? "";
      if (box.height === 0 || (!text && !element.querySelector("img, a"))) continue;
      const earlier = byNode.get(element);
      if (earlier?.text === text && rows.get(keyOf(earlier)) === earlier) rows.delete(keyOf(earlier)); // It may have moved.
      const row = { top: box.top + offset, left: box.left, text, html: capture.write(element), seen: recording };
      rows.set(keyOf(row), row);
      byNode.set(element, row);
    }
    // What vanished while on screen was a spinner, and no row that scrolled away.
    for (const [key, row] of rows) {
      const onScreen = row.top >= pane.scrollTop && row.top < pane.scrollTop + pane.clientHeight * 0.9;
      if (row.seen < recording && onScreen) rows.delete(key);
    }
    capture.recordedRows.set(holder, () => {
      const all = [...rows.values()].sort((a, b) => a.top - b.top || a.left - b.left);
      return all.some((row) => row.seen < recording) ? all.map((row) => row.html).join("") : null;
    });
  }

  return {
    /** @param {MutationRecord[]} records */
    notice(records) {
      for (const { type, target, removedNodes } of records) {
        const element = type === "characterData" ? target.parentElement : target;
        const lostText = type === "characterData" || Array.from(removedNodes).some((node) => node.textContent?.trim());
        if (lostText && element instanceof Element) suspects.add(element);
      }
    },

    /** Records the rows in the DOM, and reports whether a list has just come to light. */
    record() {
      const found = findLists().slice(0, MAX_LISTS - lists.size);
      for (const list of found) lists.set(list, { rows: new Map(), byNode: new WeakMap() });
      recording++;
      lists.forEach((known, list) => recordList(list, known));
      return found.length > 0;
    },

    hasLists: () => lists.size > 0,
  };
}
