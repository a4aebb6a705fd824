// Reads code editors and terminals by their geometry. Each draws rows in a fixed-width font, and
// takes keys in those rows or in a text area that nobody sees.

/* exported createEditors */

/**
 * @typedef {object} Editor
 * @property {Element} frame The box that a person sees.
 * @property {string} text The lines that are drawn.
 * @property {boolean} isPartial Whether it has lines that are not.
 * @property {boolean} isPainted Whether it draws them on a canvas, and so has no text.
 */

/** @typedef {{element: Element, box: DOMRect, text: string}} EditorRow */

function createEditors() {
  const MONOSPACE = /mono|courier|consol|menlo|monaco/i;
  /** @type {Map<Element, Editor>} By the elements that take their keys. */
  const byField = new Map();
  /** @type {Map<Element, "frame" | "field" | "row">} A field's wrappers count as the field, and line numbers as rows. */
  const parts = new Map();

  /**
   * Recognises a field that only catches keys, and returns the box in which they show.
   * @param {Element} field
   * @param {CSSStyleDeclaration} style
   */
  function frameOf(field, style) {
    const isSmall = (/** @type {Element} */ box) => box.clientWidth < 40 || box.clientHeight < 8;
    const isUnseen = style.opacity === "0" || style.color.endsWith(", 0)") || isSmall(field) || field.parentElement?.clientHeight === 0;
    if (Reflect.get(field, "editContext") == null && !(field.localName === "textarea" && isUnseen)) return null;
    let frame = field.parentElement;
    for (let up = 0; frame && isSmall(frame) && up < 2; up++) frame = frame.parentElement;
    return frame && !isSmall(frame) && !frame.matches("body, form") && !field.matches("[aria-hidden=true]") ? frame : null;
  }

  /**
   * Lists the innermost blocks of fixed-width text.
   * @param {Element} parent
   * @returns {EditorRow[]}
   */
  const blocksIn = (parent) =>
    Array.from(parent.children).flatMap((element) => {
      const style = getComputedStyle(element);
      if (!(element instanceof HTMLElement) || element.localName === "textarea" || style.display === "none" || style.visibility !== "visible") return [];
      const holdsBlocks = Array.from(element.children).some((inner) => /^(div|pre|p)$/.test(inner.localName) && !getComputedStyle(inner).display.startsWith("inline"));
      const holdsText = Array.from(element.childNodes).some((inner) => inner instanceof Text && inner.data.trim());
      if (holdsBlocks && !holdsText) return blocksIn(element);
      const isHint = element.querySelector("[aria-hidden=true][contenteditable=false]")?.textContent === element.textContent;
      const [box, text] = [element.getBoundingClientRect(), isHint ? "" : element.innerText.replace(/\u00a0/g, " ").replace(/\u200b|\n$/g, "")];
      return box.height > 0 && MONOSPACE.test(style.fontFamily) ? [{ element, box, text }] : [];
    });

  /**
   * Returns the column of blocks that is the code, from the top down, one block a line.
   * @param {EditorRow[]} blocks
   * @param {number} lineHeight
   */
  function codeIn(blocks, lineHeight) {
    const columns = [...Map.groupBy(blocks.filter(({ text, box }) => text || box.height < 2 * lineHeight), ({ box }) => Math.round(box.left)).values()];
    const weigh = (/** @type {EditorRow[]} */ rows) => rows.reduce((sum, { text }) => sum + text.replace(/[\d\s]/g, "").length, 0) * 1e4 + rows[0].box.width;
    const rows = columns.toSorted((a, b) => weigh(b) - weigh(a))[0] ?? [];
    // Selections and the current line are empty blocks under the text.
    const lines = Map.groupBy(rows, ({ box }) => Math.round(box.top)).values();
    return Array.from(lines, (same) => same.reduce((a, b) => (b.text.length > a.text.length ? b : a))).sort((a, b) => a.box.top - b.box.top);
  }

  /**
   * @param {EditorRow[]} rows
   * @param {Element} frame
   * @param {number} lineHeight
   */
  function hasMore(rows, frame, lineHeight) {
    const [first, last] = [rows[0], rows.at(-1)];
    if (!last) return false;
    let sheet = first.box;
    for (let around = first.element.parentElement; around && around !== frame; around = around.parentElement) {
      const isScroller = /auto|scroll/.test(getComputedStyle(around).overflowY);
      if (!isScroller && around.getBoundingClientRect().height > sheet.height) sheet = around.getBoundingClientRect();
    }
    const isFull = last.box.bottom >= Math.min(frame.getBoundingClientRect().bottom, innerHeight) - lineHeight;
    const goesOn = isFull && sheet.bottom - last.box.bottom > 2 * lineHeight && sheet.height > frame.clientHeight + lineHeight;
    const isGap = (/** @type {Element} */ row) => row.matches("[contenteditable=false]:empty") && row.clientHeight > 2 * lineHeight;
    return goesOn || first.box.top - sheet.top > 2 * lineHeight || Array.from(first.element.parentElement?.children ?? []).some(isGap);
  }

  /** @param {Element} field */
  function add(field) {
    const style = getComputedStyle(field);
    const isInPlace = field instanceof HTMLElement && field.isContentEditable && /^(pre|break)/.test(style.whiteSpace) && MONOSPACE.test(style.fontFamily);
    const frame = isInPlace ? field.parentElement : frameOf(field, style);
    if (!frame) return;
    // An editor among other things has no frame but itself.
    const isAlone = !isInPlace || Array.from(frame.children).every((other) => other === field || !/\p{L}/u.test(other.textContent ?? ""));
    const blocks = blocksIn(frame).filter(({ element }) => (isAlone || field.contains(element)) && element.localName !== "canvas");
    if (!isInPlace && blocks.length === 0 && !frame.querySelector("canvas")) return;
    const lineHeight = Math.max(parseFloat(style.lineHeight) || 1.4 * parseFloat(style.fontSize), 12);
    const rows = codeIn(blocks.filter(({ element }) => !isInPlace || field.contains(element)), lineHeight);
    const text = rows.map((row) => row.text).join("\n");
    byField.set(field, { frame: isAlone ? frame : field, text, isPartial: hasMore(rows, frame, lineHeight), isPainted: !isInPlace && rows.length === 0 });
    for (const { element } of [...rows, ...blocks.filter(({ text }) => !/\p{L}/u.test(text))]) parts.set(element, "row");
    if (isAlone) parts.set(frame, "frame");
    for (let /** @type {Element | null} */ node = field; node && node !== frame; node = node.parentElement) parts.set(node, "field");
  }

  return {
    /** @param {Document | ShadowRoot} root */
    findIn(root) {
      for (const field of root.querySelectorAll("textarea, [contenteditable], [role=textbox]")) {
        if (field.checkVisibility({ visibilityProperty: true })) add(field);
      }
    },
    of: (/** @type {Element} */ field) => byField.get(field),
    partOf: (/** @type {Element} */ element) => parts.get(element),
  };
}
