// Tells which elements a person would click or drag, where no tag or role says so.

/* exported createClickables */

/** @param {ReturnType<typeof watchHistory>} history */
function createClickables(history) {
  // A listener on more text than this is there for the elements inside.
  const LONGEST_TEXT = 300;
  // A framework's root listens for everything, on behalf of all that it holds.
  const ROOT_EVENTS = 8;
  const MOST_SEARCHED = 60;
  const PRESSES = ["click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup"];
  const TARGETS = `a[href], button, input:not([type=hidden]), select, textarea, summary, [onclick], [contenteditable], [tabindex]:not([tabindex="-1"]),
    [role=button], [role=link], [role=tab], [role=option], [role^=menuitem], [role=treeitem], [role=checkbox], [role=radio], [role=switch], [role=slider], [role=combobox]`;
  const TYPED_IN = "input:not([type=hidden], [type=checkbox], [type=radio], [type=file]), textarea, [contenteditable], [role=slider], [role=combobox]";
  const NEVER = /^(html|body|main|form|fieldset|dialog|details|iframe|frame|tbody|thead|tfoot|option|optgroup|slot)$/;
  const CONTAINER_ROLE = /^(dialog|alertdialog|tabpanel|tablist|menu|menubar|listbox|radiogroup|region|main|grid|treegrid|rowgroup|tree|toolbar|separator|scrollbar)$/;
  const SHAPE = /^(circle|ellipse|rect|polygon|path|text|image)$/;
  const POINTING = /pointer|grab|move/;

  /** @type {(element: Element, types: string[]) => boolean} */
  function listens(element, types) {
    const heard = history.heard(element);
    return (heard?.size ?? 0) < ROOT_EVENTS && types.some((type) => heard?.has(type) || Reflect.get(element, `on${type}`));
  }
  const takesPresses = (/** @type {Element} */ element) => listens(element, PRESSES);
  // An empty handler says only that a framework knows of the element.
  const actsOnClicks = (/** @type {Element} */ element) => listens(element, ["click", "dblclick"]) && !/\(\)\s*\{\s*\}$/.test(String(Reflect.get(element, "onclick")));
  const textOf = (/** @type {Element} */ element) => element.textContent?.trim() ?? "";

  /** @type {(a: Element, b: Element | null) => boolean} */
  const isLike = (a, b) => a.localName === b?.localName && a.classList[0] === b.classList[0];
  const isRepeated = (/** @type {Element} */ element) => isLike(element, element.previousElementSibling) || isLike(element, element.nextElementSibling);

  /**
   * Recognises a row of like things, as against the parts of one card.
   * @param {Element} element
   */
  function isList(element) {
    const { firstElementChild: first, lastElementChild: last, childElementCount: count } = element;
    if (!first || count < 2) return false;
    if (element.localName === "svg") return element.clientWidth > 64 && SHAPE.test(last?.localName ?? "");
    if (/^(li|tr)$/.test(first.localName)) return true;
    return count > 2 && /^(div|span|img|a|td)$/.test(first.localName) && isLike(first, last) && isLike(first, first.nextElementSibling) && !isRepeated(element);
  }

  /**
   * Recognises an item of a list that takes clicks for all of them.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  function isItem(element, style) {
    const list = element.parentElement;
    if (!list || list.childElementCount < 2 || !isList(list)) return false;
    const above = list.parentElement?.matches("html, body") ? null : list.parentElement;
    const isDelegated = takesPresses(list) || (above !== null && /^(li|tr)$/.test(element.localName) && takesPresses(above));
    if (!isDelegated && !(POINTING.test(style.cursor) && element.localName === "li")) return false;
    const inner = Array.from(element.querySelectorAll(TARGETS)).filter((target) => !target.matches("[type=checkbox], span[tabindex]"));
    const text = textOf(element);
    return inner.length === 0 && text.length <= LONGEST_TEXT && (text !== "" || POINTING.test(style.cursor) || SHAPE.test(element.localName) || element.localName === "img");
  }

  /**
   * Returns the first thing within an element that takes clicks of its own.
   * @param {Element} element
   * @param {boolean} points Whether the element's cursor, which they inherit, says nothing of them.
   */
  function innerTarget(element, points) {
    const declared = element.querySelector(TARGETS);
    if (declared || points) return declared;
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT);
    for (let count = 0; count < MOST_SEARCHED && walker.nextNode(); count++) {
      const inner = /** @type {Element} */ (walker.currentNode);
      if (POINTING.test(getComputedStyle(inner).cursor) || takesPresses(inner) || inner.hasAttribute("tabindex")) return inner;
    }
    return null;
  }

  /**
   * Recognises a drop-down that holds its own menu, in a layer that opens over the page.
   * @param {Element} element
   */
  const opensOwnMenu = (element) =>
    element.matches("[aria-haspopup], [role=menu], [tabindex='0']") &&
    Array.from(element.children).some((child) => getComputedStyle(child).position === "absolute" && child.querySelector("a[href], [role^=menuitem], [role=option]"));

  /**
   * Recognises the track or the box that is drawn for an input beside it.
   * @param {Element} element
   */
  const drawsToggle = (element) =>
    [element.parentElement, element.parentElement?.parentElement].some(
      (widget) => widget && widget.childElementCount <= 3 && widget.clientWidth < 120 && widget.clientHeight < 60 && widget.querySelector("input:is([type=checkbox], [type=radio])"),
    );

  /**
   * Recognises what only steers the focus or the layout: a guard, a grip, a scroll bar, a backdrop.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {boolean} points
   */
  function isFurniture(element, style, points) {
    if (/resize/.test(style.cursor) || (/scrollbar/i.test(element.getAttribute("class") ?? "") && !textOf(element))) return true;
    if (element.parentElement?.closest("label")?.control) return true;
    if (textOf(element) || !element.checkVisibility()) return false;
    if (drawsToggle(element)) return true;
    const { width, height } = element.getBoundingClientRect();
    if (Math.min(width, height) <= 2 && style.display !== "inline" && !SHAPE.test(element.localName)) return true;
    const isBackdrop = width >= innerWidth - 20 && height >= innerHeight - 20 && element.localName !== "canvas";
    return !points && (isBackdrop || element.matches("[aria-hidden=true], [role=presentation], [class*=scrollbar i] > *"));
  }

  /**
   * Recognises a diagram's surface, on which things are put down.
   * @param {Element} element
   */
  const isBoard = (element) => element.localName === "svg" && takesPresses(element) && element.clientWidth > 400 && element.clientHeight > 300;

  return {
    /** @param {Element} element */
    isDropZone: (element) =>
      (listens(element, ["drop", "dragover"]) || isBoard(element)) &&
      !NEVER.test(element.localName) &&
      element.getAttribute("draggable") !== "true" &&
      !element.querySelector(TYPED_IN) &&
      !(takesPresses(element) && isRepeated(element) && element.childElementCount === 0 && textOf(element)),

    /**
     * @param {Element} element
     * @param {CSSStyleDeclaration} style
     * @param {CSSStyleDeclaration | null} parentStyle
     * @param {Element | null} control The link or control around the element.
     */
    seemsClickable(element, style, parentStyle, control) {
      if (NEVER.test(element.localName) || (element instanceof HTMLLabelElement && (element.control || element.id))) return false;
      const points = POINTING.test(style.cursor) && parentStyle?.cursor !== style.cursor;
      if (control && !element.hasAttribute("onclick")) {
        // A row or a tag may have a caret or a cross of its own.
        const isWhole = control.matches("a, button, summary, [contenteditable], [role=checkbox], [role=radio], [role=switch], [role=slider]") || element.querySelector("slot");
        if (isWhole || !(points || takesPresses(element)) || textOf(element) === textOf(control)) return false;
      }
      if (element.getAttribute("draggable") === "true") return true;
      const isPressed = takesPresses(element);
      // Words that only show a tooltip need no ID, where that is known without hovering.
      const reactsToHover = listens(element, ["mouseenter", "mouseover"]) && !(element.matches("[aria-label], [title]") && (textOf(element) || element.shadowRoot));
      const isSignalled = points || isPressed || reactsToHover || Number(element.getAttribute("tabindex") ?? -1) >= 0;
      if (!isSignalled) return isItem(element, style) && !isFurniture(element, style, false);
      if (points && opensOwnMenu(element)) return true;
      if (element.firstElementChild && isBoard(element.firstElementChild)) return false;
      if (CONTAINER_ROLE.test(element.getAttribute("role") ?? "") || element.shadowRoot?.querySelector(TARGETS) || isFurniture(element, style, points)) return false;
      if (isList(element) && (isPressed || element.firstElementChild?.localName === "li")) return false;
      const [text, inner] = [textOf(element), innerTarget(element, POINTING.test(style.cursor))];
      const isShort = text.length <= LONGEST_TEXT;
      if (!inner) return points || (isShort && !element.querySelector("h1, table, li + li, [role=alert], [role=status]") && (isPressed || !element.matches("pre, code, table")));
      // A card or a row is a target of its own, and a mere wrapper of controls is not.
      const isRow = isShort && actsOnClicks(element) && (element.matches("tr, li, [role=row]") || (isRepeated(element) && element instanceof HTMLElement));
      const wrapsField = element.querySelector(TYPED_IN) || (inner.localName === "input" && !element.matches("tr, [role=row]"));
      const lengthOf = (/** @type {Element} */ part) => textOf(part).replace(/\s/g, "").length;
      const taken = Array.from(element.querySelectorAll(TARGETS)).reduce((sum, target) => sum + lengthOf(target), 0);
      return (points || isRow) && !wrapsField && text !== textOf(inner) && taken < lengthOf(element);
    },
  };
}
