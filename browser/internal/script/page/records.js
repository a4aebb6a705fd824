// Finds the record (the row, item or card) around an element, and notices when a page
// reuses a record's nodes for another.

/* exported createRecords */

/**
 * @typedef {object} RecordState A record as it was last seen.
 * @property {string} text
 * @property {string[]} own The pieces of its text that no sibling had.
 * @property {number} generation How many records the node has held before this one.
 */

/**
 * @param {ReturnType<typeof createSight>} sight
 * @param {WeakMap<Element, RecordState>} states It outlives the sight, and is brought up to date.
 * @param {string} controls A selector for links and controls.
 * @param {(holder: Node) => boolean} isTicking
 */
function createRecords(sight, states, controls, isTicking) {
  const DECLARED = "tr, li, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]";
  const NEVER = "html, body, main, td, th, tbody, thead, [role=cell], [role=gridcell]";
  // The text in these says what a record can do or holds for now, and not which it is.
  const CHANGEABLE = "button, select, [role=button], [role=combobox], [role=textbox], [contenteditable]";
  // Like siblings with more text than this are parts of the layout.
  const LONGEST_UNDECLARED = 1500;
  const LETTER = /\p{L}/u;

  /**
   * @template T
   * @param {(node: Element) => T} compute
   * @returns {(node: Element) => T}
   */
  function cached(compute) {
    const known = new Map();
    return (node) => (known.has(node) ? known : known.set(node, compute(node))).get(node);
  }

  const contentOf = cached((node) => {
    const steady = sight.piecesOf(node, (inner) => sight.look(inner).element.matches(CHANGEABLE) || isTicking(inner));
    const found = steady.length > 0 ? steady : sight.piecesOf(node, () => false);
    const pieces = found.map((piece) => piece.text.trim()).filter(Boolean);
    const isPlain = steady.some((piece) => LETTER.test(piece.text) && !piece.holder.closest("a"));
    return { pieces, isPlain, isSteady: steady.length > 0, text: pieces.join(" ") };
  });

  const shapeOf = cached((node) => {
    const { element } = sight.look(node);
    const holdsControl = element.matches(controls) || sight.look(node).kind || (element.shadowRoot ?? element).querySelector(controls);
    return holdsControl ? `${element.localName}.${element.classList[0]}>${element.firstElementChild?.localName}` : "";
  });

  /** @param {Element} node */
  function isRecord(node) {
    const { element, kind } = sight.look(node);
    if (states.has(node) || element.matches(DECLARED)) return true;
    if (element.matches(NEVER) || element.matches(CHANGEABLE) || (kind && kind !== "link" && element.childElementCount === 0)) return false;
    const isRepeated = [element.previousElementSibling, element.nextElementSibling].some(
      (sibling) => sibling?.localName === element.localName && shapeOf(node) && shapeOf(sibling) === shapeOf(node),
    );
    return isRepeated && (element.textContent ?? "").length <= LONGEST_UNDECLARED && contentOf(node).isSteady && LETTER.test(contentOf(node).text);
  }

  /**
   * The nearest record with words of its own, since a list of actions may lie within a row.
   * @type {(node: Element) => Element | null}
   */
  const recordOf = cached((node) => {
    const parent = sight.parentOf(node);
    if (!isRecord(node)) return parent && recordOf(parent);
    return contentOf(node).isPlain ? node : ((parent && recordOf(parent)) ?? node);
  });

  const siblingsIn = cached((parent) => {
    /** @type {Map<string, number>} */
    const counts = new Map();
    const rows = sight.childrenOf(parent).filter((child) => child instanceof Element);
    for (const row of rows) {
      for (const piece of new Set(contentOf(row).pieces)) counts.set(piece, (counts.get(piece) ?? 0) + 1);
    }
    return {
      counts,
      places: new Map(rows.map((row, index) => [row, index])),
      texts: new Set(rows.map((row) => contentOf(row).text)),
      formerTexts: new Set(rows.map((row) => states.get(row)?.text)),
    };
  });

  /**
   * Reports whether a record whose text changed is still the same one. In doubt it is not.
   * @param {Element} record
   * @param {RecordState} was
   * @param {string[]} own
   */
  function isSame(record, was, own) {
    const { pieces, text } = contentOf(record);
    const { texts, formerTexts } = siblingsIn(sight.parentOf(record) ?? record);
    if (was.own.length === 0) return true;
    if (texts.has(was.text) || (own.length > 0 && formerTexts.has(text))) return false;
    const names = [was.own[0], was.own.find((piece) => LETTER.test(piece))];
    if (names.some((name) => name !== undefined && !pieces.includes(name))) return false;
    const wording = (/** @type {string} */ piece) => piece.replace(/\P{L}/gu, "");
    const lacksAny = (/** @type {string} */ whole, /** @type {string[]} */ parts) => parts.some((part) => !wording(whole).includes(wording(part)));
    return !(record.matches(DECLARED) && lacksAny(text, was.own) && lacksAny(was.text, own));
  }

  const generationOf = cached((record) => {
    const { pieces, text } = contentOf(record);
    const was = states.get(record);
    if (was?.text === text) return was.generation;
    const { counts, places } = siblingsIn(sight.parentOf(record) ?? record);
    // A row's number belongs to its place.
    const isRowNumber = (/** @type {string} */ piece) => /^#?\d+\.?$/.test(piece) && Math.abs(Number(piece.replace("#", "")) - (places.get(record) ?? 0)) <= 1;
    const own = pieces.filter((piece, index) => counts.get(piece) === 1 && !(index === 0 && pieces.length > 1 && isRowNumber(piece)));
    const generation = was ? was.generation + Number(!isSame(record, was, own)) : 0;
    states.set(record, { text, own, generation });
    return generation;
  });

  return {
    recordOf,
    generationOf,

    /**
     * Returns the text of an element's record or, if it is in none, the nearest text around it.
     * @param {Element} node
     */
    textAround(node) {
      const record = recordOf(node);
      if (record) return contentOf(record).text;
      for (let outer = sight.parentOf(node); outer; outer = sight.parentOf(outer)) {
        if (contentOf(outer).isSteady && contentOf(outer).text !== contentOf(node).text) return contentOf(outer).text;
      }
      return "";
    },
  };
}
